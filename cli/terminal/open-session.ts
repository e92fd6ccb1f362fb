// Reads what the terminal needs in order to show a session, or to show that one is yet to start.
import type { Chi, ChiEvent, CreateSessionRequest, Schemas, Session } from "chi-sdk";
import { type Entry, infoEntry, warningEntry } from "./entries.ts";
import type { LookupOptions } from "./project-files.ts";
import { applyEvent, applySession, createView, type SessionView } from "./session-view.ts";

/** How many events the transcript opens with, and how many each `/earlier` adds. */
export const PAGE_EVENTS = 400;

export const MAX_PAGE_SIZE = 1000;

/** A session that exists, or what a new one will be created with. */
export type SessionTarget =
  { kind: "existing"; id: string } | { kind: "new"; setup: CreateSessionRequest };

export interface OpenedSession {
  id: string | undefined;
  view: SessionView;
  /** The transcript so far. */
  entries: Entry[];
  /** The first event that the transcript holds. */
  firstShownSeq: number;
}

export async function openSession(
  chi: Chi,
  target: SessionTarget,
  options: LookupOptions,
): Promise<OpenedSession> {
  if (target.kind === "new") {
    const view = await createNewView(chi, target.setup, options);
    return { id: undefined, view, entries: [], firstShownSeq: 1 };
  }

  return readSession(chi, await fetchSession(chi, target.id, options), options);
}

export function fetchSession(chi: Chi, id: string, options: LookupOptions): Promise<Session> {
  return chi.call("get", "/v1/sessions/{id}", { ...options, path: { id } });
}

/** Narrows a listed event. Its type is not checked, since `applyEvent` skips unknown ones. */
export function isLogged(event: Schemas["Event"]): event is Extract<ChiEvent, { seq: number }> {
  return event.seq !== undefined;
}

/** Applies an event, and returns its entries, marked as coming from it. */
export function toEntries(view: SessionView, event: ChiEvent): Entry[] {
  return applyEvent(view, event).map((entry) => ({ ...entry, seq: view.cursor }));
}

async function createNewView(
  chi: Chi,
  { model, dir, title, sandbox, worktree, continues }: CreateSessionRequest,
  options: LookupOptions,
): Promise<SessionView> {
  const { default_model } = await chi.call("get", "/v1/info", options);
  const previousId = continues?.replace(/^last:/, "");
  const previous = previousId ? await fetchSession(chi, previousId, options) : undefined;

  return {
    ...createView(),
    model: model ?? previous?.model ?? default_model ?? undefined,
    dir: dir ?? previous?.dir,
    title,
    sandbox: sandbox ?? previous?.sandbox,
    worktreeBranch: worktree ? (worktree.branch ?? "a new branch") : previous?.worktree?.branch,
  };
}

async function readSession(
  chi: Chi,
  session: Session,
  options: LookupOptions,
): Promise<OpenedSession> {
  const { id } = session;
  const page = await chi.call("get", "/v1/sessions/{id}/log", {
    ...options,
    path: { id },
    query: { order: "desc", limit: PAGE_EVENTS },
  });

  // Events that came after the session was read are left for the event stream.
  const events = page.items
    .filter(isLogged)
    .filter(({ seq }) => seq <= session.cursor)
    .reverse();
  const view = createView();
  const entries = events.flatMap((event) => toEntries(view, event));

  applySession(view, session);
  if (view.queue.size < session.queued) view.queue = await fetchQueue(chi, id, options);

  if (session.recap && !view.turn) {
    entries.push({ ...infoEntry("Recap"), body: session.recap, format: "output" });
  }
  if (session.problem) entries.push(warningEntry(session.problem));

  return { id, view, entries, firstShownSeq: events[0]?.seq ?? session.cursor + 1 };
}

async function fetchQueue(
  chi: Chi,
  id: string,
  options: LookupOptions,
): Promise<SessionView["queue"]> {
  const query = { order: "desc", limit: MAX_PAGE_SIZE } as const;
  const turns = await chi.call("get", "/v1/sessions/{id}/turns", {
    ...options,
    path: { id },
    query,
  });

  const queued = turns.items.filter((turn) => turn.status === "queued").reverse();
  return new Map(queued.map((turn) => [turn.id, turn.prompt]));
}
