// What due times, endings and switches do to a schedule. Each function changes the schedule in
// place, inside `ScheduleStore.update`, and touches nothing else.
import { randomUUID } from "node:crypto";
import type { ScheduleDisabled } from "../../contract/schedules.ts";
import type { StoredRun, StoredSchedule } from "../../store/schedule-file.ts";
import { dueTimesAfter, listDueTimes } from "./timing.ts";

const MAX_FAILURES = 3;
/** Counting stops here, so that a clock that jumps by years costs no more than a short outage. */
const MAX_COUNTED_DUE_TIMES = 1000;
/** A run that is recorded later than this is a catch-up. */
const LATE_MS = 60_000;
/** Records that reach further ahead than this were made by a clock that was wrong. */
const WRONG_CLOCK_MS = 86_400_000;

type Cause = Pick<StoredRun, "trigger" | "due_at" | "merged_until" | "due_count" | "receipt">;
type NewRun = Cause & Pick<StoredRun, "number" | "key" | "created_at">;
export type RunEnding = Pick<StoredRun, "status" | "reason" | "detail" | "outcome" | "ended_at">;

/** Returns the run that has not ended. There is at most one. */
export function getOpenRun({ last_run }: StoredSchedule): StoredRun | undefined {
  return last_run?.ended_at === undefined ? last_run : undefined;
}

/**
 * Gives all the due times up to `now` one record, and moves the schedule past them. Returns the
 * records that will not change again.
 */
export function recordDueTimes(schedule: StoredSchedule, now: number): StoredRun[] {
  const cause = takeDueTimes(schedule, now);
  return cause ? addRun(schedule, cause, now) : [];
}

/** Disables a schedule. Returns the record of any due times that no server had got to. */
export function disableOnRequest(
  schedule: StoredSchedule,
  token: string,
  now: number,
): StoredRun[] {
  if (schedule.disabled) return [];

  const cause = takeDueTimes(schedule, now);
  const detail = `It was disabled by "${token}".`;
  const at = new Date(now).toISOString();
  disable(schedule, { reason: "requested", detail, at });

  if (!cause) return [];
  const run = createRun(schedule, cause, now);
  return [{ ...run, status: "skipped", reason: "disabled", detail, ended_at: at }];
}

function takeDueTimes(schedule: StoredSchedule, now: number): Cause | undefined {
  const due_at = schedule.next_due_at;
  if (due_at === undefined || Date.parse(due_at) > now) return undefined;

  const due_count = countDueTimes(schedule, Date.parse(due_at), now);
  const isOnTime = due_count === 1 && now - Date.parse(due_at) < LATE_MS;
  const until = new Date(now).toISOString();

  schedule.recorded_until = until;
  schedule.next_due_at = listDueTimes(schedule, now, 1)[0];

  if (isOnTime) return { trigger: "due", due_at, due_count };
  return { trigger: "catch_up", due_at, merged_until: until, due_count };
}

function countDueTimes(schedule: StoredSchedule, first: number, now: number): number | undefined {
  let count = 1;

  for (const time of dueTimesAfter(schedule, first)) {
    if (time > now) break;
    if (++count > MAX_COUNTED_DUE_TIMES) return undefined;
  }
  return count;
}

/**
 * Records a run that is to be started or, while another is open, one that is skipped. Returns the
 * records that will not change again.
 */
export function addRun(schedule: StoredSchedule, cause: Cause, now: number): StoredRun[] {
  const run = createRun(schedule, cause, now);

  const open = getOpenRun(schedule);
  if (open) {
    const detail = `Run ${open.number} had not ended.`;
    return [{ ...run, status: "skipped", reason: "overlap", detail, ended_at: run.created_at }];
  }

  const previous = schedule.last_run;
  const condition = schedule.if === undefined ? undefined : { command: schedule.if };
  schedule.last_run = { ...run, status: "starting", condition };
  return previous ? [previous] : [];
}

function createRun(schedule: StoredSchedule, cause: Cause, now: number): NewRun {
  const created_at = new Date(now).toISOString();
  return { number: ++schedule.run_count, ...cause, key: randomUUID(), created_at };
}

/** Ends the open run. A success clears the count of failures, and the third failure disables. */
export function endRun(schedule: StoredSchedule, run: StoredRun, ending: RunEnding): void {
  const at = ending.ended_at ?? new Date().toISOString();
  Object.assign(run, ending, { ended_at: at });

  if (run.status === "succeeded") schedule.failures = 0;
  if (run.status !== "failed") return;

  schedule.failures++;
  if (schedule.failures < MAX_FAILURES || schedule.disabled) return;

  const summary = `It was disabled after ${schedule.failures} failures in a row.`;
  disable(schedule, { reason: "failures", detail: `${summary} The last: ${run.detail}`, at });
}

export function disable(schedule: StoredSchedule, disabled: ScheduleDisabled): void {
  schedule.disabled = disabled;
  schedule.next_due_at = undefined;
}

/** Starts a schedule's due times from now. What fell while it was disabled is not made up for. */
export function planFromNow(schedule: StoredSchedule, now: number): void {
  if (isAheadOfClock(schedule, now)) schedule.recorded_until = undefined;

  const recorded = schedule.recorded_until ? Date.parse(schedule.recorded_until) : now;
  schedule.next_due_at = listDueTimes(schedule, Math.max(now, recorded), 1)[0];
}

/** Whether the clock has been set far back since the schedule's last record. */
export function isAheadOfClock({ recorded_until }: StoredSchedule, now: number): boolean {
  return recorded_until !== undefined && Date.parse(recorded_until) > now + WRONG_CLOCK_MS;
}
