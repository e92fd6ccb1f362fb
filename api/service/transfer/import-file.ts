import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Draft, SessionEvent } from "../../contract/events.ts";
import { EXPORT_FORMAT } from "../../contract/events.ts";
import { Refusal } from "../../contract/refusal.ts";
import type * as routes from "../../contract/routes/transfer.ts";
import { readGem } from "../../gem/sessions/read-session.ts";
import { parseJson } from "../../http/body.ts";
import type { Call } from "../../http/handler.ts";
import { needsWorker } from "../../session/busy.ts";
import { fold } from "../../session/fold.ts";
import { emptyState, type SessionState } from "../../session/state.ts";
import { shareBlobs } from "../../store/blobs.ts";
import { allowedFolder } from "../../workspace/folder.ts";
import type { Api } from "../api.ts";
import { type Arrival, unreadable } from "./arrival.ts";
import { readExport } from "./read-export.ts";
import { settle } from "./settle.ts";

type Importing = Call<typeof routes.importSession>;

export interface Imported {
  id: string;
  warnings: string[];
}

function folderFor({ api, query }: Importing, original: string): string {
  try {
    return allowedFolder(api.config, query.dir ?? original);
  } catch (error) {
    if (query.dir !== undefined || !(error instanceof Refusal) || error.code !== "bad_dir")
      throw error;
    throw new Refusal(
      "bad_dir",
      `${error.message} Name the session's folder here with --dir (\`dir\` in the API).`,
    );
  }
}

/** The logged system prompt names the old folder, so the next turn must write another. No event changes its `seq`. */
function withoutPrompt(event: SessionEvent): SessionEvent {
  if (event.type !== "context.prepared") return event;
  const text = "The system prompt was left out when the session moved to another folder.";
  return { seq: event.seq, type: "notice", at: event.at, code: "moved", level: "info", text };
}

async function modelWarnings({ models }: Api, model: string | undefined): Promise<string[]> {
  try {
    if (model !== undefined) await models.resolve(model);
    return [];
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== "no_model") throw error;
    return [`Its model, ${model}, is not available here. Send it \`/model NAME\` before going on.`];
  }
}

/** What ends the copy: the work that was under way, the changes asked for, and a mark. */
async function closing(
  { api, query, by }: Importing,
  state: SessionState,
  from: string,
): Promise<Draft[]> {
  const moved = state.dir !== from;
  const target = query.model === undefined ? undefined : await api.models.resolve(query.model);
  const drafts = settle(state, state.updatedAt);
  if (target)
    drafts.push({
      type: "session.updated",
      setup: { model: target.id, model_alias: target.alias ?? "" },
    });
  const pins = state.setup.pins?.map((pin) =>
    pin.startsWith(`${from}/`) ? state.dir + pin.slice(from.length) : pin,
  );
  if (pins && moved) drafts.push({ type: "session.updated", setup: { pins } });
  if (target || moved)
    drafts.push({ type: "context.rewritten", reason: target ? "model" : "folder" });
  const text = `Imported on ${new Date().toISOString().slice(0, 10)}.`;
  return [...drafts, { type: "notice", code: "imported", level: "info", text, by }];
}

async function admit(
  call: Importing,
  { created, events, warnings }: Arrival,
  scratch: string,
): Promise<Imported> {
  const { api, query } = call;
  const id = query.new_id ? randomUUID() : created.session_id;
  const taken = new Refusal(
    "conflict",
    `The session ${id} is here already. --new-id (\`new_id\`) imports a copy.`,
  );
  if (api.hub.store.has(id)) throw taken;
  const dir = folderFor(call, created.dir);
  const moved = dir !== created.dir;
  const log = [
    { ...created, session_id: id, dir },
    ...(moved ? events.map(withoutPrompt) : events),
  ];
  const state = emptyState(id);
  for (const event of log) fold(state, event);
  const wasAtWork = needsWorker(state) || state.question !== undefined;
  for (const draft of await closing(call, state, created.dir)) {
    // At the copy's last time, so that imported sessions keep their order in the list.
    const event = { ...draft, seq: state.cursor + 1, at: state.updatedAt };
    fold(state, event);
    log.push(event);
  }
  if (needsWorker(state) || state.question)
    throw unreadable("its events leave work open that belongs to no turn");
  if (wasAtWork)
    warnings.push(
      "It was exported with work under way, which has been ended. Send a message to go on.",
    );
  warnings.push(...(await modelWarnings(api, state.setup.model)));
  if (!api.hub.store.create(id, log, (target) => shareBlobs(scratch, target))) throw taken;
  return { id, warnings };
}

function read({ api, body }: Importing, scratch: string): Arrival | Promise<Arrival> {
  const file = Object(parseJson(body));
  if (file.format === EXPORT_FORMAT) return readExport(file, scratch);
  if ("working_directory" in file) return readGem(file, scratch, api.config);
  throw unreadable(
    "it is neither from `chi sessions export` nor a session file of the samagotchi gem",
  );
}

/** Stores the session that a file holds, whole or not at all. */
export async function importFile(call: Importing): Promise<Imported> {
  const scratch = join(call.api.config.paths.state, "tmp", randomUUID());
  try {
    return await admit(call, await read(call, scratch), scratch);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
