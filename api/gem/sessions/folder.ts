// Finds the samagotchi gem's session files and what it keeps beside them. It only reads.
import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  statSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseJson } from "../../base/json.ts";
import { decodeText } from "../../base/text-file.ts";
import { readIfPresent } from "../../store/durable.ts";

export { IMPORT_BYTES } from "../../contract/limits.ts";

const IMAGE_NAME = /^[0-9a-f]{16}\.(png|jpe?g|gif|webp)$/;
const TAIL_BYTES = 16 * 1024;

const isFolder = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

/** The `.json` files in a folder, such as the gem's `sessions`. */
export function sessionFilesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && /^[^.].*\.json$/i.test(entry.name))
    .map(({ name }) => join(folder, name))
    .sort();
}

function imagesIn(folder: string): Record<string, string> {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  const images = entries.filter((entry) => entry.isFile() && IMAGE_NAME.test(entry.name));
  return Object.fromEntries(
    images.map(({ name }) => [`images/${name}`, readFileSync(join(folder, name), "base64")]),
  );
}

/** The gem, too, passes over one that is damaged. */
const jsonIn = (path: string): unknown => parseJson(readIfPresent(path) ?? "");

/** The settings follow the messages, so a long file need not be read whole. */
function tailOf(path: string): string {
  const file = openSync(path, "r");
  try {
    const tail = Buffer.alloc(TAIL_BYTES);
    return tail.toString(
      "utf8",
      0,
      readSync(file, tail, 0, TAIL_BYTES, Math.max(0, fstatSync(file).size - TAIL_BYTES)),
    );
  } finally {
    closeSync(file);
  }
}

/** For each folder of sessions, the session that continues each one. One import reads a folder's files once. */
type Chains = Map<string, Map<string, string>>;

/** In the gem only the later link of a chain knows the other. */
function linksIn(sessions: string): Map<string, string> {
  const links = new Map<string, string>();
  for (const path of sessionFilesIn(sessions).filter((each) => existsSync(each))) {
    const earlier = /\n {2}"continues": ("[^\n]*?")/.exec(tailOf(path))?.[1];
    if (earlier && !links.has(earlier)) links.set(earlier, basename(path, ".json"));
  }
  return links;
}

function nextLink(folder: string, chains: Chains): string | undefined {
  const sessions = dirname(folder);
  const links = chains.get(sessions) ?? linksIn(sessions);
  chains.set(sessions, links);
  return links.get(JSON.stringify(basename(folder)));
}

/**
 * A file as it is sent to be imported. For `ID.json`, the gem keeps images, the recap and marks in the folder `ID`;
 * those become more fields. Any other file is left as it is, for the server to judge.
 */
export function withGemFolder(path: string, content: Buffer, chains: Chains): Buffer {
  const folder = path.replace(/\.json$/i, "");
  if (folder === path || !content.includes('"working_directory"') || !isFolder(folder))
    return content;
  // Continuing a session archives it, and unarchiving keeps the file.
  const mark = readIfPresent(join(folder, "archived"));
  const fields = JSON.stringify({
    archived: mark?.includes('"archived_at"'),
    continued_by: mark && nextLink(folder, chains),
    recap_file: jsonIn(join(folder, "recap.json")),
    parent_file: jsonIn(join(folder, "parent.json")),
    image_files: imagesIn(join(folder, "images")),
  }).slice(1);
  return Buffer.from(
    decodeText(content)
      .trimEnd()
      .replace(/\}$/, () => `,${fields}`),
  );
}
