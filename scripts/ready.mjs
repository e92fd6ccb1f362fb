// Installs the dependencies if they are missing and, with --build, builds if the source is newer than dist/.
// This is what lets `npm start` and `npm test` work alone on a fresh clone.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const SOURCES = ["api", "cli", "runtime", "sdk/src", "scripts", "openapi.yaml", "package.json"];

function newest(path) {
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat?.isDirectory()) return stat?.mtimeMs ?? 0;
  return Math.max(stat.mtimeMs, ...readdirSync(path).map((name) => newest(join(path, name))));
}

// Progress goes to stderr: `npm pack` prints the tarball's name on stdout.
const run = (command, args, env = process.env) =>
  execFileSync(command, args, { cwd: root, env, stdio: [0, 2, 2] });

if (!existsSync(join(root, "node_modules/esbuild"))) {
  // An outer `npm install -g` passes its own settings down, which would send this install elsewhere.
  const outer = /^npm_config_(global|prefix|location|omit|production|dry_run)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !outer.test(name)));
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], env);
}

const built = newest(join(root, "dist/chi.cjs"));
if (
  process.argv.includes("--build") &&
  SOURCES.some((source) => newest(join(root, source)) > built)
) {
  run(process.execPath, ["scripts/run.mjs", "scripts/build/main.mjs"]);
}
