import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { onTestFinished } from "vitest";
import { ConfigSource } from "../../api/config/source.ts";

/** A folder that is removed when the test ends. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "chi-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function sourceWith(content, env = {}) {
  const source = new ConfigSource({ HOME: tempFolder(), ...env });
  mkdirSync(dirname(source.file), { recursive: true });
  if (content !== undefined) writeFileSync(source.file, content);
  return source;
}

/** Builds code that imports from the project's root into a script for another process to run. */
export function script(contents) {
  const outfile = join(tempFolder(), "script.cjs");
  const alias = {
    "fs-native-extensions": join(process.cwd(), "node_modules/fs-native-extensions"),
  };
  const stdin = { contents, resolveDir: process.cwd() };
  buildSync({
    stdin,
    outfile,
    bundle: true,
    platform: "node",
    alias,
    external: Object.values(alias),
  });
  return outfile;
}
