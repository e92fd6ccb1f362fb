// Turns esbuild's chunks, which are ES modules, into the functions that runtime/load-chunk.ts runs.
import { readFileSync } from "node:fs";
import { transform } from "esbuild";
import { OUTPUT_OPTIONS } from "./options.mjs";

// The forms in which esbuild writes these. It may break a line wherever there is `\s*`.
const IMPORT_FOR_EFFECT = /\bimport\s*"\.\/[^"]+\.js";/g;
const DYNAMIC_IMPORT = /\bimport\(\s*("\.\/[^"]+\.js")\s*\)/g;
const EXPORT_LIST = /\bexport\s*\{([^{}]*)\};\s*(?=\/\*!|$)/;
const NAMED_IMPORT = /\b(import_\w+=)\s*require\(/g;
const CHUNK_FILE = /"(\.\/[^"]+\.js)"/g;

export function isLibrary(path) {
  return path.includes("node_modules/");
}

/** Returns the name and source of each chunk that the modules in `programs` can come to load. */
export async function linkChunks(chunks, programs) {
  const byFile = new Map(chunks.map((chunk) => [chunk.file, chunk]));
  const reached = new Set(chunks.filter(({ entryPoint }) => programs.includes(entryPoint)));

  function link(quoted, file) {
    const target = byFile.get(file);
    if (!target) return quoted;

    reached.add(target);
    return JSON.stringify(getName(target));
  }

  // `link` adds to the set, and the loop goes on to what it has added.
  const linked = [];
  for (const chunk of reached) {
    const source = await toFunctionBody(chunk);
    linked.push({ name: getName(chunk), source: source.replace(CHUNK_FILE, link) });
  }
  return linked;
}

/** A chunk is named for its module, which is how `PROGRAMS` finds it and a stack trace shows it. */
function getName({ file, inputs }) {
  return inputs.find((path) => !isLibrary(path)) ?? file.slice(2);
}

async function toFunctionBody(chunk) {
  // esbuild has an entry point import every chunk that it depends on, which would load them all.
  const body = chunk.text
    .replace(IMPORT_FOR_EFFECT, "")
    .replace(DYNAMIC_IMPORT, "__importChunk($1)")
    .replace(EXPORT_LIST, (_, list) => `__exports=${formatExports(chunk, list)};`);

  // A chunk is run by `vm`, where Node's own import() is not available.
  const supported = { "dynamic-import": false };
  const { code } = await transform(body, { ...OUTPUT_OPTIONS, format: "cjs", supported });

  // What is imported by name is only ever read as a property, so it can wait for that.
  return `var __exports={};${code.replace(NAMED_IMPORT, "$1__deferChunk(")}\nreturn __exports`;
}

/** Returns an object literal for the list in `export { a, b as c }`. */
function formatExports({ inputs }, list) {
  const mayChange = inputs.some(mayReassignExports);

  const properties = list.split(",").map((item) => {
    const [local, exported = local] = item.trim().split(/\s+as\s+/);
    return mayChange ? `get ${exported}(){return ${local}}` : `${exported}:${local}`;
  });
  return `{${properties.join(",")}}`;
}

/** Such exports need getters. Any other is copied once, as the chunk ends. */
function mayReassignExports(path) {
  return isLibrary(path) || /^export let /m.test(readFileSync(path, "utf8"));
}
