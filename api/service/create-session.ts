import type { EventDraft, Receipt, Sender } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { CreateSessionRequest, SessionSetup } from "../contract/sessions.ts";
import { inheritedSetup } from "../session/fork.ts";
import { getLogFormat } from "../session/log-format.ts";
import type { SessionState } from "../session/state.ts";
import { shareBlobs } from "../store/blobs.ts";
import { saveFirstEventCopy } from "../store/first-event-copy.ts";
import type { Store } from "../store/store.ts";
import { isWithin, resolveAllowedFolder } from "../workspace/folder.ts";
import { repoOf } from "../workspace/repository.ts";
import { applyConfinement, type ConfinementSources } from "./confinement.ts";
import {
  getChainSetup,
  type ResolvedSetup,
  resolveDelegateSetup,
  resolveSetup,
  type SetupContext,
} from "./session-setup.ts";

/** The first event of a session's log. */
export type CreatedEvent = Extract<EventDraft, { type: "session.created" }>;

/** Where a session comes from, which decides its folder and what it inherits. */
export type SessionOrigin =
  | { kind: "new"; dir: string; request: CreateSessionRequest }
  | { kind: "chain"; parent: SessionState; request: CreateSessionRequest }
  | { kind: "fork"; parent: SessionState }
  | { kind: "delegate"; parent: SessionState; dir: string; model?: string; toolkit?: string }
  | { kind: "import"; original: CreatedEvent; dir?: string };

export interface NewSession {
  id: string;
  origin: SessionOrigin;
  by?: Sender;
  receipt?: Receipt;
  /** A folder whose blobs (images and long outputs) the session's events refer to. */
  blobsFrom?: string;
  /**
   * Returns the events that follow `created`. It is called last, once the folder and the setup have
   * been accepted, so it may record elsewhere that the session is coming. It throws to refuse.
   */
  prepareEvents?(created: CreatedEvent): Iterable<EventDraft> | Promise<Iterable<EventDraft>>;
}

export interface CreateResult {
  /** False when a session with this id was there first. Nothing was written then. */
  created: boolean;
  warnings: string[];
}

export interface CreateContext extends SetupContext {
  store: Store;
}

/**
 * Creates a session, whole or not at all. Every session is created here, whoever asks for it: this
 * is the one place that checks the folder, resolves the setup and applies what a child inherits.
 */
export async function createSession(
  context: CreateContext,
  { id, origin, by, receipt, blobsFrom, prepareEvents }: NewSession,
): Promise<CreateResult> {
  const dir = resolveFolder(context, origin);
  const { setup: settings, warnings } = await resolveOriginSetup(context, origin, dir);
  const setup = applyConfinement(settings, getConfinementSources(context, origin, dir));

  const first: CreatedEvent = {
    type: "session.created",
    by,
    receipt,
    ...getLineage(origin),
    format: getFormat(origin, setup),
    session_id: id,
    dir,
    setup,
  };
  const rest = (await prepareEvents?.(first)) ?? [];

  const created = context.store.create(id, prepend(first, rest), (sessionDir) => {
    if (blobsFrom !== undefined) shareBlobs(blobsFrom, sessionDir);
    if (first.format > 1) saveFirstEventCopy(sessionDir, first);
  });
  return { created, warnings };
}

/** Returns the real path of the folder that the session will work in, or refuses it. */
function resolveFolder(context: CreateContext, origin: SessionOrigin): string {
  switch (origin.kind) {
    case "new":
      return resolveAllowedFolder(context.config, origin.dir);
    case "chain":
    case "fork":
      return resolveAllowedFolder(context.config, origin.parent.dir);
    case "delegate":
      return resolveDelegateFolder(context, origin.dir, origin.parent.dir);
    case "import":
      if (origin.dir !== undefined) return resolveAllowedFolder(context.config, origin.dir);
      return resolveExportedFolder(context, origin.original.dir);
  }
}

function resolveDelegateFolder(
  { config }: CreateContext,
  given: string,
  parentDir: string,
): string {
  const dir = resolveAllowedFolder(config, given);
  if (isWithin(dir, parentDir)) return dir;

  if (repoOf(dir).common === repoOf(parentDir).common) return dir;

  throw new Refusal(
    "bad_dir",
    `${dir} is outside this repository. A delegate works in it, or in one of its worktrees.`,
  );
}

/** The folder that an imported file names may be another machine's, so a refusal says what to do. */
function resolveExportedFolder({ config }: CreateContext, dir: string): string {
  try {
    return resolveAllowedFolder(config, dir);
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== "bad_dir") throw error;

    const advice = "Name the session's folder here with --dir (`dir` in the API).";
    throw new Refusal("bad_dir", `${error.message} ${advice}`);
  }
}

async function resolveOriginSetup(
  context: CreateContext,
  origin: SessionOrigin,
  dir: string,
): Promise<ResolvedSetup> {
  switch (origin.kind) {
    case "new":
      return resolveSetup(context, origin.request, {}, origin.dir);
    case "chain":
      return resolveSetup(context, origin.request, getChainSetup(origin.parent.setup), dir);
    case "fork":
      return { setup: inheritedSetup(origin.parent.setup), warnings: [] };
    case "delegate":
      return resolveDelegateSetup(context, origin, origin.parent.setup);
    case "import":
      return { setup: origin.original.setup, warnings: [] };
  }
}

function getConfinementSources(
  { config }: CreateContext,
  origin: SessionOrigin,
  dir: string,
): ConfinementSources {
  const sources = { origin: origin.kind, dir, defaults: config.latest().session, asked: {} };

  switch (origin.kind) {
    case "new":
      return { ...sources, asked: origin.request };
    case "chain":
      return { ...sources, asked: origin.request, inherited: origin.parent.setup };
    case "fork":
    case "delegate":
      return { ...sources, inherited: origin.parent.setup };
    case "import":
      return { ...sources, inherited: origin.original.setup };
  }
}

/** An import's format never falls, because its later events may be what needs it. */
function getFormat(origin: SessionOrigin, setup: SessionSetup): number {
  const lowest = origin.kind === "import" ? origin.original.format : 1;
  return Math.max(lowest, getLogFormat(setup));
}

/** Returns the fields of `session.created` that say where the session came from. */
function getLineage(origin: SessionOrigin): Partial<CreatedEvent> {
  switch (origin.kind) {
    case "new":
      return {};
    case "chain":
      return { continues: origin.parent.id };
    case "fork":
      return { forked_from: origin.parent.id };
    case "delegate":
      return { parent_id: origin.parent.id };
    case "import":
      // It keeps its time, its author and any field that a newer chi wrote.
      return origin.original;
  }
}

/** Lazy, so that a fork of a long log is never all in memory. */
function* prepend(first: EventDraft, rest: Iterable<EventDraft>): Iterable<EventDraft> {
  yield first;
  yield* rest;
}
