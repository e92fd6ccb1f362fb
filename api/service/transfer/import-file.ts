import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { decodeText } from "../../base/text-file.ts";
import type { EventDraft, SessionEvent } from "../../contract/events.ts";
import { EXPORT_FORMAT } from "../../contract/formats.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Session } from "../../contract/sessions.ts";
import { readGemSession } from "../../gem/sessions/read-session.ts";
import { needsWorker } from "../../session/busy.ts";
import { fold } from "../../session/fold.ts";
import { movePins, PROMPT_LEFT_OUT } from "../../session/move.ts";
import { createImportError, type SessionFile } from "../../session/session-file.ts";
import { emptyState, type SessionState } from "../../session/state.ts";
import { endTurn } from "../../session/turn-events.ts";
import { createNoSessionError } from "../../store/session-view.ts";
import { loadSummary } from "../../store/summary.ts";
import type { Api, CallContext } from "../api.ts";
import { withoutConfinement } from "../confinement.ts";
import { createSession } from "../create-session.ts";
import { relocateAttachments } from "../files/attachments.ts";
import { parseJsonInput } from "../json-input.ts";
import type { CreatedEvent } from "../session-origin.ts";
import { resolveModelChange } from "../session-setup.ts";
import { readExport } from "./read-export.ts";

export interface ImportOptions {
  /** The session's folder on this machine, if it is not the one in the file. */
  dir?: string;
  model?: string;
  /** Import a copy under a new id. */
  new_id?: boolean;
}

type Importer = Pick<CallContext, "api" | "by">;

export interface ImportedSession {
  session: Session;
  warnings: string[];
}

/** Stores the session that a file holds, whole or not at all. Nothing in it starts to run. */
export async function importFile(
  call: Importer,
  bytes: Buffer,
  options: ImportOptions,
): Promise<ImportedSession> {
  const blobDir = join(call.api.config.paths.state, "tmp", randomUUID());

  try {
    const file = await readSessionFile(call.api, bytes, blobDir);
    return await storeSession(call, file, blobDir, options);
  } finally {
    await rm(blobDir, { recursive: true, force: true });
  }
}

async function readSessionFile(api: Api, bytes: Buffer, blobDir: string): Promise<SessionFile> {
  // This is a user's file, which an editor or a shell's `>` may have saved in another encoding.
  const json = Object(parseJsonInput(decodeText(bytes)));

  if (json.format === EXPORT_FORMAT) return readExport(json, blobDir);
  if ("working_directory" in json) return readGemSession(json, blobDir, api.config);

  throw createImportError(
    "it is neither from `chi sessions export` nor a session file of the samagotchi gem",
  );
}

async function storeSession(
  call: Importer,
  file: SessionFile,
  blobDir: string,
  options: ImportOptions,
): Promise<ImportedSession> {
  const id = options.new_id ? randomUUID() : file.created.session_id;
  if (call.api.store.has(id)) throw createConflictError(id);

  const warnings = [...file.warnings];
  const result = await createSession(call.api, {
    id,
    origin: { kind: "import", original: file.created, dir: options.dir },
    blobsFrom: blobDir,
    async prepareEvents(first) {
      const adapted = await adaptEvents(call, file, first, options);
      warnings.push(...adapted.warnings);
      return adapted.events.map((event) =>
        relocateAttachments(event, call.api.store.sessionDir(id)),
      );
    },
  });
  if (!result.created) throw createConflictError(id);

  const summary = loadSummary(id, call.api.store.sessionDir(id));
  if (!summary) throw createNoSessionError(id);
  return { session: summary.session, warnings: [...warnings, ...result.warnings] };
}

function createConflictError(id: string): Refusal {
  return new Refusal(
    "conflict",
    `The session ${id} is here already. --new-id (\`new_id\`) imports a copy.`,
  );
}

