// Builds dist/. Each step returns the paths of its inputs, from which the licence notices are made.
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { addDocs } from "./api-docs.mjs";
import { buildChunks } from "./chunks.mjs";
import { formatNotices } from "./notices.mjs";
import { BUNDLE_OPTIONS } from "./options.mjs";
import { addPluginTypes } from "./plugin-types.mjs";
import { addWebPage } from "./web.mjs";

const LAUNCHERS = {
  chi: "runtime/chi.entry.ts",
  worker: "runtime/worker.entry.ts",
  import: "runtime/import.entry.ts",
  image: "runtime/image.entry.ts",
};

async function addPrograms(out) {
  const chunks = await buildChunks(out);
  const { metafile } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints: LAUNCHERS,
    format: "cjs",
    outdir: out,
    outExtension: { ".js": ".cjs" },
    define: {
      BUILD_ID: JSON.stringify(chunks.buildId),
      CHUNK_INDEX: JSON.stringify(JSON.stringify(chunks.index)),
    },
  });

  chmodSync(`${out}/chi.cjs`, 0o755);
  return [...chunks.inputs, ...Object.keys(metafile.inputs)];
}

const out = `.cache/dist-${process.pid}`;
mkdirSync(out, { recursive: true });
try {
  const steps = [addPrograms, addWebPage, addDocs, addPluginTypes];
  const inputs = await Promise.all(steps.map((step) => step(out)));
  writeFileSync(`${out}/NOTICES.txt`, formatNotices(inputs.flat()));

  // New files rather than overwritten ones: running processes keep reading those that they hold open.
  if (existsSync("dist")) renameSync("dist", `${out}-old`);
  renameSync(out, "dist");
} finally {
  for (const folder of [out, `${out}-old`]) rmSync(folder, { recursive: true, force: true });
}
