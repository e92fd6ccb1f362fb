// Whether a session can have a sandbox: on this machine, and in its folder.

import { installRoot } from "../../../runtime/launcher.ts";
import type { Env } from "../../base/env.ts";
import { findNode } from "../../base/find-node.ts";
import { pathsFor } from "../../config/paths.ts";
import { Refusal } from "../../contract/refusal.ts";
import { isWithin } from "../folder.ts";
import { Bubblewrap } from "./bubblewrap.ts";
import { listChiFolders, toRealPath } from "./create-policy.ts";

/** Throws the refusal `bad_dir` or `sandbox_unavailable`, with the cure. It starts a process. */
export async function checkSandbox(
  dir: string,
  env: Env,
  writable: readonly string[] = [],
): Promise<void> {
  checkSandboxFolder(dir, env);
  await new Bubblewrap(env, [dir, ...writable]).probe();
}

/** Refuses a folder in which a sandbox could read secrets, or change what chi runs outside it. */
export function checkSandboxFolder(dir: string, env: Env): void {
  const { home, config, state } = pathsFor(env);
  const guarded = {
    "the home folder": home,
    "chi's config": config,
    "chi's state": state,
    "chi's install": installRoot,
    "the Node that runs chi": findNode(),
    "the machine's temporary folder": "/tmp",
  };

  for (const [what, path] of Object.entries(guarded)) {
    if (isWithin(path, dir) || isWithin(toRealPath(path), dir)) refuse(dir, `holds ${what}`);
  }

  if (listChiFolders(env).some((folder) => isWithin(dir, folder))) {
    refuse(dir, "is inside chi's config or state");
  }
  if (dir.split("/").includes(".git")) refuse(dir, "is inside a .git folder");
  if (["/proc", "/sys", "/dev"].some((top) => isWithin(dir, top))) refuse(dir, "is the kernel's");
}

function refuse(dir: string, why: string): never {
  const advice = "Start the session in a project's own folder.";
  throw new Refusal("bad_dir", `${dir} cannot be sandboxed, because it ${why}. ${advice}`);
}
