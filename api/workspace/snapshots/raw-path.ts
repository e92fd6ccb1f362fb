/**
 * A path from the top of a work tree, with one character for each byte, because a file's name need
 * not be UTF-8. What git prints is read the same way.
 */
export type RawPath = string;

export function toRawPath(text: string): RawPath {
  return Buffer.from(text).toString("latin1");
}

/** The path as a person reads it. */
export function toText(path: RawPath): string {
  return Buffer.from(path, "latin1").toString();
}

/** What a disk that ignores case compares. */
export function foldCase(path: RawPath): string {
  return toText(path).normalize().toLowerCase();
}

/** The folders above a path, outermost first. */
export function listParents(path: RawPath): RawPath[] {
  return [...path.matchAll(/\/(?!$)/g)].map((slash) => path.slice(0, slash.index));
}

/** Input for git, with `end` after each item. */
export function encodeList(items: Iterable<string>, end = "\0"): Buffer {
  return Buffer.from([...items].map((item) => item + end).join(""), "latin1");
}

export function decodeList(output: Buffer, end = "\0"): string[] {
  return output.toString("latin1").split(end).slice(0, -1);
}
