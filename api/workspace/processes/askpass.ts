// The user's password programs. One that prints a token must work, as in CI, and one that asks a
// person must not hold a command up. Each is therefore called through a script of chi's.
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Env } from "../../base/env.ts";

const TIME_LIMIT_SECONDS = 10;

/** For each variable, the shell word that gives the user's own program. */
const PROGRAMS = {
  // With no variable of its own, git turns to its config and then to ssh's program.
  GIT_ASKPASS: `"\${CHI_GIT_ASKPASS-$(git config core.askPass || printf %s "$CHI_SSH_ASKPASS")}"`,
  SSH_ASKPASS: '"$CHI_SSH_ASKPASS"',
  SUDO_ASKPASS: '"$CHI_SUDO_ASKPASS"',
};
type Variable = keyof typeof PROGRAMS;

/** Returns the variables that a command needs beside `env`, and writes the scripts they name. */
export function wrapAskpassPrograms(env: Env, sessionDir: string): Env {
  return {
    ...wrap("GIT_ASKPASS", env, sessionDir),
    ...(env.SSH_ASKPASS ? wrap("SSH_ASKPASS", env, sessionDir) : { SSH_ASKPASS_REQUIRE: "never" }),
    ...(env.SUDO_ASKPASS ? wrap("SUDO_ASKPASS", env, sessionDir) : { SUDO_ASKPASS: "/bin/false" }),
  };
}

function wrap(variable: Variable, env: Env, sessionDir: string): Env {
  const script = join(sessionDir, "askpass", `chi-${variable}`);
  if (!existsSync(script)) writeScript(script, PROGRAMS[variable]);

  // When a command of chi's has started this chi, the user's program has been set aside already.
  const program = env[variable];
  const isWrapped = program !== undefined && basename(program) === basename(script);

  return isWrapped ? { [variable]: script } : { [variable]: script, [`CHI_${variable}`]: program };
}

/**
 * A command has no terminal, and the script takes the display away. The time limit is for programs
 * that reach a person in another way, as those of editors do.
 */
function writeScript(path: string, program: string): void {
  const text = `#!/bin/sh
program=${program}
[ -n "$program" ] || exit 1
unset DISPLAY
export WAYLAND_DISPLAY=
command -v timeout >/dev/null || exec "$program" "$@" </dev/null
exec timeout -k 1 ${TIME_LIMIT_SECONDS} "$program" "$@" </dev/null
`;

  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.new`, text, { mode: 0o700 });
  renameSync(`${path}.new`, path);
}
