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

/** Returns a chunk's source, which is a function that returns its exports. */
export function wrapChunk(body: string): string {
  // load-chunk.ts passes these in this order, and scripts/build/ writes the calls to them.
  return `(function(require,__deferChunk,__importChunk,__launcher){${body}\n})`;
}

/** V8 ignores bytecode that another version of Node made. */
export function compileChunk(name: string, source: string, bytecode?: Buffer): Script {
  return new Script(source, { filename: `chi:${name}`, cachedData: bytecode });
}
