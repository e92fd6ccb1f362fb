import type { Env } from "../../base/env.ts";
import type { ConfigSource } from "../../config/source.ts";
import type { Snapshot } from "../../workspace/snapshots/snapshot.ts";

export const loadSnapshots = () => import("../../workspace/snapshots/snapshots.ts");

export interface Place {
  dir: string;
  sessionDir: string;
  env: Env;
  config: ConfigSource;
}

/** Without chi's own state, which lies inside the work tree for someone whose home is a repository. */
export async function takeSnapshot({
  dir,
  sessionDir,
  env,
  config,
}: Place): Promise<Snapshot | undefined> {
  return (await loadSnapshots()).take(dir, sessionDir, env, [config.paths.state]);
}
