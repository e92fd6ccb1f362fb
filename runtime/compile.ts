import { Script } from "node:vm";

/** A part as a function of what it needs from the launcher. V8 ignores `cachedData` from another Node version. */
export function compilePart(source: string, filename: string, cachedData?: Buffer): Script {
  const wrapped = `(function(module,exports,require,__filename,__dirname,__launcher){${source}\n})`;
  return new Script(wrapped, { filename, cachedData });
}
