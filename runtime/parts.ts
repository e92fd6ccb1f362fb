import { openSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { compilePart } from "./compile.ts";

const folder = join(__dirname, "parts");
const loaded = new Map<string, unknown>();
const pinned = new Map<string, number>();

/** Holds every part open, so that a long-lived process loads its own version even after an upgrade. */
export function pinParts(): void {
  for (const file of readdirSync(folder)) pinned.set(join(folder, file), openSync(join(folder, file), "r"));
}

/** Runs a part, a bundle of code that is loaded on first use, and returns its exports. */
export function loadPart(name: string): unknown {
  if (loaded.has(name)) return loaded.get(name);
  const filename = join(folder, `${name}.cjs`);
  const source = readFileSync(pinned.get(filename) ?? filename, "utf8");
  const cache = pinned.get(`${filename}.cache`);
  const script = compilePart(source, filename, cache === undefined ? undefined : readFileSync(cache));
  const part = { exports: {} };
  script.runInThisContext()(part, part.exports, require, filename, folder, launcher);
  loaded.set(name, part.exports);
  return part.exports;
}

const launcher = {
  loadPart,
  installRoot: dirname(__dirname),
  importModule: (specifier: string): Promise<unknown> => import(specifier),
};
