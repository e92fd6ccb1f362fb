import { createHash } from "node:crypto";
import type { Config } from "../../config/schema.ts";
import { PARENT_LEVELS, THINKING_LEVELS } from "../../contract/common.ts";
import { type Draft, LOG_FORMAT, type SessionEvent } from "../../contract/events.ts";
import type { Image, Message } from "../../contract/messages.ts";
import { Refusal } from "../../contract/refusal.ts";
import { ingestImage } from "../../images/ingest.ts";
import { newId, uuidFrom } from "../../session/ids.ts";
import { startTurn } from "../../session/turn-edges.ts";
import type { Arrival } from "./arrival.ts";
import { type GemSession, parseGemFile } from "./gem-file.ts";
import { gemMessages } from "./gem-messages.ts";

/** The gem's ids are UUIDs, though it takes other names too. One name always gives the same id. */
function idFor(name: string): string {
  const isUuid = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(name);
  return isUuid ? name.toLowerCase() : uuidFrom(createHash("sha256").update(name).digest("hex"));
}

/** The gem saves no ending for a turn, so it is read from the turn's last reply. */
function endingOf(turn_id: string, reply: Message | undefined): Draft {
  if (reply?.interrupted) return { type: "turn.ended", turn_id, status: "canceled" };
  if (reply && !reply.tool_calls) return { type: "turn.ended", turn_id, status: "answered", text: reply.text };
  return { type: "turn.ended", turn_id, status: "no_answer", detail: "The gem saved no answer to this turn." };
}

function* turnsOf(messages: readonly Message[]): Generator<Draft> {
  let turn_id: string | undefined;
  let reply: Message | undefined;
  for (const message of messages) {
    if (message.role === "user" && !message.kind) {
      if (turn_id) yield endingOf(turn_id, reply);
      [turn_id, reply] = [newId("t"), undefined];
      yield* startTurn({ turn_id, message });
      continue;
    }
    if (message.role === "assistant") reply = message;
    yield message.role === "tool" && turn_id
      ? { type: "tool.finished", turn_id, message }
      : { type: "message.added", turn_id, message };
  }
  if (turn_id) yield endingOf(turn_id, reply);
}

/** By the gem's file name. An image that is missing or unusable has no entry, and does not hold up its session. */
async function storeImages(gem: GemSession, folder: string, limits: Config["image"]): Promise<Map<string, Image>> {
  const names = new Map(gem.messages.flatMap(({ images }) => images ?? []).map(({ file, name }) => [file, name]));
  const stored = new Map<string, Image>();
  for (const [file, base64] of Object.entries(gem.image_files)) {
    if (!names.has(file)) continue;
    try {
      stored.set(file, await ingestImage(folder, Buffer.from(base64, "base64"), names.get(file) || file, limits));
    } catch (error) {
      if (!(error instanceof Refusal && ["bad_image", "too_large"].includes(error.code))) throw error;
    }
  }
  return stored;
}

function createdBy(gem: GemSession): SessionEvent<"session.created"> {
  const listed = (names: string[] | null | undefined): string[] | undefined => (names?.length ? names : undefined);
  return {
    seq: 1,
    type: "session.created",
    at: gem.created_at,
    format: LOG_FORMAT,
    session_id: idFor(gem.id),
    dir: gem.working_directory,
    parent_id: gem.parent_id ? idFor(gem.parent_id) : undefined,
    continues: gem.continues ? idFor(gem.continues) : undefined,
    setup: {
      model: gem.model_name || undefined,
      thinking: THINKING_LEVELS.find((level) => level === gem.thinking),
      title: gem.title?.slice(0, 500) || undefined,
      parent_answers: PARENT_LEVELS.find((level) => level === gem.parent_answers),
      archived: gem.archived || undefined,
      memories: listed(gem.preloaded_memory_names),
      muted_memories: listed(gem.muted_memory_names),
      used_memories: listed(gem.used_memory_names),
    },
  };
}

/** Turns a session file of the samagotchi gem into events, and puts its images in `folder`. */
export async function readGem(value: unknown, folder: string, limits: Config["image"]): Promise<Arrival> {
  const gem = parseGemFile(value);
  const stored = await storeImages(gem, folder, limits);
  const lost = new Set<string>();
  for (const message of gem.messages) {
    for (const { file, name } of message.images?.filter(({ file }) => !stored.has(file)) ?? []) {
      lost.add(file);
      message.content += `\n[image ${name || file} was not imported]`;
    }
  }
  const messages = gemMessages(gem.messages, ({ images }) => {
    const kept = images?.flatMap(({ file }) => stored.get(file) ?? []);
    return kept?.length ? kept : undefined;
  });
  // The gem keeps no time for a message.
  const events = [...turnsOf(messages)].map((draft, index) => ({ ...draft, seq: index + 2, at: gem.updated_at }));
  const warnings = lost.size > 0 ? [`${lost.size} of its images did not come with the file or cannot be read.`] : [];
  if (gem.toolkit)
    warnings.push("Its choice of tools stays behind, so it has the default toolkit. /toolkit changes that.");
  return { created: createdBy(gem), events, warnings };
}
