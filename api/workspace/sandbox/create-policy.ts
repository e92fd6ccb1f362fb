import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { findNode } from "../../base/find-node.ts";
import { pathsFor } from "../../config/paths.ts";
import type { Config } from "../../config/schema.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import { listSecretFiles } from "../../store/secret-locations.ts";
import { isWithin } from "../folder.ts";
import { listPathFolders } from "../processes/shell.ts";
import { AllowedHosts } from "./allowed-hosts.ts";
import { getGitMounts } from "./git-mounts.ts";
import { ownsRepository } from "./own-repository.ts";
import { type Access, type Mount, SandboxPolicy } from "./policy.ts";
import { listHomeSkillFolders, passesThrough } from "./skill-folders.ts";
import { listSystemSecrets, SYSTEM_FOLDERS } from "./system-files.ts";
import { findToolchain } from "./toolchains.ts";

/** The folders of a session's own that its model is told to read. */
export const SESSION_FOLDERS = ["blobs", "tasks", "attachments"];

export interface PolicyInputs {
  /** The session's folder and setup. A session's state has both. */
  state: { dir: string; setup: SessionSetup };
  /** chi's own folder for the session. */
  sessionDir: string;
  config: Pick<Config, "sandbox">;
  env: Env;
}

/** Whether a session has a sandbox. A mode that only a newer chi knows counts as one. */
export function isSandboxed({ sandbox = "off" }: Pick<SessionSetup, "sandbox">): boolean {
  return sandbox !== "off";
}

/** A session's policy, or undefined when its sandbox is off. It changes nothing on the disk. */
export function createPolicy(inputs: PolicyInputs): SandboxPolicy | undefined {
  const { state, config, env } = inputs;
  const { dir, setup } = state;
  if (!isSandboxed(setup)) return undefined;

  const mode = setup.sandbox === "workspace" ? "workspace" : "read_only";
  const sessionDir = toRealPath(inputs.sessionDir);
  const home = toRealPath(pathsFor(env).home);
  const privateFolders = {
    home: join(sessionDir, "sandbox/home"),
    tmp: join(sessionDir, "sandbox/tmp"),
  };

  const expand = (paths: string[]): string[] => paths.map((path) => expandPath(path, home, dir));
  const chiFolders = listChiFolders(env);
  // It holds every session's worktree.
  const dataFolder = toRealPath(pathsFor(env).data);
  const secretFiles = listSecretFiles(pathsFor(env).state).filter(
    (file) => !chiFolders.some((folder) => isWithin(toRealPath(file), folder)),
  );
  const hidden = [...listSystemSecrets(), ...secretFiles, ...expand(config.sandbox.hidden)].map(
    toRealPath,
  );

  // A confined token's session gets none of the user's folders beyond the token's own.
  const tokenDirs = setup.token_limits?.dirs;
  const writable = tokenDirs ? [] : expand(config.sandbox.writable);
  const isTokenBound = tokenDirs && !setup.worktree && !ownsRepository(tokenDirs, dir);
  const gitMounts = getGitMounts({ dir, home, sessionDir, setup }).filter(
    ({ path }) => !isTokenBound || isWithin(path, dir),
  );

  // The sandbox can put a link in a folder that it writes to, so none there is followed.
  const findGranted = (paths: string[]): string[] =>
    paths
      .filter((path) => existsSync(path) && !hasLinkUnder(path, [dir, ...writable]))
      .map(toRealPath)
      .filter((path) => ![...chiFolders, ...hidden].some((folder) => isWithin(path, folder)));

  // chi's own Node runs in the sandbox for a moment, to open the proxy's port.
  const programFolders = findGranted([...listPathFolders(env), dirname(findNode())]);
  const toolchains = findGranted(
    programFolders.flatMap((folder) => findToolchain(folder, home, env)),
  ).filter((path) => {
    const isCovered = [...SYSTEM_FOLDERS, dir, ...writable].some((top) => isWithin(path, top));
    return !isCovered && !isWithin(home, path) && path !== "/tmp";
  });

  const isChangeable = (path: string): boolean =>
    [dir, ...writable.map(toRealPath)].some((folder) => isWithin(path, folder));
  const skillFolders = findGranted(
    tokenDirs ? [] : listHomeSkillFolders(home).filter((it) => !passesThrough(it, isChangeable)),
  ).filter((path) => !isWithin(home, path) && path !== "/tmp");

  const mayBeMadeWritable = (path: string): boolean =>
    !path.split("/").includes(".git") && (mode === "workspace" || !isWithin(path, dir));

  const mounts: Mount[] = [
    ...grant("read", findGranted(SYSTEM_FOLDERS)),
    { path: "/tmp", access: "write", source: privateFolders.tmp },
    { path: home, access: "write", source: privateFolders.home },
    ...grant("read", toolchains),
    ...grant("read", skillFolders),
    { path: dir, access: mode === "workspace" ? "write" : "read" },
    ...grant("read", findGranted(expand(config.sandbox.readable))),
    ...gitMounts,
    ...grant("write", findGranted(writable).filter(mayBeMadeWritable)),
    ...grant("none", [...chiFolders, dataFolder, ...hidden]),
    ...SESSION_FOLDERS.map((name): Mount => ({ path: join(sessionDir, name), access: "read" })),
    { path: privateFolders.tmp, access: "write" },
  ];

  const hosts = new AllowedHosts(setup.sandbox_hosts ?? []);
  return new SandboxPolicy({ mode, dir, home, privateFolders, mounts, hosts });
}

/** The real paths of the folders that hold chi's tokens, config and sessions. */
export function listChiFolders(env: Env): string[] {
  const { config, state, gemState } = pathsFor(env);
  return [config, state, gemState].map(toRealPath);
}

function grant(access: Access, paths: string[]): Mount[] {
  return paths.map((path) => ({ path, access }));
}

/** A path from the config: `~` is the home folder, and a relative one starts at the session's. */
function expandPath(path: string, home: string, dir: string): string {
  return resolve(
    dir,
    path.replace(/^~(?=\/|$)/, () => home),
  );
}

/** Whether the way to `path` passes a link that lies inside one of `folders`. */
function hasLinkUnder(path: string, folders: string[]): boolean {
  return folders.some((folder) => {
    if (!isWithin(path, folder)) return false;
    return toRealPath(path) !== resolve(toRealPath(folder), `./${path.slice(folder.length)}`);
  });
}

/** Resolves the links in as much of an absolute path as exists. */
export function toRealPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return join(toRealPath(dirname(path)), basename(path));
}
