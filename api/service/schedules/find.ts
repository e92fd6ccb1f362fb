// Which schedules a caller may know of, and how they are shown.
import { isObject } from "../../base/json.ts";
import { Refusal } from "../../contract/refusal.ts";
import {
  type Schedule,
  ScheduleRun,
  type ScheduleSessionRequest,
} from "../../contract/schedules.ts";
import type { Sender } from "../../contract/sender.ts";
import type { StoredRun, StoredSchedule } from "../../store/schedule-file.ts";
import { getScheduleStore } from "../../store/schedule-store.ts";
import type { Store } from "../../store/store.ts";
import { getOpenRun } from "./rules.ts";
import { settle } from "./settle.ts";
import { listDueTimes } from "./timing.ts";

const SHOWN_TIMES = 3;

/** To a confined token, a schedule that it did not make does not exist. */
export function listVisible(store: Store, by: Sender): StoredSchedule[] {
  const schedules = getScheduleStore(store).list();
  return schedules.filter((schedule) => isVisible(by, schedule));
}

function isVisible({ confined }: Sender, { maker }: StoredSchedule): boolean {
  return confined === undefined || maker.by.confined === confined;
}

export function hasName(schedule: StoredSchedule, name: string): boolean {
  return schedule.name.toLowerCase() === name.toLowerCase();
}

/** Returns the id of the schedule that has this id or name. Throws `not_found` or `ambiguous_id`. */
export function resolveScheduleId(store: Store, by: Sender, given: string): string {
  const id = given.toLowerCase();
  // Even one that cannot be read is found by its id, so that it can be deleted.
  if (by.confined === undefined && getScheduleStore(store).has(id)) return id;

  const ids = listVisible(store, by)
    .filter((schedule) => schedule.id === id || hasName(schedule, given))
    .map((schedule) => schedule.id);

  // A confined token's names are its own, so it may have picked one that is in use.
  if (ids.length > 1) {
    const detail = `${ids.length} schedules are named ${given}. Give an id: ${ids.join(", ")}.`;
    throw new Refusal("ambiguous_id", detail, { ids });
  }
  return requireFound(ids[0], given);
}

/** Throws `not_found` for a schedule that is not there, or was deleted meanwhile. */
export function requireFound<Found>(found: Found | undefined, given: string): Found {
  if (found !== undefined) return found;

  const shown = JSON.stringify(given.slice(0, 64));
  throw new Refusal("not_found", `There is no schedule ${shown}. \`chi schedule ls\` lists them.`);
}

/** Returns a copy with what has happened since it was stored, which no server may have seen. */
export function getCurrent(store: Store, stored: StoredSchedule): StoredSchedule {
  const schedule = structuredClone(stored);
  settle(store, schedule);
  if (!getOpenRun(stored)) return schedule;

  // Without the lock, a session may have been missed because its run had just moved on.
  const latest = getScheduleStore(store).read(stored.id) ?? stored;
  const hasMovedOn = latest.last_run?.turn_id !== stored.last_run?.turn_id;
  return hasMovedOn ? getCurrent(store, latest) : schedule;
}

/** Reads a schedule as it stands now, and writes nothing. */
export function readCurrent(store: Store, id: string): StoredSchedule {
  return getCurrent(store, requireFound(getScheduleStore(store).read(id), id));
}

/** Each field is named, so that nothing that is stored is shown by mistake. */
export function presentSchedule(store: Store, schedule: StoredSchedule): Schedule {
  const { id, name, cron, at, timezone, prompt, session, session_id } = schedule;
  const { budget, until, until_rounds, disabled, failures, last_run } = schedule;

  return {
    ...{ id, name, cron, at, timezone, prompt, if: schedule.if },
    session: session && hideSecrets(session),
    ...{ session_id, budget, until, until_rounds },
    enabled: disabled === undefined,
    disabled,
    next_times: listNextTimes(schedule),
    failures,
    last_run: last_run && presentRun(store, last_run),
    token: schedule.maker.by.token,
    created_at: schedule.created_at,
    updated_at: schedule.updated_at,
  };
}

/** An open run must come from `getCurrent`, which has just read its session. */
export function presentRun(store: Store, stored: StoredRun): ScheduleRun {
  const run = ScheduleRun.parse(stored);
  const { session_id, turn_id, ended_at } = run;
  if (ended_at !== undefined || session_id === undefined || turn_id === undefined) return run;

  const isWaiting = store.cachedView(session_id)?.state.question !== undefined;
  return isWaiting ? { ...run, status: "waiting" } : run;
}

function listNextTimes(schedule: StoredSchedule): string[] {
  const next = schedule.next_due_at;
  if (next === undefined) return [];

  // Those between a missed time and now will be merged into its catch-up.
  const after = Math.max(Date.parse(next), Date.now());
  return [next, ...listDueTimes(schedule, after, SHOWN_TIMES - 1)];
}

function hideSecrets({ mcp_servers, ...session }: ScheduleSessionRequest): Schedule["session"] {
  if (!mcp_servers) return session;

  const types = Object.entries(mcp_servers).map(([name, entry]) => {
    const type = isObject(entry) && entry.command !== undefined ? "stdio" : "http";
    return [name, { type }];
  });
  return { ...session, mcp_servers: Object.fromEntries(types) };
}
