// Finds the programs that a sandbox needs from outside the system's folders.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Env } from "../../base/env.ts";
import { isWithin } from "../folder.ts";

/** Version managers whose shims need the whole folder, with the variable that moves it. */
const VERSION_MANAGERS = {
  PYENV_ROOT: ".pyenv",
  RBENV_ROOT: ".rbenv",
  NODENV_ROOT: ".nodenv",
  GOENV_ROOT: ".goenv",
  ASDF_DATA_DIR: ".asdf",
  VOLTA_HOME: ".volta",
  MISE_DATA_DIR: ".local/share/mise",
};

/** What programs in a `bin` folder need from beside it. Credentials are in `etc` or at the top. */
const PREFIX_PARTS = ["lib", "lib64", "libexec", "include", "share", "conf", "ssl", "pyvenv.cfg"];

/** What programs in ~/.local/bin need. The rest of ~/.local/share is the user's data. */
const LOCAL_PARTS = ["lib", "pipx/venvs", "share/pipx/venvs", "share/uv/python", "share/uv/tools"];

/** The paths that the programs in a folder of the PATH need. Some of them may not exist. */
export function findToolchain(folder: string, home: string, env: Env): string[] {
  for (const [variable, usual] of Object.entries(VERSION_MANAGERS)) {
    const root = env[variable] || join(home, usual);
    if (isWithin(folder, root)) return [root, join(home, ".tool-versions")];
  }

  if (existsSync(join(folder, "rustup"))) return [folder, env.RUSTUP_HOME || join(home, ".rustup")];

  const prefix = dirname(folder);
  if (basename(folder) !== "bin" || isWithin(home, prefix)) return [folder];

  const isGoRoot = existsSync(join(prefix, "pkg/tool"));
  if (isGoRoot) return [prefix];

  const parts = prefix === join(home, ".local") ? LOCAL_PARTS : PREFIX_PARTS;
  return [folder, ...parts.map((part) => join(prefix, part))];
}
