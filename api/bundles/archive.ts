import { gunzipSync, gzipSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { Header, Parser, Pax, type ReadEntry } from "tar";
import { errnoOf, messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";

export const BUNDLE_BYTES = 32 * 1024 * 1024;
export const BUNDLE_FILES = 5000;

/** A bundle's files by path. A link is null: it is never followed. */
export type BundleFiles = Map<string, Buffer | null>;

export function tooLarge(): Refusal {
  return new Refusal(
    "too_large",
    `A bundle holds at most ${BUNDLE_FILES} files and 32 MiB, unpacked.`,
  );
}

/** Counts what is about to be read, and refuses past the limits. */
export function bundleBudget(): (bytes: number) => void {
  let [files, total] = [0, 0];
  return (bytes) => {
    total += bytes;
    if (++files > BUNDLE_FILES || total > BUNDLE_BYTES) throw tooLarge();
  };
}

function safePath(path: string): string {
  const parts = path.split(/[/\\]/);
  if (parts.includes("..") || /^([/\\]|[A-Za-z]:)/.test(path)) {
    throw new Refusal(
      "invalid_request",
      `The archive has a path that leaves the bundle: ${JSON.stringify(path)}.`,
    );
  }
  return parts.filter((part) => part && part !== ".").join("/");
}

/** The names of a zip's links, from the Unix modes in its central directory, which fflate does not report. */
function zipLinks(bytes: Buffer): Set<string> {
  const links = new Set<string>();
  const end = bytes.lastIndexOf("PK\x05\x06", undefined, "latin1");
  for (
    let at = bytes.readUInt32LE(end + 16);
    at + 46 <= end && bytes.readUInt32LE(at) === 0x02014b50;
  ) {
    const nameEnd = at + 46 + bytes.readUInt16LE(at + 28);
    if ((bytes.readUInt16LE(at + 40) & 0o170000) === 0o120000)
      links.add(bytes.toString("latin1", at + 46, nameEnd));
    at = nameEnd + bytes.readUInt16LE(at + 30) + bytes.readUInt16LE(at + 32);
  }
  return links;
}

/** Info-ZIP and macOS write UTF-8 names without saying so, and fflate then reads them as Latin-1. */
function zipName(name: string): string {
  const reread = Buffer.from(name, "latin1").toString();
  return Buffer.from(reread).toString("latin1") === name ? reread : name;
}

function readZip(bytes: Buffer): BundleFiles {
  const spend = bundleBudget();
  const entries = unzipSync(bytes, {
    filter: ({ name, size, originalSize }) => {
      safePath(name);
      spend(Math.max(size, originalSize));
      return !/[/\\]$/.test(name);
    },
  });
  const links = new Set([...zipLinks(bytes)].map(zipName));
  const named = Object.entries(entries).map(([name, content]) => ({
    name: zipName(name),
    content,
  }));
  return new Map(
    named.map(({ name, content }) => [
      safePath(name),
      links.has(name) ? null : Buffer.from(content),
    ]),
  );
}

async function readTar(bytes: Buffer): Promise<BundleFiles> {
  const isGzip = (data: Buffer): boolean => data[0] === 0x1f && data[1] === 0x8b;
  const plain = isGzip(bytes) ? gunzipSync(bytes, { maxOutputLength: BUNDLE_BYTES }) : bytes;
  // The parser would unpack a second layer without a bound.
  if (isGzip(plain)) throw new Error("it is compressed twice");
  const entries: { entry: ReadEntry; chunks: Buffer[] }[] = [];
  await new Promise((resolve, reject) => {
    const onReadEntry = (entry: ReadEntry): void => {
      const chunks: Buffer[] = [];
      entries.push({ entry, chunks });
      entry.on("data", (chunk) => chunks.push(chunk));
    };
    const parser = new Parser({ strict: true, brotli: false, zstd: false, onReadEntry });
    parser.on("error", reject).on("end", resolve).end(plain);
  });
  const spend = bundleBudget();
  const files: BundleFiles = new Map();
  for (const { entry, chunks } of entries) {
    const path = safePath(entry.path);
    spend(entry.size);
    if (entry.type !== "Directory")
      files.set(path, /^(Old)?File$/.test(entry.type) ? Buffer.concat(chunks) : null);
  }
  return files;
}

/** Reads a zip, tar or gzipped tar in memory, so no entry is ever written where the archive says. */
export async function readArchive(name: string, bytes: Buffer): Promise<BundleFiles> {
  let files: BundleFiles;
  try {
    files = bytes.toString("latin1", 0, 4) === "PK\x03\x04" ? readZip(bytes) : await readTar(bytes);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (errnoOf(error) === "ERR_BUFFER_TOO_LARGE") throw tooLarge();
    throw new Refusal(
      "invalid_request",
      `${name} is not a whole zip, tar or tar.gz archive (${messageOf(error)}).`,
    );
  }
  const visible = [...files].filter(([path]) => !/(^|\/)(\.|__MACOSX\/)/.test(path));
  // An archive of a folder has everything one level down.
  const tops = new Set(visible.map(([path]) => path.slice(0, path.indexOf("/") + 1)));
  const [top = ""] = tops.size === 1 ? tops : [];
  return new Map(visible.map(([path, content]) => [path.slice(top.length), content]));
}

function tarOf(files: Map<string, Buffer>): Buffer {
  const blocks = [...files].flatMap(([path, content]) => {
    const header = new Header({
      path,
      type: "File",
      size: content.length,
      mode: 0o644,
      mtime: new Date(),
    });
    const block = Buffer.alloc(512);
    const longName = header.encode(block) ? [new Pax({ path }).encode()] : [];
    return [...longName, block, content, Buffer.alloc((512 - (content.length % 512)) % 512)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

/** The archive that a file name asks for; undefined when it asks for none. */
export function packArchive(name: string, files: Map<string, Buffer>): Uint8Array | undefined {
  if (/\.zip$/i.test(name)) return zipSync(Object.fromEntries(files));
  if (/\.(tgz|tar\.gz)$/i.test(name)) return gzipSync(tarOf(files));
  return /\.tar$/i.test(name) ? tarOf(files) : undefined;
}
