import type { Config } from "../../config/schema.ts";
import type { ConfigSource } from "../../config/source.ts";
import type { SessionEvent } from "../../contract/events.ts";
import type { Image } from "../../contract/messages.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import { ingestImage } from "../../images/ingest.ts";
import type { SessionFile } from "../../session/session-file.ts";
import { type GemSession, parseGemFile, toSessionId } from "./file.ts";
import { convertMessages } from "./messages.ts";
import { convertSetup } from "./setup.ts";
import { inferTurns } from "./turns.ts";

/** Turns a session file of the samagotchi gem into events, and puts its images in `folder`. */
export async function readGemSession(
  value: unknown,
  folder: string,
  config: ConfigSource,
): Promise<SessionFile> {
  const gem = parseGemFile(value);

  const imageNames = getImageNames(gem);
  const images = await storeImages(gem, imageNames, folder, config.get().image);
  const messages = convertMessages(gem.messages, images);

  // The gem keeps no time for a message. Number 1 is `session.created`.
  const events = inferTurns(messages).map((draft, index) => ({
    ...draft,
    seq: index + 2,
    at: gem.updated_at,
  }));

  const { setup, warnings } = convertSetup(gem, messages, config);
  const lostImages = imageNames.size - images.size;
  if (lostImages > 0) {
    warnings.push(`${lostImages} of its images did not come with the file or cannot be read.`);
  }

  return { created: createFirstEvent(gem, setup), events, warnings };
}

/** Returns the name to show for each image that a message refers to, by the gem's file name. */
function getImageNames(gem: GemSession): Map<string, string> {
  const images = gem.messages.flatMap((message) => message.images ?? []);
  return new Map(images.map(({ file, name }) => [file, name || file]));
}

/**
 * Returns the stored images, by the gem's file name. An image that is missing or unusable is left
 * out, and does not hold up its session.
 */
async function storeImages(
  gem: GemSession,
  names: ReadonlyMap<string, string>,
  folder: string,
  limits: Config["image"],
): Promise<Map<string, Image>> {
  const stored = new Map<string, Image>();

  for (const [file, base64] of Object.entries(gem.image_files)) {
    const name = names.get(file);
    if (name === undefined) continue;

    try {
      stored.set(file, await ingestImage(folder, Buffer.from(base64, "base64"), name, limits));
    } catch (error) {
      if (!isUnusableImage(error)) throw error;
    }
  }
  return stored;
}

function isUnusableImage(error: unknown): boolean {
  return error instanceof Refusal && ["bad_image", "too_large"].includes(error.code);
}

function createFirstEvent(gem: GemSession, setup: SessionSetup): SessionEvent<"session.created"> {
  const parent = gem.parent_file?.parent_id || gem.parent_id;
  const parentId = parent ? toSessionId(parent) : undefined;

  // The gem gives a fork a parent too. Before it had the flag, it knew a delegate by this memory.
  const isDelegate = gem.delegate || gem.preloaded_memory_names?.includes("system/delegated");
  const lineage = isDelegate ? { parent_id: parentId } : { forked_from: parentId };

  return {
    seq: 1,
    type: "session.created",
    at: gem.created_at,
    format: 1,
    session_id: toSessionId(gem.id),
    dir: gem.working_directory,
    ...lineage,
    continues: gem.continues ? toSessionId(gem.continues) : undefined,
    setup,
  };
}
