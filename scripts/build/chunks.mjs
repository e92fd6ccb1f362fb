// Bundles the programs that chi runs. Each of chi's modules is a chunk, with the libraries that it
// alone imports. A module is in one chunk only, so a process has one copy of every class and library.
import { hash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { setFlagsFromString } from "node:v8";
import { build } from "esbuild";
import { BYTECODE_FILE, compileChunk, PROGRAMS, SOURCE_FILE } from "../../runtime/chunk-format.ts";
import { isLibrary, linkChunks } from "./link.mjs";
import { BUNDLE_OPTIONS } from "./options.mjs";

/** Replaces runtime/launcher.ts with the values that the loader passes to each chunk. */
const launcherValues = {
  name: "launcher-values",
  setup(bundler) {
    bundler.onLoad({ filter: /runtime[\\/]launcher\.ts$/ }, () => ({
      contents:
        "export const { installRoot, buildId, importModule, loadNextModule, tuneEngine } = __launcher;",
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

/** What libraries load at once, and chi seldom or never needs of them. */
const DEFERRED_LOADS = [
  {
    // Node's HTTP/2 would cost each worker 6 ms.
    filter: /undici[\\/]lib[\\/]dispatcher[\\/]client\.js$/,
    load: "require('./client-h2.js')",
    defer: (load) => `(...args) => ${load}(...args)`,
  },
  {
    // pino loads these two for outputs that chi does not use. It would cost each start 3 ms.
    filter: /(sonic-boom|thread-stream)[\\/]index\.js$/,
    load: "require('assert')",
    defer: (load) => `(...args) => ${load}(...args)`,
  },
  {
    // This would cost each command 1 ms.
    filter: /commander[\\/]lib[\\/]command\.js$/,
    load: "require('node:child_process')",
    defer: (load) => `{ spawn: (...args) => ${load}.spawn(...args) }`,
  },
];

const deferLoads = {
  name: "defer-loads",
  setup(bundler) {
    for (const { filter, load, defer } of DEFERRED_LOADS) {
      bundler.onLoad({ filter }, ({ path }) => {
        const source = readFileSync(path, "utf8");
        if (!source.includes(load)) throw new Error(`${path} no longer has ${load}.`);

        return { contents: source.replace(load, defer(load)) };
      });
    }
  },
};

/** Writes the source and the bytecode into `out`. Returns their index, a hash and the inputs. */
export async function buildChunks(out) {
  const { chunks, inputs } = await splitByModule();

  const index = {};
  const sources = new ByteList();
  const bytecodes = new ByteList();
  for (const { name, source } of await linkChunks(chunks, Object.values(PROGRAMS))) {
    const sourceRange = sources.add(Buffer.from(source));
    index[name] = [...sourceRange, ...bytecodes.add(compileEagerly(name, source))];
  }

  const allSource = sources.join();
  writeFileSync(join(out, SOURCE_FILE), allSource);
  writeFileSync(join(out, BYTECODE_FILE), bytecodes.join());
  return { index, buildId: hash("sha256", allSource), inputs };
}

/** esbuild keeps apart what different entry points need, so each of chi's modules is made one. */
async function splitByModule() {
  const inputs = Object.keys((await bundle(Object.values(PROGRAMS))).metafile.inputs);
  const { outputFiles, metafile } = await bundle(inputs.filter((path) => !isLibrary(path)));

  const chunks = outputFiles.map(({ path, text }) => {
    const { entryPoint, inputs } = metafile.outputs[relative(".", path)];
    return { file: `./${basename(path)}`, text, entryPoint, inputs: Object.keys(inputs) };
  });
  return { chunks, inputs };
}

function bundle(paths) {
  return build({
    ...BUNDLE_OPTIONS,
    entryPoints: Object.fromEntries(paths.map((path) => [path.replaceAll("/", "-"), path])),
    // esbuild splits only ES modules, so the chunks are made as such and converted afterwards.
    format: "esm",
    splitting: true,
    outdir: "chunks",
    write: false,
    // A break can fall inside a string, where it would hide an import from `linkChunks`.
    lineLimit: 0,
    plugins: [launcherValues, directAddon, deferLoads],
  });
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
