// Bundles the programs that chi runs. Each import() starts a chunk that loads on first use, and
// a module is in one chunk only, so a process has one copy of every class and library.
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { build, transform } from "esbuild";
import { BYTECODE_FILE, compileChunk, SOURCE_FILE } from "../../runtime/chunk-format.ts";
import { BUNDLE_OPTIONS, OUTPUT_OPTIONS } from "./options.mjs";

const ENTRY_POINTS = {
  cli: "cli/main.ts",
  worker: "api/service/worker-main.ts",
  import: "api/http/import-main.ts",
};

/** Replaces runtime/launcher.ts with the values that the loader passes to each chunk. */
const launcherValues = {
  name: "launcher-values",
  setup(bundler) {
    bundler.onLoad({ filter: /runtime[\\/]launcher\.ts$/ }, () => ({
      contents: "export const { installRoot, importModule, tuneEngine } = __launcher;",
    }));
  },
};

/** fs-native-extensions takes 25 ms to find its binary. Its version is pinned, so the place is known. */
const directAddon = {
  name: "direct-addon",
  setup(bundler) {
    bundler.onLoad({ filter: /fs-native-extensions[\\/]binding\.js$/ }, () => ({
      contents: `
        const name = "fs-native-extensions";
        const folders = __launcher.resolvePaths(name).map((root) => root + "/" + name);
        const folder = folders.find(require("node:fs").existsSync);
        const system = process.platform + "-" + process.arch;
        module.exports = require([folder, "prebuilds", system, name + ".node"].join("/"));`,
    }));
  },
};

/** Writes the source and the bytecode into `out`. Returns their index and the files that went in. */
export async function buildChunks(out) {
  // esbuild splits only ES modules, so the chunks are made as such and converted afterwards.
  const { outputFiles, metafile } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints: ENTRY_POINTS,
    format: "esm",
    splitting: true,
    outdir: out,
    write: false,
    plugins: [launcherValues, directAddon],
  });

  const index = {};
  const sources = new ByteList();
  const bytecodes = new ByteList();
  for (const { path, text } of outputFiles) {
    const name = `./${basename(path)}`;
    const source = await toCommonJs(text);
    index[name] = {
      source: sources.add(Buffer.from(source)),
      bytecode: bytecodes.add(compileEagerly(name, source)),
    };
  }

  writeFileSync(join(out, SOURCE_FILE), sources.join());
  writeFileSync(join(out, BYTECODE_FILE), bytecodes.join());
  return { index, inputs: Object.keys(metafile.inputs) };
}

async function toCommonJs(source) {
  // A chunk is run by `vm`, where Node's own import() is not available.
  const supported = { "dynamic-import": false };
  const { code } = await transform(source, { ...OUTPUT_OPTIONS, format: "cjs", supported });
  return code;
}

function compileEagerly(name, source) {
  // V8 otherwise compiles a function only when it is first called.
  setFlagsFromString("--no-lazy");
  const script = compileChunk(name, source);

  // The bytecode is accepted only by a process with the flags that it was saved under.
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

/** Buffers that will be written one after another. */
class ByteList {
  #buffers = [];
  #length = 0;

  /** Returns the range that `bytes` will have in the file. */
  add(bytes) {
    const range = [this.#length, bytes.length];
    this.#buffers.push(bytes);
    this.#length += bytes.length;
    return range;
  }

  join() {
    return Buffer.concat(this.#buffers);
  }
}
