import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../contract/refusal.ts";
import { checkAtRest } from "../session/busy.ts";
import { OwnerLock } from "../store/owner.ts";
import type { Hub } from "../worker/gateway.ts";
import { endLeftovers } from "../workspace/processes/running-commands.ts";

const TRIES = 100;

/**
 * Deletes a session that is not busy. A damaged one can be deleted too. With `ifUnused`, one to which
 * anything has happened since it was created is left alone.
 */
export async function removeSession(
  hub: Hub,
  id: string,
  { ifUnused = false } = {},
): Promise<void> {
  const { store } = hub;
  for (let attempt = 0; attempt < TRIES; attempt++) {
    await hub.order(id, { type: "release" });
    const lock = OwnerLock.take(store.dirOf(store.resolve(id)));
    if (!lock) {
      await sleep(20);
      continue;
    }
    try {
      if (ifUnused && store.view(id).state.cursor > 1) return;
      checkIdleOrUnreadable(hub, id);
      await endLeftovers(store.dirOf(id));
      return await store.remove(id);
    } finally {
      lock.drop();
    }
  }
  throw new Refusal("busy", "The session keeps being woken. Stop it, then delete it.");
}

function checkIdleOrUnreadable({ store }: Hub, id: string): void {
  try {
    checkAtRest(store.view(id).state);
  } catch (error) {
    if (!(error instanceof Refusal && ["damaged", "not_found"].includes(error.code))) throw error;
  }
}
