import type { Env } from "../base/env.ts";
import { pathsFor } from "../config/paths.ts";
import { Pool } from "./pool.ts";

/**
 * Finds or starts the shared worker, so that it boots while a local command loads the rest of its
 * code. Resolves as soon as that is under way, and `ready` resolves when it is over.
 * A failure is not reported here: the order that needs the worker tries again, and says why not.
 */
export function headStart(env: Env): Promise<{ ready: Promise<void> }> {
  return new Promise((resolve) => {
    const pool = new Pool(env, pathsFor(env).state, {
      message() {},
      closed() {},
      spawning: () => resolve({ ready }),
    });
    const ready: Promise<void> = pool.getShared().then(finish, finish);

    function finish(): void {
      pool.close();
      resolve({ ready });
    }
  });
}
