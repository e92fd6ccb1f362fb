// Runs chi's code from dist/. Node's own loaders are passed over because they keep no bytecode on
// Node 20, and because they would read a newer chi's files after an upgrade.
import { existsSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  BYTECODE_FILE,
  type ByteRange,
  type ChunkIndex,
  compileChunk,
  SOURCE_FILE,
} from "./chunk-format.ts";

/** Filled in by the build. */
declare const CHUNKS: ChunkIndex;

// These stay open, so a long-lived process keeps its own version when the install is replaced.
const sourceFd = openSync(join(__dirname, SOURCE_FILE), "r");
const bytecodePath = join(__dirname, BYTECODE_FILE);
const bytecodeFd = existsSync(bytecodePath) ? openSync(bytecodePath, "r") : undefined;

const V8_FLAGS = {
  usual: "--semi-space-growth-factor=2 --no-liftoff-only --no-always-sparkplug",
  // A larger heap for young objects would cost up to 45 MiB a process, and optimising undici's
  // WebAssembly parser 35 MiB. Neither makes a turn faster. Most of a turn's code runs too seldom
  // to leave the interpreter by itself.
  tuned: "--semi-space-growth-factor=1 --liftoff-only --always-sparkplug",
};
let isTuned = false;

const modules = new Map<string, { exports: unknown }>();

/** The values of runtime/launcher.ts in a build. */
const launcher = {
  installRoot: dirname(__dirname),
  importModule: (specifier: string): Promise<unknown> => import(specifier),
  resolvePaths: require.resolve.paths,
  tuneEngine(): void {
    isTuned = true;
    setFlags("tuned");
  },
};

function setFlags(which: keyof typeof V8_FLAGS): void {
  if (isTuned) require("node:v8").setFlagsFromString(V8_FLAGS[which]);
}

/** A `require` for chunks: each runs once, on first use. Any other name goes to Node. */
export function loadChunk(name: string): unknown {
  const loaded = modules.get(name);
  if (loaded) return loaded.exports;

  const chunk = CHUNKS[name];
  if (!chunk) return require(name);

  const source = readRange(sourceFd, chunk.source).toString();
  const bytecode = readBytecode(chunk.bytecode);

  // V8 ignores bytecode that was made under other flags.
  setFlags("usual");
  const script = compileChunk(name, source, bytecode);
  setFlags("tuned");

  const module = { exports: {} };
  modules.set(name, module);
  script.runInThisContext()(module, module.exports, loadChunk, launcher);
  return module.exports;
}

function readBytecode(range: ByteRange): Buffer | undefined {
  if (bytecodeFd === undefined) return undefined;
  return readRange(bytecodeFd, range);
}

function readRange(fd: number, [start, length]: ByteRange): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  readSync(fd, bytes, 0, length, start);
  return bytes;
}
