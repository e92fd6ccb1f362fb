// Deleting a session leaves its snapshots in a store that others share. These give the space back.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../base/env.ts";
import type { Finding } from "../store/doctor/finding.ts";

const LOCK_TIMEOUT_MS = 5000;

async function loadCollector(stateDir: string) {
  const hasStores = existsSync(join(stateDir, "snapshots"));
  return hasStores ? import("../workspace/snapshots/collect.ts") : undefined;
}

/** Removes what only deleted sessions needed. A store that stays in use waits for the next time. */
export async function releaseSnapshots(stateDir: string, env: Env): Promise<void> {
  const collector = await loadCollector(stateDir);
  await collector?.collectStaleStores({ stateDir, env, waitMs: LOCK_TIMEOUT_MS });
}

/** For `chi doctor`: the stores that a kill or an older version left uncollected. */
export async function checkSnapshots(
  stateDir: string,
  env: Env,
  repair: boolean,
): Promise<Finding[]> {
  const collector = await loadCollector(stateDir);
  if (!collector) return [];

  const stale = collector.findStaleStores(stateDir);
  if (repair) await releaseSnapshots(stateDir, env);

  const remaining = collector.findStaleStores(stateDir);
  return stale.map((path) => ({
    code: "leftover",
    path,
    detail: "It holds snapshots of sessions that have been deleted.",
    status: remaining.includes(path) ? "repairable" : "repaired",
  }));
}
