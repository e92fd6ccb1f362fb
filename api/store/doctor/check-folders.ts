// Checks of the state folder as a whole: who may read it, and what killed processes left in it.

import { chmodSync, lstatSync, readdirSync, rmSync, statSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { hasErrorCode } from "../../base/errors.ts";
import { blobFolder } from "../blobs.ts";
import { readIfPresent } from "../durable.ts";
import type { Store } from "../store.ts";
import { type Finding, type Problem, reportOrRepair } from "./finding.ts";

/** Anything younger may be in use. */
const ABANDONED_MS = 10 * 60_000;
const PRIVATE_PATHS = [
  ".",
  "sessions",
  "run",
  "logs",
  "token",
  "tokens.json",
  "tokens-confined.json",
  "tokens-mcp.json",
];

export function checkPermissions(stateDir: string, repair: boolean): Finding[] {
  return PRIVATE_PATHS.flatMap((name) => checkPrivate(join(stateDir, name), repair) ?? []);
}

function checkPrivate(path: string, repair: boolean): Finding | undefined {
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat) return undefined;

  if (stat.uid !== process.getuid?.()) {
    const advice = "Run chi as that user, or change its owner.";
    const detail = `${path} belongs to user ${stat.uid}. ${advice}`;
    return { code: "permissions", path, detail, status: "manual" };
  }

  const wanted = stat.isDirectory() ? 0o700 : 0o600;
  const mode = stat.mode & 0o777;
  const isOpenToOthers = (mode & 0o077) !== 0;
  const isUsableByOwner = (mode & wanted) === wanted;
  if (isUsableByOwner && !isOpenToOthers) return undefined;

  const detail = `${path} has mode ${mode.toString(8)}, and should have ${wanted.toString(8)}.`;
  const problem: Problem = { code: "permissions", path, detail };
  return reportOrRepair(problem, repair, () => chmodSync(path, wanted));
}

export async function checkLeftovers(store: Store, repair: boolean): Promise<Finding[]> {
  const paths = [...findTempFiles(store), ...(await findDeadSockets(store.stateDir))];

  return paths.map((path) => {
    const detail = `${path} was left by a process that was killed.`;
    const problem: Problem = { code: "leftover", path, detail };
    return reportOrRepair(problem, repair, () => rmSync(path, { recursive: true, force: true }));
  });
}

function findTempFiles(store: Store): string[] {
  const sessionFolders = store
    .ids()
    .flatMap((id) => [store.sessionDir(id), blobFolder(store.sessionDir(id))]);

  return [
    ...findOldFiles(join(store.stateDir, "tmp"), /./),
    ...[store.stateDir, ...sessionFolders].flatMap((folder) => findOldFiles(folder, /\.tmp$/)),
  ];
}

/** Sockets on which nobody listens, and the `.current` files that point to such a socket. */
async function findDeadSockets(stateDir: string): Promise<string[]> {
  const dead: string[] = [];
  for (const path of findOldFiles(join(stateDir, "run"), /\.(sock|current)$/)) {
    const socket = path.endsWith(".sock") ? path : readIfPresent(path);
    if (!socket || (await isDeadSocket(socket))) dead.push(path);
  }
  return dead;
}

function isDeadSocket(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve(false);
    });
    socket.on("error", (error) => resolve(hasErrorCode(error, "ECONNREFUSED", "ENOENT")));
  });
}

function findOldFiles(folder: string, pattern: RegExp): string[] {
  return listFolder(folder)
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name))
    .filter(isAbandoned);
}

function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    // A session's folder that cannot be read is reported with the session.
    if (hasErrorCode(error, "ENOENT", "ENOTDIR", "EACCES")) return [];
    throw error;
  }
}

function isAbandoned(path: string): boolean {
  const stat = lstatSync(path, { throwIfNoEntry: false });
  return stat !== undefined && Date.now() - stat.mtimeMs > ABANDONED_MS;
}
