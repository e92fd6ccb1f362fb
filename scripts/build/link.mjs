// Turns esbuild's chunks, which are ES modules, into the functions that runtime/load-chunk.ts runs.
import { readFileSync } from "node:fs";
import { transform } from "esbuild";
import { wrapChunk } from "../../runtime/chunk-format.ts";
import { OUTPUT_OPTIONS } from "./options.mjs";

// The forms in which esbuild writes these, when it minifies and breaks no line.
const IMPORT_FOR_EFFECT = /\bimport"\.\/[^"]+\.js";/g;
const STATIC_IMPORT = /\bfrom"(\.\/[^"]+\.js)"/g;
const DYNAMIC_IMPORT = /\bimport\("(\.\/[^"]+\.js)"\)/g;
const EXPORT_LIST = /\bexport\{([^{}]*)\};\s*(?=\/\*!|$)/;

/** As an import stands in CommonJS, where lines are broken. */
const NAMED_IMPORT = /\b(import_\w+=)\s*require\(/g;

export function isLibrary(path) {
  return path.includes("node_modules/");
}

/** Returns the name and source of each chunk that the modules in `programs` can come to load. */
export async function linkChunks(chunks, programs) {
  const byFile = new Map(chunks.map((chunk) => [chunk.file, chunk]));
  const reached = new Set(chunks.filter(({ entryPoint }) => programs.includes(entryPoint)));

  function link(file) {
    const target = byFile.get(file);
    if (!target) throw new Error(`A chunk imports ${file}, which the build did not make.`);

    reached.add(target);
    return JSON.stringify(getName(target));
  }

  // `link` adds to the set, and the loop goes on to what it has added.
  const linked = [];
  for (const chunk of reached) {
    linked.push({ name: getName(chunk), source: wrapChunk(await toFunctionBody(chunk, link)) });
  }
  return linked;
}

/** A chunk is named for its module, which is how `PROGRAMS` finds it and a stack trace shows it. */
function getName({ file, inputs }) {
  return inputs.find((path) => !isLibrary(path)) ?? file.slice(2);
}

/** `link` takes a chunk's file, and returns its name in quotes. */
async function toFunctionBody(chunk, link) {
  // esbuild has an entry point import every chunk that it depends on, which would load them all.
  const body = chunk.text
    .replace(IMPORT_FOR_EFFECT, "")
    .replace(STATIC_IMPORT, (_, file) => `from${link(file)}`)
    .replace(DYNAMIC_IMPORT, (_, file) => `__importChunk(${link(file)})`)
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