/** Returns the file's events, followed by those that bring the session to rest on this machine. */
async function adaptEvents(
  call: Importer,
  file: SessionFile,
  first: CreatedEvent,
  options: ImportOptions,
): Promise<Pick<SessionFile, "events" | "warnings">> {
  const hasMoved = first.dir !== file.created.dir;
  const original = file.events.map(keepConfinement);
  const events = hasMoved ? original.map(dropSystemPrompt) : original;

  const state = emptyState(first.session_id);
  fold(state, { ...file.created, ...first });
  for (const event of events) fold(state, event);
  const hadOpenWork = hasOpenWork(state);

  for (const draft of await getClosingEvents(call, state, file.created.dir, options)) {
    // At the session's last time, so that imported sessions keep their order in the list.
    const event = { ...draft, seq: state.cursor + 1, at: state.updatedAt };
    fold(state, event);
    events.push(event);
  }
  if (hasOpenWork(state)) {
    throw createImportError("its events leave work open that belongs to no turn");
  }

  const warnings: string[] = [];
  if (hadOpenWork) {
    warnings.push(
      "It was exported with work under way, which has been ended. Send a message to go on.",
    );
  }
  const { worktree } = file.created.setup;
  if (worktree && !first.setup.worktree) {
    warnings.push(
      `Its worktree did not come with it, so it works in ${first.dir} itself. ` +
        `Its work was on the branch ${worktree.branch}, which \`chi sessions pull\` fetches.`,
    );
  }
  warnings.push(...(await getModelWarnings(call.api, state.setup.model)));
  return { events, warnings };
}

function hasOpenWork(state: SessionState): boolean {
  return needsWorker(state) || state.question !== undefined;
}

/**
 * The logged system prompt names the old folder, so the next turn must write another. A notice
 * takes its place, so that no event changes its `seq`.
 */
function dropSystemPrompt(event: SessionEvent): SessionEvent {
  if (event.type !== "context.prepared") return event;

  return { seq: event.seq, ...PROMPT_LEFT_OUT, at: event.at };
}

/** Anyone can edit a file, so no later event in it may undo what confines the session. */
function keepConfinement(event: SessionEvent): SessionEvent {
  if (event.type !== "session.updated") return event;
  return { ...event, setup: withoutConfinement(event.setup) };
}

/** Ends the work that was under way, applies the changes asked for, and marks the import. */
async function getClosingEvents(
  { api, by }: Importer,
  state: SessionState,
  oldDir: string,
  { model }: ImportOptions,
): Promise<EventDraft[]> {
  const drafts = endOpenWork(state);
  const hasMoved = state.dir !== oldDir;

  if (model !== undefined) {
    drafts.push({ type: "session.updated", setup: await resolveModelChange(api.models, model) });
  }
  if (hasMoved) drafts.push(...movePins(state.setup.pins, oldDir, state.dir));

  if (model !== undefined) drafts.push({ type: "context.rewritten", reason: "model" });
  else if (hasMoved) drafts.push({ type: "context.rewritten", reason: "folder" });

  const text = `Imported on ${new Date().toISOString().slice(0, 10)}.`;
  return [...drafts, { type: "notice", code: "imported", level: "info", text, by }];
}

/** Ends the session's turns, tasks, reminders and delegations, so that none runs here unasked. */
function endOpenWork(state: SessionState): EventDraft[] {
  const turnIds = [...state.queue.map(({ id }) => id), ...state.sideCommands];
  if (state.turn) turnIds.push(state.turn.id);

  const detail = "The session was exported before this turn ended.";
  const drafts: EventDraft[] = turnIds.flatMap((id) =>
    endTurn(state, id, { status: "stopped", detail }),
  );

  for (const task of state.tasks.values()) {
    if (task.status !== "running") continue;
    drafts.push({
      type: "task.ended",
      task: { ...task, status: "lost", ended_at: state.updatedAt },
    });
  }
  for (const name of state.reminders.keys()) {
    drafts.push({ type: "reminder.canceled", name });
  }
  for (const { collected_by: _callId, ...delegation } of state.delegations.values()) {
    drafts.push({ type: "delegate.reported", delegation });
  }

  if (drafts.length > 0 || needsWorker(state)) drafts.push({ type: "session.stopped" });
  return drafts;
}

async function getModelWarnings({ models }: Api, model: string | undefined): Promise<string[]> {
  if (model === undefined) return [];

  try {
    await models.resolve(model);
    return [];
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== "no_model") throw error;
    return [`Its model, ${model}, is not available here. Send it \`/model NAME\` before going on.`];
  }
}
