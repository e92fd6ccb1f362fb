// Finds the samagotchi gem's session files and what it keeps beside them. It only reads.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../config/text-file.ts";
import { readIfPresent } from "./durable.ts";

export { IMPORT_BYTES } from "../contract/transfer.ts";

const IMAGE_NAME = /^[0-9a-f]{16}\.(png|jpe?g|gif|webp)$/;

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
  return Object.fromEntries(images.map(({ name }) => [`images/${name}`, readFileSync(join(folder, name), "base64")]));
}

/**
 * A file as it is sent to be imported. For `ID.json`, the gem keeps the images and the archive mark in the folder `ID`;
 * those become two more fields. Any other file is left as it is, for the server to judge.
 */
export function withGemFolder(path: string, content: Buffer): Buffer {
  const folder = path.replace(/\.json$/i, "");
  if (folder === path) return content;
  const image_files = imagesIn(join(folder, "images"));
  const archived = readIfPresent(join(folder, "archived"))?.includes('"archived_at"') === true;
  if (!archived && Object.keys(image_files).length === 0) return content;
  const fields = JSON.stringify({ archived, image_files }).slice(1);
  return Buffer.from(
    decodeText(content)
      .trimEnd()
      .replace(/\}$/, () => `,${fields}`),
  );
}
