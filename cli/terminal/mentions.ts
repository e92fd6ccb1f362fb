// How a message names a file: `@path`, `@"a path"`, or a path as dropping a file types it.
import { existsSync } from "node:fs";
import { join } from "node:path";

/** A word after an optional `@`: in double quotes, in single quotes, or with backslash escapes. */
const WORD = /(?<=^|\s)(@?)(?:"([^"\n]{1,4096})"|'([^'\n]{1,4096})'|((?:\\.|[^\s\\]){1,4096}))/g;
/** The same at the end of a text, where it may be unfinished. */
const LAST_WORD = /(?<=^|\s)(@?)(?:"([^"\n]{0,4096})|((?:\\.|[^\s\\]){0,4096}))$/;

const IMAGE_EXTENSION = /\.(png|jpe?g|gif|webp|bmp|tiff?|heic|heif)$/i;

/** A longer word is data, and would not fit in a request's address. */
const MAY_BE_PATH = /^.{1,1000}$/;

/** The path that is being typed. */
export interface TypedPath {
  /** As it stands in the editor, with its `@` and quotes. */
  word: string;
  path: string;
  isMention: boolean;
}

export function isImagePath(path: string): boolean {
  return IMAGE_EXTENSION.test(path);
}

/** Returns a path of this machine with its `~/` written out. */
export function expandHome(path: string, home: string): string {
  return path.startsWith("~/") ? join(home, path.slice(2)) : path;
}

/**
 * Returns the images that a message names: each `@path`, and each absolute path of an existing
 * file, as a terminal types it when a file is dropped. A bare `logo.png` is only talk of a file.
 */
export function findImagePaths(message: string, home: string): string[] {
  const paths = new Set<string>();

  for (const word of readWords(message)) {
    if (!isImagePath(word.path)) continue;

    const path = expandHome(word.path, home);
    if (word.isMention || (path.startsWith("/") && existsSync(path))) paths.add(path);
  }
  return [...paths];
}

/** Returns what follows each other `@`. That may be a file, or as in `@types/node`, none. */
export function findOtherMentions(message: string): string[] {
  const mentions = readWords(message).filter(({ isMention }) => isMention);
  const paths = mentions.map(({ path }) => path.replace(/:\d+([:-]\d+)?$/, ""));

  return [...new Set(paths.filter((path) => MAY_BE_PATH.test(path) && !isImagePath(path)))];
}

/** Reads the word that ends at the cursor. It is empty after a space. */
export function readTypedPath(beforeCursor: string): TypedPath {
  const [word = "", at, quoted, bare = ""] = LAST_WORD.exec(beforeCursor) ?? [];
  return { word, path: quoted ?? unescapeWord(bare), isMention: at === "@" };
}

/** Writes a path so that it reads back as one word. A folder's quote stays open, for the rest. */
export function quotePath(path: string): string {
  if (path.includes('"')) return path.replace(/[\s"'\\]/g, "\\$&");

  const isPlain = !/[\s\\]|^'|[.,;:!?)]$/.test(path);
  if (isPlain) return path;
  return path.endsWith("/") ? `"${path}` : `"${path}"`;
}

function readWords(message: string): TypedPath[] {
  // A message with files is never a command, so a command's arguments are left alone.
  if (/^(!|\/[\w-]+(\s|$))/.test(message)) return [];

  return [...message.matchAll(WORD)].map(([word, at, doubleQuoted, singleQuoted, bare = ""]) => {
    const path = doubleQuoted ?? singleQuoted ?? unescapeWord(dropPunctuation(bare));
    return { word, path, isMention: at === "@" };
  });
}

function dropPunctuation(word: string): string {
  return word.replace(/[.,;:!?)]{1,3}$/, "");
}

function unescapeWord(word: string): string {
  return word.replace(/\\(.)/g, "$1");
}
