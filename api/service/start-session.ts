// The two ways in which a caller starts a session: from a request, or as a fork of another.
import { randomUUID } from "node:crypto";
import { fromHome } from "../config/paths.ts";
import type { EventDraft } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { CreateSessionRequest } from "../contract/sessions.ts";
import { forkedEvents, forkPoint } from "../session/fork.ts";
import { uuidFrom } from "../session/ids.ts";
import { moveConversation } from "../session/move.ts";
import { checkSameRequest } from "../session/receipts.ts";
import { getSharedFolderWarning } from "../workspace/running-turns.ts";
import type { CallContext } from "./api.ts";
import { continueChain } from "./chain.ts";
import { isVisibleId } from "./confined/access.ts";
import { createSession } from "./create-session.ts";
import { adoptUploads, findUploads, relocateAttachments } from "./files/attachments.ts";
import { checkPrompt } from "./prompt-check.ts";
import { removeSession } from "./remove-session.ts";

export interface StartedSession {
  id: string;
  /** The first turn, when the request had a prompt. */
  turn_id?: string;
  warnings: string[];
}

/**
 * Creates the session that a request describes, and sends it the request's prompt. A repeat with
 * the same idempotency key returns the same ids and does nothing again.
 */
export async function startSession(
  call: CallContext,
  request: CreateSessionRequest,
): Promise<StartedSession> {
  const { api, receipt } = call;

  // A key names its session, so that repeats meet at one folder, which only one of them can create.
  const id = receipt ? uuidFrom(receipt.key) : randomUUID();
  const isRepeat = receipt !== undefined && api.store.has(id);
  const warnings = isRepeat ? [] : await createFromRequest(call, id, request);
  // The request that this one repeats may not have got as far as its sync.
  if (isRepeat) await api.store.syncList();

  try {
    if (receipt) checkSameRequest(api.store.view(id).state.createdWith?.request, receipt);

    const turn_id = await sendFirstPrompt(call, id, request);

    // The turn warns of this too, but a caller that does not wait for it would never hear.
    const hasStartedTurn = !isRepeat && turn_id !== undefined;
    const sharing = hasStartedTurn && getSharedFolderWarning(api.store, api.store.view(id).state);
    if (sharing) warnings.push(sharing);

    return { id, turn_id, warnings };
  } catch (error) {
    // A repeat that ran at the same time removes the session if its own prompt is refused.
    const wasRemoved = error instanceof Refusal && error.code === "not_found";
    if (!wasRemoved) throw error;

    throw new Refusal("unavailable", "The session was removed while it was starting. Try again.");
  }
}

/** Copies a session's finished turns, or those up to `lastTurnId`. Returns the new session's id. */
export async function forkSession(
  { api, by }: CallContext,
  parentId: string,
  lastTurnId: string | undefined,
): Promise<string> {
  const { state, log, dir } = api.store.view(parentId);
  const lastSeq = forkPoint(state, lastTurnId);
  const id = randomUUID();

  const forking = state.setup.worktree && (await import("./worktrees/fork.ts"));
  const worktree = await forking?.planForkWorktree(api, state, lastTurnId);

  await createSession(api, {
    id,
    origin: { kind: "fork", parent: state, worktree },
    by,
    blobsFrom: dir,
    *prepareEvents(created): Iterable<EventDraft> {
      let events = forkedEvents(state, log.events(0, lastSeq), lastSeq);
      if (created.dir !== state.dir) events = moveConversation(events, state, created.dir);
      for (const event of events) yield relocateAttachments(event, api.store.sessionDir(id));

      // Copied events keep their times, so this one puts the fork at the top of the list.
      const text = `Forked from session ${state.id}.`;
      yield { type: "notice", code: "forked", level: "info", text };
    },
  });
  return id;
}

async function createFromRequest(
  call: CallContext,
  id: string,
  request: CreateSessionRequest,
): Promise<string[]> {
  const { api, by, receipt } = call;
  const { dir, continues, prompt, commands, files, output_schema } = request;

  if (dir !== undefined && continues !== undefined) {
    throw new Refusal(
      "invalid_request",
      "Give `dir` or `continues`, not both: a chain stays in its folder.",
    );
  }
  if (prompt === undefined && output_schema) {
    throw new Refusal("invalid_request", "`output_schema` belongs to a turn: give a `prompt` too.");
  }
  if (prompt === undefined && files?.length) {
    throw new Refusal("invalid_request", "`files` belong to a message: give a `prompt` too.");
  }
  if (prompt !== undefined) await checkPrompt({ prompt, commands, files, output_schema }, by);

  // An unknown id is refused before anything is created.
  findUploads(api.store, files, (sessionId) => isVisibleId(call, sessionId));

  if (continues !== undefined) return continueChain(call, id, continues, request);
  if (dir === undefined) {
    throw new Refusal("invalid_request", "Give `dir`, an absolute path, or `continues`.");
  }

  const origin = { kind: "new", dir: fromHome(dir, api.config.paths), request } as const;
  const { warnings } = await createSession(api, { id, origin, by, receipt });
  return warnings;
}

/** A session whose first prompt is refused is removed, unless a chain has moved on to it. */
async function sendFirstPrompt(
  { api, by, receipt }: CallContext,
  id: string,
  { prompt, commands, files: fileIds, output_schema }: CreateSessionRequest,
): Promise<string | undefined> {
  if (prompt === undefined) return undefined;

  try {
    const files = await adoptUploads(api.store, id, fileIds);
    const order = { type: "send", prompt, commands, files, output_schema, by, receipt } as const;
    const { turn_id } = await api.workers.order(id, order);
    return turn_id;
  } catch (error) {
    const { cursor, continues } = api.store.view(id).state;
    if (cursor === 1 && !continues) await removeSession(api, id, { ifUnused: true });
    throw error;
  }
}
