// Runs chi's code from dist/. Node's own loaders are passed over because they keep no bytecode on
// Node 20, would read a newer chi's files after an upgrade, and run every module that is imported.
import { existsSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { BYTECODE_FILE, type ChunkIndex, compileChunk, SOURCE_FILE } from "./chunk-format.ts";

type Exports = Record<string | symbol, unknown>;

/** Filled in by the build. As JSON, it is parsed several times faster than as code. */
declare const CHUNK_INDEX: string;
const chunks: ChunkIndex = JSON.parse(CHUNK_INDEX);

// These stay open, so a long-lived process keeps its own version when the install is replaced.
const sourceFd = openSync(join(__dirname, SOURCE_FILE), "r");
const bytecodePath = join(__dirname, BYTECODE_FILE);
const bytecodeFd = existsSync(bytecodePath) ? openSync(bytecodePath, "r") : undefined;

const V8_FLAGS = {
  // This must undo all of `tuned`, with any flag that one of those implies.
  usual: "--semi-space-growth-factor=2 --wasm-tier-up --wasm-dynamic-tiering --no-always-sparkplug",
  // A larger heap for young objects would cost up to 45 MiB a process, and optimising undici's
  // WebAssembly parser 35 MiB. Neither makes a turn faster. Most of a turn's code runs too seldom
  // to leave the interpreter by itself.
  tuned:
    "--semi-space-growth-factor=1 --no-wasm-tier-up --no-wasm-dynamic-tiering --always-sparkplug",
};
let isTuned = false;

const loaded = new Map<string, Exports>();
const deferred = new Map<string, Exports>();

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

/** Returns a chunk's exports, and runs it if this is its first use. Any other name goes to Node. */
export function loadChunk(name: string): Exports {
  const exports = loaded.get(name) ?? runChunk(name);
  loaded.set(name, exports);
  return exports;
}

function runChunk(name: string): Exports {
  const place = chunks[name];
  if (!place) return withUsualFlags(() => require(name));

  const [sourceStart, sourceLength, bytecodeStart, bytecodeLength] = place;
  const source = readRange(sourceFd, sourceStart, sourceLength).toString();
  const bytecode = readBytecode(bytecodeStart, bytecodeLength);

  const script = withUsualFlags(() => compileChunk(name, source, bytecode));
  return script.runInThisContext()(loadChunk, deferChunk, importChunk, launcher);
}

/** V8 ignores bytecode that was made under other flags, also that of Node's own modules. */
function withUsualFlags<Result>(load: () => Result): Result {
  setFlags("usual");
  try {
    return load();
  } finally {
    setFlags("tuned");
  }
}

async function importChunk(name: string): Promise<Exports> {
  return loadChunk(name);
}

/** Returns an object that loads a chunk when one of its exports is first read, and then has them. */
function deferChunk(name: string): Exports {
  const known = loaded.get(name) ?? deferred.get(name);
  if (known) return known;

  const loadOnRead = new Proxy(
    {},
    {
      get(_target, key) {
        const exports = loadChunk(name);
        Object.setPrototypeOf(standIn, exports);
        return exports[key];
      },
    },
  );
  const standIn: Exports = Object.create(loadOnRead);
  deferred.set(name, standIn);
  return standIn;
}

function readBytecode(start: number, length: number): Buffer | undefined {
  if (bytecodeFd === undefined) return undefined;
  return readRange(bytecodeFd, start, length);
}

function readRange(fd: number, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  readSync(fd, bytes, 0, length, start);
  return bytes;
}
