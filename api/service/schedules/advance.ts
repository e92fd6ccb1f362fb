import { isPassingFault } from "../../store/durable.ts";
import type { Leftover, StoredSchedule } from "../../store/schedule-file.ts";
import { getScheduleStore } from "../../store/schedule-store.ts";
import { getSessionRecord } from "../../workspace/worktrees/record.ts";
import type { Api } from "../api.ts";
import { removeSession } from "../remove-session.ts";
import { getOpenRun } from "./rules.ts";
import { settle } from "./settle.ts";
import { startRun } from "./start-run.ts";
import { removeUnchangedWorktrees } from "./unchanged-worktrees.ts";

/** Whether a schedule has a turn to start, or something to remove. */
export function hasWork(schedule: StoredSchedule): boolean {
  return getOpenRun(schedule)?.status === "starting" || schedule.leftovers.length > 0;
}

/**
 * Works until the schedule has nothing left but to wait. Returns false, having done nothing, if
 * another caller is at it. Throws a fault that may pass.
 */
export async function advance(api: Api, id: string): Promise<boolean> {
  const schedules = getScheduleStore(api.store);
  const unlock = schedules.tryRunLock(id);
  if (!unlock) return !schedules.has(id);

  try {
    for (;;) {
      const schedule = await schedules.update(id, (current) => void settle(api.store, current));
      if (!schedule || !hasWork(schedule)) return true;

      const run = getOpenRun(schedule);
      if (run?.status === "starting") await startRun(api, schedule, run);
      else await removeLeftovers(api, schedule);
    }
  } finally {
    unlock();
  }
}

/** Removes what a schedule's runs have left, and strikes each off its list. */
export async function removeLeftovers(api: Api, { id, leftovers }: StoredSchedule): Promise<void> {
  for (const leftover of leftovers) {
    await removeLeftover(api, leftover).catch((error: unknown) => {
      if (isPassingFault(error)) throw error;

      // Such as a session that someone has taken over. Trying again would not help.
      api.log.warn({ schedule: id, ...leftover, err: error }, "cannot tidy up after a run");
    });

    await getScheduleStore(api.store).update(id, (schedule) => {
      schedule.leftovers = schedule.leftovers.filter(
        ({ kind, session_id }) => kind !== leftover.kind || session_id !== leftover.session_id,
      );
      return [];
    });
  }
}

async function removeLeftover(api: Api, { kind, session_id: id }: Leftover): Promise<void> {
  if (!api.store.has(id)) return;
  if (kind === "worktree") return removeUnchangedWorktrees(api, id);

  const { setup, turns } = api.store.view(id).state;
  if (!setup.schedule?.condition && turns.length > 0) return;

  // What a condition wrote in a worktree of its own is nobody's work.
  await removeSession(api, id, { discardWork: getSessionRecord(setup)?.sessionId === id });
}
