// Runs a TypeScript script of this repository on Node 20, which cannot read TypeScript itself.
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const [script] = process.argv.splice(2, 1);
const outfile = `.cache/${script.replaceAll(/\W/g, "-")}.mjs`;
await build({
  entryPoints: [script],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});
await import(pathToFileURL(outfile).href);
