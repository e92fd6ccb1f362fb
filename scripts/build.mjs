// Builds dist/: a launcher for each runtime/*.entry.ts, and one bundle for each *.part.ts (see runtime/parts.ts).
import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const out = `.cache/dist-${process.pid}`;
const nameOf = (path) => basename(path).replace(/\.(part|entry)\.ts$/, "");
const find = (folders, ending) =>
  folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((path) => path.endsWith(ending))
      .map((path) => join(folder, path)),
  );

/** Turns `import("./x.part.ts")` into a call to the launcher's loader, and hands parts its `import()`. */
const lazyParts = {
  name: "lazy-parts",
  setup(bundler) {
    bundler.onResolve({ filter: /\.part\.ts$/ }, ({ path, kind }) => {
      if (kind === "entry-point") return undefined;
      if (kind !== "dynamic-import") return { errors: [{ text: `${path} is a part: load it with import()` }] };
      return { path: nameOf(path), namespace: "part" };
    });
    bundler.onLoad({ filter: /.*/, namespace: "part" }, ({ path }) => ({
      contents: `module.exports = __launcher.loadPart(${JSON.stringify(path)});`,
    }));
    bundler.onLoad({ filter: /runtime[\\/]launcher\.ts$/ }, () => ({
      contents: "export const { installRoot, importModule } = __launcher;",
    }));
  },
};

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  // Native code and the packages that carry it are installed, not bundled.
  external: ["fs-native-extensions", "sharp", "heic-decode", "@vscode/ripgrep", "koffi"],
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 400,
  legalComments: "eof",
  logLevel: "warning",
};

const parts = find(["api", "cli"], ".part.ts");
const twin = parts.find((path, index) => parts.findIndex((other) => nameOf(other) === nameOf(path)) !== index);
if (twin) throw new Error(`Two parts are named ${nameOf(twin)}.`);
const named = (paths) => Object.fromEntries(paths.map((path) => [nameOf(path), path]));

mkdirSync(out, { recursive: true });
try {
  // Each scripts/assets/*.mjs adds files that are not Node code; it exports `default async (outDir)`.
  const assets = existsSync("scripts/assets") ? readdirSync("scripts/assets") : [];
  await Promise.all([
    build({ ...common, entryPoints: named(parts), outdir: `${out}/parts`, plugins: [lazyParts] }),
    build({ ...common, entryPoints: named(find(["runtime"], ".entry.ts")), outdir: out }),
    ...assets.map(async (file) => (await import(`./assets/${file}`)).default(out)),
  ]);
  chmodSync(`${out}/chi.cjs`, 0o755);
  // New files rather than overwritten ones: running processes keep reading the parts that they hold open.
  if (existsSync("dist")) renameSync("dist", `${out}-old`);
  renameSync(out, "dist");
} finally {
  for (const folder of [out, `${out}-old`]) rmSync(folder, { recursive: true, force: true });
}
