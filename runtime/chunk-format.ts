// How the build lays chi's code out in dist/, and how a piece of it is compiled.
import { Script } from "node:vm";

/** The module that each program starts with. It is also the name of that module's chunk. */
export const PROGRAMS = {
  cli: "cli/main.ts",
  worker: "api/service/worker-main.ts",
  import: "api/http/import-main.ts",
};

/** The source of every chunk, one after another. */
export const SOURCE_FILE = "chunks.txt";

/** V8's bytecode for every chunk. chi runs without it, more slowly. */
export const BYTECODE_FILE = "chunks.cache";

/** Where a chunk is in the two files. */
type ChunkPlace = [
  sourceStart: number,
  sourceLength: number,
  bytecodeStart: number,
  bytecodeLength: number,
];

/** Each chunk's place, by the name that other chunks require it with. */
export type ChunkIndex = Record<string, ChunkPlace>;

/**
 * Compiles a chunk into a function that returns its exports. V8 ignores bytecode that another
 * version of Node made.
 */
export function compileChunk(name: string, source: string, bytecode?: Buffer): Script {
  // load-chunk.ts passes these in this order, and scripts/build/ writes the calls to them.
  const wrapped = `(function(require,__deferChunk,__importChunk,__launcher){${source}\n})`;
  return new Script(wrapped, { filename: `chi:${name}`, cachedData: bytecode });
}
