import type { Config } from "../../config/schema.ts";
import type { ConfigSource } from "../../config/source.ts";
import type { SessionEvent } from "../../contract/events.ts";
import type { Image } from "../../contract/messages.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import { ingestImage } from "../../images/ingest.ts";
import type { SessionFile } from "../../session/session-file.ts";
import { type GemSession, idFor, parseGemFile } from "./file.ts";
import { gemMessages } from "./messages.ts";
import { gemSetup } from "./setup.ts";
import { gemTurns } from "./turns.ts";

/** By the gem's file name. An image that is missing or unusable has no entry, and does not hold up its session. */
async function storeImages(
  gem: GemSession,
  folder: string,
  limits: Config["image"],
): Promise<Map<string, Image>> {
  const names = new Map(
    gem.messages.flatMap(({ images }) => images ?? []).map(({ file, name }) => [file, name]),
  );
  const stored = new Map<string, Image>();
  for (const [file, base64] of Object.entries(gem.image_files)) {
    if (!names.has(file)) continue;
    try {
      stored.set(
        file,
        await ingestImage(folder, Buffer.from(base64, "base64"), names.get(file) || file, limits),
      );
    } catch (error) {
      if (!(error instanceof Refusal && ["bad_image", "too_large"].includes(error.code)))
        throw error;
    }
  }
  return stored;
}

function createdBy(gem: GemSession, setup: SessionSetup): SessionEvent<"session.created"> {
  const parent = gem.parent_file?.parent_id || gem.parent_id;
  const origin = parent ? idFor(parent) : undefined;
  // The gem gives a fork a parent too. Before it had the flag, it knew a delegate by this memory.
  const isDelegate = gem.delegate || gem.preloaded_memory_names?.includes("system/delegated");
  return {
    seq: 1,
    type: "session.created",
    at: gem.created_at,
    format: 1,
    session_id: idFor(gem.id),
    dir: gem.working_directory,
    ...(isDelegate ? { parent_id: origin } : { forked_from: origin }),
    continues: gem.continues ? idFor(gem.continues) : undefined,
    setup,
  };
}

/** Turns a session file of the samagotchi gem into events, and puts its images in `folder`. */
export async function readGemSession(
  value: unknown,
  folder: string,
  config: ConfigSource,
): Promise<SessionFile> {
  const gem = parseGemFile(value);
  const stored = await storeImages(gem, folder, config.get().image);
  const messages = gemMessages(gem.messages, stored);
  // The gem keeps no time for a message.
  const events = [...gemTurns(messages)].map((draft, index) => ({
    ...draft,
    seq: index + 2,
    at: gem.updated_at,
  }));
  const { setup, warnings } = gemSetup(gem, messages, config);
  const lost =
    new Set(gem.messages.flatMap(({ images }) => images ?? []).map(({ file }) => file)).size -
    stored.size;
  if (lost > 0)
    warnings.push(`${lost} of its images did not come with the file or cannot be read.`);
  return { created: createdBy(gem, setup), events, warnings };
}
