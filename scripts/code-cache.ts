// Compiles the parts that every start waits for, and saves V8's bytecode beside them in the given folder.
import { readFileSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { compilePart } from "../runtime/compile.ts";

const AT_START = ["cli", "head-start", "local", "serve", "worker", "model-http"];

for (const name of AT_START) {
  const path = `${process.argv[2]}/${name}.cjs`;
  // V8 otherwise compiles a function only when it is first called. The cache is valid only under the usual flags.
  setFlagsFromString("--no-lazy");
  const script = compilePart(readFileSync(path, "utf8"), path);
  setFlagsFromString("--lazy");
  writeFileSync(`${path}.cache`, script.createCachedData());
}
