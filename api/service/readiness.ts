// Whether this machine can do new work, as opposed to merely answering requests.
import { existsSync } from "node:fs";
import { describeMissingNode } from "../base/find-node.ts";
import type { Obstacle } from "../contract/problem.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Finding } from "../store/doctor/finding.ts";
import { findOwner } from "../store/owner.ts";
import { isOutOfRoom } from "../store/reserve.ts";
import type { Store } from "../store/store.ts";
import { Pool } from "../worker/pool.ts";
import { checkServerNode } from "../worker/server-spawner.ts";
import { describeFrozenWorker } from "../worker/watchdog.ts";
import type { Api } from "./api.ts";

interface FoundObstacle {
  code: Obstacle;
  path: string;
  detail: string;
}

/** Refuses with `unavailable`, and every cause, unless this process is ready for work. */
export async function checkReadiness({ store, workers }: Api): Promise<{ status: string }> {
  const found = await findObstacles(store, workers.pool, describeMissingNode());
  if (found.length === 0) return { status: "ready" };

  const detail = found.map((obstacle) => obstacle.detail).join(" ");
  const obstacles = [...new Set(found.map(({ code }) => code))];
  throw new Refusal("unavailable", detail, { obstacles });
}

/** The same check for `chi doctor`, which asks the running server whether it still has its Node. */
export async function diagnoseReadiness(store: Store): Promise<Finding[]> {
  const pool = new Pool({}, store.stateDir, { message() {}, closed() {} });

  try {
    const found = await findObstacles(store, pool, await checkServerNode(store.stateDir));
    return found.map((obstacle) => ({ ...obstacle, status: "manual" }));
  } finally {
    pool.close();
  }
}

async function findObstacles(
  store: Store,
  pool: Pool,
  missingNode: string | undefined,
): Promise<FoundObstacle[]> {
  const { stateDir } = store;
  const found: FoundObstacle[] = [];

  if (missingNode) found.push({ code: "missing_node", path: stateDir, detail: missingNode });

  if (existsSync(stateDir) && isOutOfRoom(stateDir)) {
    const detail = `The disk that holds ${stateDir} is full. Free some space, or delete sessions.`;
    found.push({ code: "storage_full", path: stateDir, detail });
  }

  for (const worker of await pool.findFrozen()) {
    worker.pid ??= findPid(store, worker.path);

    const detail = describeFrozenWorker(worker.path, worker.pid);
    found.push({ code: "frozen_worker", path: worker.path, detail });
  }
  return found;
}

/** A worker that never said hello is still named in the locks of its sessions. */
function findPid(store: Store, socket: string): number | undefined {
  for (const id of store.ids()) {
    const owner = findOwner(store.sessionDir(id));
    if (owner?.socket === socket) return owner.pid;
  }
  return undefined;
}
