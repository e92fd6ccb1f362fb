// What a store holds besides its sessions' logs: who may read it, and what killed processes left in it.

import { chmodSync, lstatSync, readdirSync, rmSync, statSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { errnoOf } from "../../contract/refusal.ts";
import { blobFolder } from "../blobs.ts";
import { readIfPresent } from "../durable.ts";
import type { Store } from "../store.ts";
import { type Finding, settle } from "./finding.ts";

/** Anything younger may be in use. */
const ABANDONED_MS = 10 * 60_000;
const PRIVATE = [".", "sessions", "run", "logs", "token", "tokens.json"];

export function checkPermissions(stateDir: string, repair: boolean): Finding[] {
  return PRIVATE.map((name) => join(stateDir, name)).flatMap((path) => {
    const stat = statSync(path, { throwIfNoEntry: false });
    const wanted = stat?.isDirectory() ? 0o700 : 0o600;
    if (!stat) return [];
    if (stat.uid !== process.getuid?.()) {
      const detail = `${path} belongs to user ${stat.uid}. Run chi as that user, or change its owner.`;
      return [{ code: "permissions", path, detail, status: "manual" }];
    }
    if ((stat.mode & 0o077) === 0 && (stat.mode & wanted) === wanted) return [];
    const detail = `${path} has mode ${(stat.mode & 0o777).toString(8)}, and should have ${wanted.toString(8)}.`;
    return [
      settle({ code: "permissions", path, detail }, repair, () => void chmodSync(path, wanted)),
    ];
  });
}

function oldFiles(folder: string, name: RegExp): string[] {
  let names: string[] = [];
  try {
    names = readdirSync(folder);
  } catch (error) {
    // A session's folder that cannot be read is reported with the session.
    if (!["ENOENT", "ENOTDIR", "EACCES"].includes(errnoOf(error) ?? "")) throw error;
  }
  const isOld = (path: string): boolean =>
    Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > ABANDONED_MS;
  return names.flatMap((each) => (name.test(each) ? [join(folder, each)] : [])).filter(isOld);
}

function nobodyListens(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve(false);
    });
    socket.on("error", (error) =>
      resolve(errnoOf(error) === "ECONNREFUSED" || errnoOf(error) === "ENOENT"),
    );
  });
}

export async function checkLeftovers(store: Store, repair: boolean): Promise<Finding[]> {
  const folders = store.ids().flatMap((id) => [store.dirOf(id), blobFolder(store.dirOf(id))]);
  const paths = [
    ...oldFiles(join(store.stateDir, "tmp"), /./),
    ...[store.stateDir, ...folders].flatMap((folder) => oldFiles(folder, /\.tmp$/)),
  ];
  for (const path of oldFiles(join(store.stateDir, "run"), /\.(sock|current)$/)) {
    const socket = path.endsWith(".sock") ? path : readIfPresent(path);
    if (!socket || (await nobodyListens(socket))) paths.push(path);
  }
  return paths.map((path) => {
    const problem = {
      code: "leftover",
      path,
      detail: `${path} was left by a process that was killed.`,
    } as const;
    return settle(problem, repair, () => void rmSync(path, { recursive: true, force: true }));
  });
}
