// What `chi doctor` checks of the schedules.
import { readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { Refusal } from "../../contract/refusal.ts";
import { type Finding, reportOrRepair } from "../../store/doctor/finding.ts";
import type { StoredSchedule } from "../../store/schedule-file.ts";
import { getScheduleStore, KEPT_RUNS, type ScheduleStore } from "../../store/schedule-store.ts";
import type { Store } from "../../store/store.ts";
import { folderProblem } from "../../workspace/folder.ts";
import { getCurrent } from "./find.ts";
import { isAheadOfClock } from "./rules.ts";

/** A schedule's folder is made a moment before its file, and a temporary file before its rename. */
const ABANDONED_MS = 60_000;

export interface ScheduleCheck {
  findings: Finding[];
  /** What is no damage, but keeps a schedule from running. */
  warnings: string[];
}

export async function checkSchedules(store: Store, repair: boolean): Promise<ScheduleCheck> {
  const schedules = getScheduleStore(store);
  const findings = schedules.ids().flatMap((id) => checkSchedule(store, id, repair));

  const current = schedules.list().map((schedule) => getCurrent(store, schedule));
  const warnings = current
    .filter(({ disabled }) => disabled?.reason === "failures")
    .map(({ name, disabled }) => `The schedule ${name} does not run. ${disabled?.detail}`);

  const isAnyDue = current.some((schedule) => schedule.next_due_at !== undefined);
  if (isAnyDue && !(await schedules.hasServer())) {
    warnings.push("There are schedules, but no server to run them. Start `chi serve`.");
  }
  return { findings, warnings };
}

function checkSchedule(store: Store, id: string, repair: boolean): Finding[] {
  const schedules = getScheduleStore(store);
  const path = schedules.getPath(id);

  let schedule: StoredSchedule | undefined;
  try {
    schedule = schedules.read(id);
  } catch (error) {
    return [describeUnreadable(id, path, error)];
  }
  if (!schedule) return checkAbandoned(dirname(path), repair);

  const temporary = readdirSync(dirname(path), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".tmp"))
    .flatMap((name) => checkAbandoned(join(dirname(path), name), repair));
  const findings = [...temporary, ...checkRuns(schedules, schedule, repair)];

  const obstacle = findObstacle(store, schedule);
  if (obstacle === undefined) return findings;

  const detail = `The schedule ${schedule.name} cannot run. ${obstacle}`;
  return [...findings, { code: "schedule", path, detail, status: "manual" }];
}

function describeUnreadable(id: string, path: string, error: unknown): Finding {
  const status = "manual";
  if (!(error instanceof Refusal)) {
    return { code: "unreadable", path, detail: messageOf(error), status };
  }
  if (error.code === "newer_format")
    return { code: error.code, path, detail: error.message, status };

  const advice = `Mend the file and restart the server, or run \`chi schedule rm ${id}\`.`;
  return { code: "damaged", path, detail: `${error.message} It does not run. ${advice}`, status };
}

function checkAbandoned(path: string, repair: boolean): Finding[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || Date.now() - stats.mtimeMs < ABANDONED_MS) return [];

  const detail = `${path} was left by a process that was killed.`;
  const remove = (): void => rmSync(path, { recursive: true, force: true });
  return [reportOrRepair({ code: "leftover", path, detail }, repair, remove)];
}

/** The repair sets a damaged record aside, so that the other runs can be listed. */
function checkRuns(schedules: ScheduleStore, schedule: StoredSchedule, repair: boolean): Finding[] {
  const findings: Finding[] = [];
  const oldest = Math.max(schedule.run_count - KEPT_RUNS, 0);

  for (let number = schedule.run_count; number > oldest; number--) {
    try {
      schedules.readRun(schedule, number);
    } catch (error) {
      const path = schedules.getRunPath(schedule.id, number);
      const backup = `${path}.damaged`;

      const problem = { code: "damaged", path, detail: messageOf(error) } as const;
      const finding = reportOrRepair(problem, repair, () => renameSync(path, backup));
      findings.push(repair ? { ...finding, backup } : finding);
    }
  }
  return findings;
}

function findObstacle(store: Store, schedule: StoredSchedule): string | undefined {
  const { name, session, session_id, next_due_at, recorded_until } = schedule;
  if (next_due_at === undefined) return undefined;

  if (isAheadOfClock(schedule, Date.now())) {
    const cause = `It last ran when the clock showed ${recorded_until}, and waits for that time.`;
    return `${cause} If the clock is right now, run \`chi schedule enable ${name}\`.`;
  }

  if (session_id !== undefined && !store.has(session_id)) {
    return `Its session, ${session_id}, is gone. Remove it with \`chi schedule rm ${name}\`.`;
  }
  return session && folderProblem(session.dir);
}
