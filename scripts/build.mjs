// Builds dist/: a launcher for each runtime/*.entry.ts, and one bundle for each *.part.ts (see runtime/parts.ts).
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { notices } from "./notices.mjs";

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

/** fs-native-extensions takes 25 ms to find its own binary. Its version is pinned, so the place is known. */
const directAddon = {
  name: "direct-addon",
  setup(bundler) {
    bundler.onLoad({ filter: /fs-native-extensions[\\/]binding\.js$/ }, () => ({
      contents: `const folder = require.resolve.paths("fs-native-extensions").map((root) => root + "/fs-native-extensions").find(require("node:fs").existsSync);
        const addon = [folder, "prebuilds", process.platform + "-" + process.arch, "fs-native-extensions.node"].join("/");
        module.exports = require(addon);`,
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
  external: ["sharp", "heic-decode", "@vscode/ripgrep", "koffi"],
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 400,
  legalComments: "eof",
  metafile: true,
  logLevel: "warning",
};
const bundle = async (options) => Object.keys((await build({ ...common, ...options })).metafile.inputs);

const parts = find(["api", "cli"], ".part.ts");
const twin = parts.find((path, index) => parts.findIndex((other) => nameOf(other) === nameOf(path)) !== index);
if (twin) throw new Error(`Two parts are named ${nameOf(twin)}.`);
const named = (paths) => Object.fromEntries(paths.map((path) => [nameOf(path), path]));

mkdirSync(out, { recursive: true });
try {
  // Each scripts/assets/*.mjs adds files that are not Node code. Its `default async (outDir)` returns its inputs.
  const assets = existsSync("scripts/assets") ? readdirSync("scripts/assets") : [];
  const inputs = await Promise.all([
    bundle({
      entryPoints: named(parts),
      outdir: `${out}/parts`,
      plugins: [lazyParts, directAddon],
      // A part is run by `vm`, where Node's own import() is not to be had.
      supported: { "dynamic-import": false },
    }),
    bundle({ entryPoints: named(find(["runtime"], ".entry.ts")), outdir: out, plugins: [directAddon] }),
    ...assets.map(async (file) => (await import(`./assets/${file}`)).default(out)),
  ]);
  writeFileSync(`${out}/NOTICES.txt`, notices(inputs.flat()));
  execFileSync(process.execPath, ["scripts/run.mjs", "scripts/code-cache.ts", `${out}/parts`], { stdio: "inherit" });
  chmodSync(`${out}/chi.cjs`, 0o755);
  // New files rather than overwritten ones: running processes keep reading the parts that they hold open.
  if (existsSync("dist")) renameSync("dist", `${out}-old`);
  renameSync(out, "dist");
} finally {
  for (const folder of [out, `${out}-old`]) rmSync(folder, { recursive: true, force: true });
}
