import { existsSync } from "node:fs";
import { join } from "node:path";

const WORD = /(?<=^|\s)(@?)(?:"([^"\n]{1,4096})"|'([^'\n]{1,4096})'|((?:\\.|[^\s\\]){1,4096}))/g;
const IMAGE = /\.(png|jpe?g|gif|webp|bmp|tiff?|heic|heif)$/i;

/**
 * The images that a message names: each `@path`, and each absolute path of an existing file, quoted or escaped as
 * terminals do when a file is dropped on them. A bare `logo.png` is only talk of a file.
 */
export function imagePaths(message: string, home: string): string[] {
  const paths = [...message.matchAll(WORD)].flatMap(([, at, double, single, bare = ""]) => {
    const word = double ?? single ?? bare.replace(/[.,;:!?)]{1,3}$/, "").replace(/\\(.)/g, "$1");
    if (!IMAGE.test(word)) return [];
    const path = word.startsWith("~/") ? join(home, word.slice(2)) : word;
    return at || (path.startsWith("/") && existsSync(path)) ? [path] : [];
  });
  return [...new Set(paths)];
}
