// Finds bubblewrap, makes its command line, and tells whether it works on this machine.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync } from "node:fs";
import { isOutOfDescriptors } from "../../base/descriptors.ts";
import type { Env } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import { Refusal } from "../../contract/refusal.ts";
import { isWithin } from "../folder.ts";
import { findProgram, listPathFolders } from "../processes/shell.ts";
import { toRealPath } from "./create-policy.ts";
import { SYSTEM_FOLDERS } from "./system-files.ts";

const PROBE_TIMEOUT_MS = 30_000;
/** A probe is only there to refuse early. A sandbox that fails after one still runs nothing. */
const PROBE_REUSE_MS = 10_000;
const OR_GO_WITHOUT = "chi never runs a sandboxed session without its sandbox.";

const ISOLATION_ARGS = [
  // Unlike --unshare-all, these fail when the kernel says no.
  ...["--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"],
  "--unshare-cgroup-try",
  // Root would otherwise keep the right to unmount what hides a folder.
  ...["--cap-drop", "ALL"],
  // With no terminal, nothing can be typed into the user's.
  "--new-session",
  // The kernel ends every process of the sandbox when its first one ends.
  ...["--as-pid-1", "--die-with-parent"],
];

/** Root owns the kernel's settings under /proc/sys, and needs no capability to write them. */
const KERNEL_MOUNT_ARGS = ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"];

let lastProbe: { key: string; at: number; result: Promise<void> } | undefined;

/** The programs that a sandbox is made with. */
export class Bubblewrap {
  readonly bash: string;
  readonly setsid: string;
  readonly mkfifo: string;
  private readonly launcher: string[];

  /**
   * Throws the refusal `sandbox_unavailable` if one is missing. Some of them run outside the
   * sandbox, so none is taken from a folder in `untrusted`, where a sandbox could have put it.
   */
  constructor(env: Env, untrusted: readonly string[]) {
    if (process.platform !== "linux") {
      throw unavailable("The sandbox needs Linux. Use a server on a Linux machine (--remote).");
    }

    const onPath = listTrustedFolders(env, untrusted);
    const find = (name: string, from: string, folders = ["/usr/bin", "/bin", ...onPath]) => {
      const program = findProgram(name, folders);
      if (program) return program;
      throw unavailable(
        `The sandbox needs ${name}, which is not on the PATH. Install the package ${from}, ` +
          `as with \`sudo apt install ${from}\`.`,
      );
    };

    this.launcher = [find("bwrap", "bubblewrap", onPath)];
    this.bash = find("bash", "bash");
    this.setsid = find("setsid", "util-linux");
    this.mkfifo = find("mkfifo", "coreutils");

    // Root owns /dev/null and its like, and could change their modes for the whole machine.
    // Bubblewrap cannot mount a device read-only, so it is started where /dev already is.
    if (process.getuid?.() === 0) {
      const script = '"$0" -n -o remount,bind,ro /dev && exec "$@"';
      const unshare = [find("unshare", "util-linux"), "--map-root-user", "--mount"];
      this.launcher.unshift(...unshare, "/bin/sh", "-c", script, find("mount", "mount"));
    }
  }

  /** The program and arguments that run `argv` with these mounts and nothing else in sight. */
  getCommandLine(mountArgs: string[], argv: string[]): { program: string; args: string[] } {
    const [program = "", ...launcherArgs] = this.launcher;
    const args = [...ISOLATION_ARGS, ...mountArgs, ...KERNEL_MOUNT_ARGS, "--remount-ro", "/"];
    return { program, args: [...launcherArgs, ...args, "--chdir", "/", "--", ...argv] };
  }

  /** Starts an empty sandbox, and throws the refusal `sandbox_unavailable` if that fails. */
  async probe(): Promise<void> {
    const key = this.launcher.join(" ");
    const isRecent = lastProbe?.key === key && performance.now() - lastProbe.at < PROBE_REUSE_MS;
    if (!lastProbe || !isRecent) {
      lastProbe = { key, at: performance.now(), result: this.startEmptySandbox() };
    }

    await lastProbe.result.catch((error: unknown) => {
      lastProbe = undefined;
      throw error;
    });
  }

  private async startEmptySandbox(): Promise<void> {
    const system = SYSTEM_FOLDERS.filter(existsSync).flatMap((path) => ["--ro-bind", path, path]);
    const newestOption = ["--ro-bind-fd", "3", "/.chi"];
    const argv = [this.bash, "--norc", "-c", ":"];
    const { program, args } = this.getCommandLine([...system, ...newestOption], argv);

    const folder = openSync("/etc", "r");
    const child = spawn(program, args, {
      cwd: "/",
      env: {},
      stdio: ["ignore", "ignore", "pipe", folder],
      timeout: PROBE_TIMEOUT_MS,
    });
    closeSync(folder);

    let stderr = "";
    child.stderr?.on("data", (chunk) => {
      stderr += chunk;
    });
    await once(child, "close").catch((error: unknown) => {
      throw isOutOfDescriptors(error) ? error : explainStartFailure(messageOf(error));
    });

    if (child.exitCode !== 0) throw explainStartFailure(stderr);
  }
}

/** The folders on the PATH, with the system's first. */
function listTrustedFolders(env: Env, untrusted: readonly string[]): string[] {
  const isIn = (path: string, folders: readonly string[]): boolean =>
    folders.some((folder) => isWithin(path, folder));

  const folders = listPathFolders(env)
    .filter((folder) => !isIn(folder, untrusted))
    .map(toRealPath)
    .filter((folder) => !isIn(folder, untrusted));
  return [...folders.filter((folder) => isIn(folder, SYSTEM_FOLDERS)), ...folders];
}

/** The refusal for a sandbox that did not start, with the cure for what it printed. */
export function explainStartFailure(stderr: string): Refusal {
  const cause = stderr.trim().split("\n").at(-1)?.slice(0, 300) || "it printed nothing";
  return unavailable(`The sandbox could not start (${cause}). ${findCure(stderr)}`);
}

function findCure(stderr: string): string {
  if (/unknown option/i.test(stderr))
    return "Update bubblewrap: chi needs its --bind-fd, from 0.10.";

  if (!/namespace|unshare|[ug]id[_ ]map|loopback|mount proc|propagation|slave/i.test(stderr)) {
    return "Check that path, and the paths under `sandbox` in the config.";
  }

  return (
    "This system must allow user namespaces. On Ubuntu 24.04, run " +
    "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; elsewhere, " +
    "`sudo sysctl user.max_user_namespaces=15000`. Start a Docker container with " +
    "`--security-opt` for each of seccomp, apparmor and systempaths set to unconfined."
  );
}

export function unavailable(detail: string): Refusal {
  return new Refusal("sandbox_unavailable", `${detail} ${OR_GO_WITHOUT}`);
}
