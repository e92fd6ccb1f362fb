// Runs chi's code from dist/. Node's own loaders are passed over because they keep no bytecode on
// Node 20, would read a newer chi's files after an upgrade, and run every module that is imported.
import { existsSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { BYTECODE_FILE, type ChunkIndex, compileChunk, SOURCE_FILE } from "./chunk-format.ts";
import { tuneEngine, withUsualFlags } from "./engine-flags.ts";

type Exports = Record<string | symbol, unknown>;

// The build fills these in. As JSON, the index is parsed several times faster than as code.
declare const BUILD_ID: string;
declare const CHUNK_INDEX: string;
const chunks: ChunkIndex = JSON.parse(CHUNK_INDEX);

// These stay open, so a long-lived process keeps its own version when the install is replaced.
const sourceFd = openSync(join(__dirname, SOURCE_FILE), "r");
const bytecodePath = join(__dirname, BYTECODE_FILE);
const bytecodeFd = existsSync(bytecodePath) ? openSync(bytecodePath, "r") : undefined;

const loaded = new Map<string, Exports>();
/** What stands in for each chunk that has been imported, and not loaded yet. */
const deferred = new Map<string, Exports>();

/** The values of runtime/launcher.ts in a build. */
const launcher = {
  installRoot: dirname(__dirname),
  buildId: BUILD_ID,
  importModule: (specifier: string): Promise<unknown> => import(specifier),
  resolvePaths: require.resolve.paths,
  tuneEngine,
  loadNextModule(): boolean {
    const [name] = deferred.keys();
    if (name !== undefined) loadChunk(name);
    return name !== undefined;
  },
};

/** Returns a chunk's exports, and runs it if this is its first use. Any other name goes to Node. */
export function loadChunk(name: string): Exports {
  const exports = loaded.get(name) ?? runChunk(name);
  loaded.set(name, exports);
  deferred.delete(name);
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

/** Returns less if the file is cut short. V8 rejects short bytecode, but crashes on a padded one. */
function readRange(fd: number, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, start));
}
