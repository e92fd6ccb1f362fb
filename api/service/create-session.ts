import type { Env } from "../base/env.ts";
import type { EventDraft } from "../contract/events.ts";
import type { ScheduleMark } from "../contract/schedule-mark.ts";
import type { Receipt, Sender } from "../contract/sender.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import { inheritedSetup } from "../session/fork.ts";
import { getLogFormat } from "../session/log-format.ts";
import { shareBlobs } from "../store/blobs.ts";
import { saveFirstEventCopy } from "../store/first-event-copy.ts";
import { copySeenCopies } from "../store/seen-copies.ts";
import { type SessionServers, saveSessionServers } from "../store/session-servers.ts";
import type { Store } from "../store/store.ts";
import { loadSummary } from "../store/summary.ts";
import { isSandboxed } from "../workspace/sandbox/create-policy.ts";
import { checkFinalPlace, confineToToken } from "./confined/new-session.ts";
import { applyConfinement } from "./confinement.ts";
import type { ConfinementSources } from "./confinement-sources.ts";
import type { ResolvedServers } from "./mcp-setup.ts";
import {
  type CreatedEvent,
  getWantedWorktree,
  type OriginFolder,
  resolveOriginFolder,
  type SessionOrigin,
} from "./session-origin.ts";
import {
  getChainSetup,
  type ResolvedSetup,
  resolveDelegateSetup,
  resolveSetup,
  type SetupContext,
} from "./session-setup.ts";
import { checkModelHasPrice } from "./turn-limits.ts";
import type { NewWorktree } from "./worktrees/provide.ts";

export interface NewSession {
  id: string;
  origin: SessionOrigin;
  by?: Sender;
  receipt?: Receipt;
  /** The run of a schedule that it is for. */
  schedule?: ScheduleMark;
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
  env: Env;
  store: Store;
}

/** A session that has been judged, and can be made. */
interface SessionPlan {
  folder: OriginFolder;
  setup: SessionSetup;
  servers?: SessionServers;
  wanted?: NewWorktree;
  warnings: string[];
}

type AskedSession = Pick<NewSession, "origin" | "by">;

/**
 * Creates a session, whole or not at all. Every session is created here, whoever asks for it: this
 * is the one place that checks the folder, resolves the setup and applies what a child inherits.
 */
export async function createSession(
  context: CreateContext,
  session: NewSession,
): Promise<CreateResult> {
  const { id, schedule } = session;
  const { folder, setup, servers, wanted, warnings } = await planSession(context, session);

  const store = (dir: string, finalSetup: SessionSetup): Promise<boolean> =>
    storeSession(context, session, dir, { ...finalSetup, schedule }, servers);

  if (!wanted && !folder.current) {
    return { created: await store(folder.dir, setup), warnings };
  }

  const { provideWorktree } = await import("./worktrees/provide.ts");
  const request = { id, ...folder, wanted, sandboxed: isSandboxed(setup) };
  const created = await provideWorktree(context, request, (place) => {
    warnings.push(...place.warnings);
    return store(place.dir, { ...setup, worktree: place.worktree });
  });
  return { created, warnings };
}

/** Judges a session as `createSession` does, and makes nothing. Throws a `Refusal` to say no. */
export async function planSession(
  context: CreateContext,
  session: AskedSession,
): Promise<SessionPlan> {
  const { origin, limits, applyLimits } = await confineToToken(context, session.origin, session.by);
  const folder = resolveOriginFolder(context.config, origin);
  const { setup: settings, warnings } = await resolveOriginSetup(
    context,
    origin,
    folder.dir,
    limits,
  );
  const sources = getConfinementSources(context, origin, folder.dir);
  const setup = applyLimits(applyConfinement(settings, sources));
  // An imported session may name a model that this machine lacks. Its first message is checked.
  if (origin.kind !== "import") await checkModelHasPrice(context.models, setup);

  if (setup.client_tools && origin.kind !== "fork") {
    const { checkClientTools } = await import("../features/client-tools/declarations.ts");
    await checkClientTools(setup.client_tools);
  }

  if (isSandboxed(setup)) {
    const { checkSandbox } = await import("../workspace/sandbox/check-sandbox.ts");
    await checkSandbox(folder.dir, context.env);
  }

  const mcp = await resolveOwnServers(context, session, folder.dir, setup);
  setup.mcp_servers = mcp.summary;
  warnings.push(...mcp.warnings);

  const wanted = getWantedWorktree(context.config, origin, folder);
  return { folder, setup, servers: mcp.servers, wanted, warnings };
}

/** The rules are loaded only for a session that asks for servers, or whose origin has some. */
async function resolveOwnServers(
  context: CreateContext,
  { origin, by }: AskedSession,
  dir: string,
  setup: SessionSetup,
): Promise<ResolvedServers> {
  const { asked, inherited } = getConfinementSources(context, origin, dir);
  if (!asked.mcp_servers && !inherited?.mcp_servers) return { warnings: [] };

  const { resolveMcpServers } = await import("./mcp-setup.ts");
  return resolveMcpServers(context, origin, by, { dir, setup });
}

async function storeSession(
  { store }: CreateContext,
  { id, origin, by, receipt, blobsFrom, prepareEvents }: NewSession,
  dir: string,
  setup: SessionSetup,
  servers: SessionServers | undefined,
): Promise<boolean> {
  checkFinalPlace(dir, setup);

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

  return store.create(id, prepend(first, rest), (sessionDir) => {
    if (blobsFrom !== undefined) {
      shareBlobs(blobsFrom, sessionDir);
      copySeenCopies(blobsFrom, sessionDir);
    }
    if (servers) saveSessionServers(sessionDir, servers);
    if (first.format > 1) saveFirstEventCopy(sessionDir, first);

    // This saves the summary, without which each server would read the whole log to list it.
    if (origin.kind === "import") loadSummary(id, sessionDir);
  });
}

async function resolveOriginSetup(
  context: CreateContext,
  origin: SessionOrigin,
  dir: string,
  token_limits: SessionSetup["token_limits"],
): Promise<ResolvedSetup> {
  switch (origin.kind) {
    case "new":
      return resolveSetup(context, origin.request, { token_limits }, origin.dir);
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
