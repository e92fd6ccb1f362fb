import type { Env } from "../base/env.ts";
import { pathsFor } from "../config/paths.ts";
import { Pool } from "./pool.ts";

/**
 * Finds or starts the shared worker, so that it boots while a local command loads the rest of its code.
 * Resolves as soon as that is under way; `ready` resolves when it is over. A failure is not reported here:
 * the order that needs the worker tries again, and says why it cannot have one.
 */
export function headStart(env: Env): Promise<{ ready: Promise<void> }> {
  return new Promise((underWay) => {
    const pool = new Pool(env, pathsFor(env).state, {
      message() {},
      closed() {},
      spawning: () => underWay({ ready }),
    });
    const finish = (): void => {
      pool.close();
      underWay({ ready });
    };
    const ready: Promise<void> = pool.shared().then(finish, finish);
  });
}
