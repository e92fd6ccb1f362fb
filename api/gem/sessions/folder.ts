// Finds the samagotchi gem's session files and what it keeps beside them. It only reads.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseJson } from "../../base/json.ts";
import { decodeText } from "../../base/text-file.ts";
import { readIfPresent } from "../../store/durable.ts";
import { readTail } from "../../store/read-range.ts";

export { IMPORT_BYTES } from "../../contract/limits.ts";

const IMAGE_NAME = /^[0-9a-f]{16}\.(png|jpe?g|gif|webp)$/;
/** A session's settings follow its messages, so a long file need not be read whole. */
const TAIL_BYTES = 16 * 1024;

/** Lists the `.json` files in a folder, such as the gem's `sessions`. */
export function listJsonFiles(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && /^[^.].*\.json$/i.test(entry.name))
    .map(({ name }) => join(folder, name))
    .sort();
}

/**
 * Beside `ID.json`, the gem keeps a session's images, recap and archive mark in a folder `ID`. This
 * adds them to the file as more fields, so that one upload carries the whole session.
 */
export class GemFolders {
  /** For each folder of sessions, what `readChains` found. One import reads a folder once. */
  private readonly chains = new Map<string, Map<string, string>>();

  /** Returns the bytes to import. Any other file is left as it is, for the server to judge. */
  addToFile(path: string, content: Buffer): Buffer {
    const folder = path.replace(/\.json$/i, "");
    const isGemFile = folder !== path && content.includes('"working_directory"');
    if (!isGemFile || !isFolder(folder)) return content;

    // Continuing a session archives it, and unarchiving keeps the file.
    const archiveMark = readIfPresent(join(folder, "archived"));
    const fields = JSON.stringify({
      archived: archiveMark?.includes('"archived_at"'),
      continued_by: archiveMark && this.findNextLink(folder),
      recap_file: readJson(join(folder, "recap.json")),
      parent_file: readJson(join(folder, "parent.json")),
      image_files: readImages(join(folder, "images")),
    });

    // The two objects are joined as text, so that a damaged file still reaches the server.
    const text = decodeText(content).trimEnd();
    return Buffer.from(text.replace(/\}$/, () => `,${fields.slice(1)}`));
  }

  /** Returns the id of the session that continues the one in this folder. */
  private findNextLink(folder: string): string | undefined {
    const sessionsDir = dirname(folder);
    const chains = this.chains.get(sessionsDir) ?? readChains(sessionsDir);
    this.chains.set(sessionsDir, chains);

    return chains.get(JSON.stringify(basename(folder)));
  }
}

/**
 * Maps each session's id, as JSON, to the id of the session that continues it. In the gem, only the
 * later link of a chain knows the other.
 */
function readChains(sessionsDir: string): Map<string, string> {
  const nextLinks = new Map<string, string>();

  for (const path of listJsonFiles(sessionsDir)) {
    // It may be a link to nothing.
    if (!existsSync(path)) continue;

    const tail = readTail(path, TAIL_BYTES);
    const earlier = /\n {2}"continues": ("[^\n]*?")/.exec(tail)?.[1];
    if (earlier && !nextLinks.has(earlier)) nextLinks.set(earlier, basename(path, ".json"));
  }
  return nextLinks;
}

/** Returns each image in base64, by the name that the gem's messages use for it. */
function readImages(folder: string): Record<string, string> {
  if (!existsSync(folder)) return {};

  const images: Record<string, string> = {};
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (!entry.isFile() || !IMAGE_NAME.test(entry.name)) continue;
    images[`images/${entry.name}`] = readFileSync(join(folder, entry.name), "base64");
  }
  return images;
}

/** Returns undefined for a file that is missing or damaged. The gem passes over those too. */
function readJson(path: string): unknown {
  return parseJson(readIfPresent(path) ?? "");
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}
