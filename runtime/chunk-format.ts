// How the build lays chi's code out in dist/, and how a piece of it is compiled.
import { Script } from "node:vm";

/** The source of every chunk, one after another. */
export const SOURCE_FILE = "chunks.txt";

/** V8's bytecode for every chunk. chi runs without it, more slowly. */
export const BYTECODE_FILE = "chunks.cache";

export type ByteRange = [start: number, length: number];

/** Where each chunk is in the two files, by the path that other chunks require it with. */
export type ChunkIndex = Record<string, { source: ByteRange; bytecode: ByteRange }>;

/** Compiles a chunk into a function. V8 ignores bytecode that another version of Node made. */
export function compileChunk(name: string, source: string, bytecode?: Buffer): Script {
  const wrapped = `(function(module,exports,require,__launcher){${source}\n})`;
  return new Script(wrapped, { filename: `chi:${name}`, cachedData: bytecode });
}
