// The variables that a sandbox's commands get. Only those that are known to be harmless pass.
import { delimiter, isAbsolute } from "node:path";
import type { Env } from "../../base/env.ts";
import { nameGlob } from "../../base/name-glob.ts";
import { NON_INTERACTIVE_ENV } from "../processes/non-interactive.ts";

import { findRepository } from "../repository.ts";
import { toRealPath } from "./create-policy.ts";
import type { SandboxPolicy } from "./policy.ts";

const PASSED_VARIABLES = [
  ...["LANG", "LANGUAGE", "LC_*", "TZ", "USER", "LOGNAME", "SHELL", "CI", "NO_COLOR"],
  ...["GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}", "SAMAGOTCHI_PARENT_SESSION"],
  // Where toolchains are, and which version to use.
  ...["{PY,RB,NOD,GO}ENV_{ROOT,VERSION}", "{ASDF,MISE}_DATA_DIR", "ASDF_DIR", "VOLTA_HOME"],
  ...["RUSTUP_{HOME,TOOLCHAIN}", "GOROOT", "GOTOOLCHAIN", "JAVA_HOME", "VIRTUAL_ENV"],
  // Which certificates to trust.
  ...["SSL_CERT_{FILE,DIR}", "{CURL,REQUESTS}_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"],
  ...["PIP_CERT", "GIT_SSL_CAINFO"],
];

/** `passed` has the names or globs that the config adds. */
export function getSandboxEnv(policy: SandboxPolicy, env: Env, passed: readonly string[]): Env {
  const patterns = [...PASSED_VARIABLES, ...passed].map(nameGlob);
  const kept = Object.entries(env).filter(([name]) => patterns.some((each) => each.test(name)));

  return {
    // Go takes any `.git` for a repository, even the placeholder, and fails when git disagrees.
    ...(findRepository(policy.dir) ? {} : { GOFLAGS: "-buildvcs=false" }),
    ...Object.fromEntries(kept),
    ...NON_INTERACTIVE_ENV,
    HOME: policy.home,
    PATH: (env.PATH ?? "/usr/bin:/bin")
      .split(delimiter)
      .map((folder) => locateInSandbox(folder, policy))
      .join(delimiter),
    TMPDIR: "/tmp",
  };
}

/** A toolchain is mounted at its real path, so a link that leads to it may be out of sight. */
function locateInSandbox(folder: string, policy: SandboxPolicy): string {
  if (!isAbsolute(folder) || policy.mayRead(folder)) return folder;
  return toRealPath(folder);
}
