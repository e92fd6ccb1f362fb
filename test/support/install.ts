import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Home } from "./chi.ts";

/** Puts a copy of the build in the home, in place of any that is there, and has the home run it. */
export function install(home: Home, version: string): string {
  const root = join(home.root, "install");
  rmSync(root, { recursive: true, force: true });
  cpSync("dist", join(root, "dist"), { recursive: true });
  symlinkSync(resolve("node_modules"), join(root, "node_modules"));
  writeFileSync(
    join(root, "package.json"),
    JSON.stringify({ ...JSON.parse(readFileSync("package.json", "utf8")), version }),
  );
  home.bin = join(root, "dist/chi.cjs");
  return root;
}
