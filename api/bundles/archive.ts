// Reads and writes a bundle as a zip or a tar. Reading happens in memory, so no entry is ever
// written where the archive says.
import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { Header, Parser, Pax, type ReadEntry } from "tar";
import { type Entry, fromBufferPromise, getFileNameLowLevel } from "yauzl";
import { errnoOf, messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";

export const MAX_BUNDLE_BYTES = 32 * 1024 * 1024;
const MAX_BUNDLE_FILES = 5000;

const ZIP_SIGNATURE = "PK\x03\x04";
const ZIP_UTF8_FLAG = 0x800;
const UNIX_TYPE_MASK = 0o170000;
const UNIX_LINK_TYPE = 0o120000;
const TAR_BLOCK_BYTES = 512;
const HIDDEN_PATH = /(^|\/)(\.|__MACOSX\/)/;

/** A bundle's files by path. A link is null: it is never followed. */
export type BundleFiles = Map<string, Buffer | null>;

export function createTooLargeRefusal(): Refusal {
  return new Refusal(
    "too_large",
    `A bundle holds at most ${MAX_BUNDLE_FILES} files and 32 MiB, unpacked.`,
  );
}

/** Holds a bundle to its limits. Each file is counted before it is read. */
export class SizeLimit {
  #files = 0;
  #bytes = 0;

  countFile(bytes: number): void {
    this.#files += 1;
    this.#bytes += bytes;
    if (this.#files > MAX_BUNDLE_FILES) throw createTooLargeRefusal();
    if (this.#bytes > MAX_BUNDLE_BYTES) throw createTooLargeRefusal();
  }
}

/** Reads the visible files of a zip, tar or gzipped tar. `name` is for messages. */
export async function readArchive(name: string, bytes: Buffer): Promise<BundleFiles> {
  const isZip = bytes.toString("latin1", 0, ZIP_SIGNATURE.length) === ZIP_SIGNATURE;

  try {
    const files = isZip ? await readZip(bytes) : await readTar(bytes);
    return stripTopFolder(new Map([...files].filter(([path]) => !HIDDEN_PATH.test(path))));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (errnoOf(error) === "ERR_BUFFER_TOO_LARGE") throw createTooLargeRefusal();

    throw new Refusal(
      "invalid_request",
      `${name} is not a whole zip, tar or tar.gz archive (${messageOf(error)}).`,
    );
  }
}

/** Packs the archive that a file name's ending asks for. Undefined when it asks for none. */
export function packArchive(name: string, files: Map<string, Buffer>): Uint8Array | undefined {
  if (/\.zip$/i.test(name)) return zipSync(Object.fromEntries(files));
  if (/\.(tgz|tar\.gz)$/i.test(name)) return gzipSync(packTar(files));
  if (/\.tar$/i.test(name)) return packTar(files);
  return undefined;
}

/** An archive of a folder has everything one level down. */
function stripTopFolder(files: BundleFiles): BundleFiles {
  const [top = "", another] = new Set([...files.keys()].map(getTopFolder));
  if (another !== undefined) return files;

  return new Map([...files].map(([path, content]) => [path.slice(top.length), content]));
}

/** With its slash. Empty for a file at the top. */
function getTopFolder(path: string): string {
  return path.slice(0, path.indexOf("/") + 1);
}

/** Returns a relative path with forward slashes. Refuses one that leaves the bundle. */
function normalizeEntryPath(path: string): string {
  const parts = path.split(/[/\\]/);
  const isAbsolute = /^([/\\]|[A-Za-z]:)/.test(path);
  if (isAbsolute || parts.includes("..")) {
    throw new Refusal(
      "invalid_request",
      `The archive has a path that leaves the bundle: ${JSON.stringify(path)}.`,
    );
  }
  return parts.filter((part) => part && part !== ".").join("/");
}

async function readZip(bytes: Buffer): Promise<BundleFiles> {
  // yauzl fails an entry that unpacks to more than it declared, so declared sizes can be counted.
  const zip = await fromBufferPromise(bytes, { decodeStrings: false, validateEntrySizes: true });
  const limit = new SizeLimit();
  const files: BundleFiles = new Map();

  for await (const entry of zip.eachEntry()) {
    const name = getZipEntryName(entry);
    const path = normalizeEntryPath(name);
    limit.countFile(Math.max(entry.compressedSize, entry.uncompressedSize));
    if (/[/\\]$/.test(name)) continue;

    const isLink = ((entry.externalFileAttributes >>> 16) & UNIX_TYPE_MASK) === UNIX_LINK_TYPE;
    files.set(path, isLink ? null : await buffer(await zip.openReadStreamPromise(entry)));
  }
  return files;
}

function getZipEntryName({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  // Info-ZIP and macOS write UTF-8 names without setting the flag that says so.
  const flags = isUtf8(fileNameRaw) ? ZIP_UTF8_FLAG : generalPurposeBitFlag;
  const keepBackslashes = true;
  return getFileNameLowLevel(flags, fileNameRaw, extraFields, keepBackslashes);
}

async function readTar(bytes: Buffer): Promise<BundleFiles> {
  const tar = isGzip(bytes) ? gunzipSync(bytes, { maxOutputLength: MAX_BUNDLE_BYTES }) : bytes;
  // The parser would unpack a second layer without a bound.
  if (isGzip(tar)) throw new Error("it is compressed twice");

  const limit = new SizeLimit();
  const files: BundleFiles = new Map();
  for (const { entry, chunks } of await parseTar(tar)) {
    const path = normalizeEntryPath(entry.path);
    limit.countFile(entry.size);
    if (entry.type === "Directory") continue;

    const isPlainFile = entry.type === "File" || entry.type === "OldFile";
    files.set(path, isPlainFile ? Buffer.concat(chunks) : null);
  }
  return files;
}

async function parseTar(tar: Buffer): Promise<{ entry: ReadEntry; chunks: Buffer[] }[]> {
  const entries: { entry: ReadEntry; chunks: Buffer[] }[] = [];
  const onReadEntry = (entry: ReadEntry): void => {
    const chunks: Buffer[] = [];
    entries.push({ entry, chunks });
    entry.on("data", (chunk) => chunks.push(chunk));
  };

  await new Promise((resolve, reject) => {
    const parser = new Parser({ strict: true, brotli: false, zstd: false, onReadEntry });
    parser.on("error", reject).on("end", resolve).end(tar);
  });
  return entries;
}

function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

function packTar(files: Map<string, Buffer>): Buffer {
  const blocks: Buffer[] = [];
  for (const [path, content] of files) {
    const size = content.length;
    const header = new Header({ path, type: "File", size, mode: 0o644, mtime: new Date() });
    const headerBlock = Buffer.alloc(TAR_BLOCK_BYTES);
    const needsLongName = header.encode(headerBlock);
    if (needsLongName) blocks.push(new Pax({ path }).encode());

    const padding = (TAR_BLOCK_BYTES - (size % TAR_BLOCK_BYTES)) % TAR_BLOCK_BYTES;
    blocks.push(headerBlock, content, Buffer.alloc(padding));
  }

  const endOfArchive = Buffer.alloc(2 * TAR_BLOCK_BYTES);
  return Buffer.concat([...blocks, endOfArchive]);
}
