// Creates, lists, changes and deletes schedules.
import { randomUUID } from "node:crypto";
import { coversScope, SCOPES } from "../../contract/common.ts";
import type { Page } from "../../contract/operation.ts";
import { Refusal } from "../../contract/refusal.ts";
import type {
  CreateScheduleRequest,
  Schedule,
  UpdateScheduleRequest,
} from "../../contract/schedules.ts";
import type { Receipt, Sender } from "../../contract/sender.ts";
import { uuidFrom } from "../../session/ids.ts";
import { checkSameRequest } from "../../session/receipts.ts";
import {
  type Maker,
  SCHEDULE_FORMAT,
  type StoredRun,
  type StoredSchedule,
} from "../../store/schedule-file.ts";
import { getScheduleStore } from "../../store/schedule-store.ts";
import type { Store } from "../../store/store.ts";
import type { Api, CallContext } from "../api.ts";
import type { CreateContext } from "../create-session.ts";
import { type PageRequest, paginateArray } from "../paging.ts";
import { removeLeftovers } from "./advance.ts";
import { type CheckedJob, checkJob, JOB_FIELDS, type Job } from "./check-job.ts";
import {
  getCurrent,
  hasName,
  listVisible,
  presentSchedule,
  readCurrent,
  requireFound,
  resolveScheduleId,
} from "./find.ts";
import {
  disableOnRequest,
  getOpenRun,
  isAheadOfClock,
  planFromNow,
  recordDueTimes,
} from "./rules.ts";
import { checkToken, settle } from "./settle.ts";
import { checkTimezone, parseTiming } from "./timing.ts";

const MAX_SCHEDULES = 10_000;
const MAX_CONFINED_SCHEDULES = 100;

const NO_SERVER_WARNING =
  "No server is running, and only a server starts a schedule's runs. Start `chi serve`.";

/** Creates a schedule that has the rights of `maker`. A repeat with its receipt returns the same. */
export async function createSchedule(
  context: CreateContext,
  request: CreateScheduleRequest,
  maker: Maker,
  receipt?: Receipt,
): Promise<Schedule> {
  const { store } = context;
  const id = receipt ? uuidFrom(receipt.key) : randomUUID();

  // A repeat is not judged again: its `at` may have passed by now.
  const earlier = getScheduleStore(store).read(id);
  if (earlier && receipt) {
    checkSameRequest(earlier.receipt?.request, receipt);
    return presentChange(store, earlier, []);
  }

  const { schedule, warnings } = await draftSchedule(context, request, maker);
  const stored = await getScheduleStore(store).create({ ...schedule, id, receipt }, () =>
    checkRoom(store, schedule),
  );
  if (receipt) checkSameRequest(stored.receipt?.request, receipt);
  return presentChange(store, stored, warnings);
}

/** Returns the schedule that a request describes, or refuses its timing or its job. */
export async function draftSchedule(
  context: CreateContext,
  { name, cron, at, timezone, enabled = true, ...askedJob }: CreateScheduleRequest,
  maker: Maker,
): Promise<{ schedule: StoredSchedule; warnings: string[] }> {
  const now = Date.now();
  const timing = parseTiming({ cron, at, timezone }, now);
  const { job, warnings } = await checkJob(context, maker.by, askedJob);

  const created_at = new Date(now).toISOString();
  const schedule: StoredSchedule = {
    format: SCHEDULE_FORMAT,
    id: "",
    name,
    ...timing,
    ...job,
    maker,
    failures: 0,
    run_count: 0,
    leftovers: [],
    created_at,
    updated_at: created_at,
  };

  if (enabled) planFromNow(schedule, now);
  else disableOnRequest(schedule, maker.by.token, now);
  return { schedule, warnings };
}

export function listSchedules({ api, by }: CallContext, request: PageRequest): Page<Schedule> {
  const { store } = api;
  const page = paginateArray(listVisible(store, by), request);

  const items = page.items.map((stored) => presentSchedule(store, getCurrent(store, stored)));
  return { ...page, items };
}

export function getSchedule({ api: { store }, by }: CallContext, given: string): Schedule {
  return presentSchedule(store, readCurrent(store, resolveScheduleId(store, by, given)));
}

/** Changes a schedule. It keeps its maker's rights, whoever changes it. */
export async function updateSchedule(
  { api, by }: CallContext,
  given: string,
  request: UpdateScheduleRequest,
): Promise<Schedule> {
  const { store } = api;
  const id = resolveScheduleId(store, by, given);
  const before = readCurrent(store, id);

  const changesJob = JOB_FIELDS.some((field) => request[field] !== undefined);
  const checked = changesJob ? await checkNewJob(api, by, before, request) : undefined;

  const updated = await getScheduleStore(store).update(id, (schedule) => {
    const now = Date.now();
    settle(store, schedule);

    if (checked) {
      checkJobUnchanged(before, schedule);
      Object.assign(schedule, checked.job);
      schedule.maker.by.parent ||= by.parent;
    }
    if (request.name !== undefined) rename(store, schedule, request.name);

    const finishedRuns = request.enabled === false ? disableOnRequest(schedule, by.token, now) : [];
    finishedRuns.push(...changeTiming(schedule, request, now));
    if (request.enabled === true) enable(store, schedule, now);

    schedule.updated_at = new Date(now).toISOString();
    return finishedRuns;
  });
  return presentChange(store, requireFound(updated, given), checked?.warnings ?? []);
}

/** A job that is running goes on. A condition that is running is stopped, and its session goes. */
export async function deleteSchedule({ api, by }: CallContext, given: string): Promise<void> {
  const schedules = getScheduleStore(api.store);
  const id = resolveScheduleId(api.store, by, given);

  await schedules.withRunLock(id, async () => {
    const schedule = schedules.list().find((each) => each.id === id);
    if (schedule) await tidyUp(api, getCurrent(api.store, schedule));

    await schedules.remove(id);
  });
}

async function tidyUp(api: Api, schedule: StoredSchedule): Promise<void> {
  const run = getOpenRun(schedule);

  if (run?.status === "checking" && run.session_id !== undefined) {
    await api.workers.order(run.session_id, { type: "stop" });
    schedule.leftovers.push({ kind: "session", session_id: run.session_id });
  }
  await removeLeftovers(api, schedule);
}

async function presentChange(
  store: Store,
  schedule: StoredSchedule,
  warnings: string[],
): Promise<Schedule> {
  const lacksServer = schedule.next_due_at && !(await getScheduleStore(store).hasServer());

  const shown = presentSchedule(store, getCurrent(store, schedule));
  return { ...shown, warnings: lacksServer ? [...warnings, NO_SERVER_WARNING] : warnings };
}

/** Refuses a new schedule whose name is taken, or that is one too many. */
export function checkRoom(store: Store, schedule: StoredSchedule): void {
  const { by } = schedule.maker;
  const others = listVisible(store, by);
  checkNameIsFree(others, schedule.name);

  const limit = by.confined === undefined ? MAX_SCHEDULES : MAX_CONFINED_SCHEDULES;
  if (others.length < limit) return;
  throw new Refusal("conflict", `There are ${limit} schedules. Delete some first.`);
}

function checkNameIsFree(others: StoredSchedule[], name: string): void {
  if (!others.some((other) => hasName(other, name))) return;

  throw new Refusal("conflict", `There is already a schedule named ${name}. Pick another name.`);
}

function rename(store: Store, schedule: StoredSchedule, name: string): void {
  if (!hasName(schedule, name)) checkNameIsFree(listVisible(store, schedule.maker.by), name);
  schedule.name = name;
}

function checkNewJob(
  api: Api,
  by: Sender,
  schedule: StoredSchedule,
  request: UpdateScheduleRequest,
): Promise<CheckedJob> {
  const maker = schedule.maker.by;
  checkMayChangeJob(by, maker);

  const changesPlace = request.session !== undefined || request.session_id !== undefined;
  const { session, session_id } = changesPlace ? request : schedule;
  const { prompt, budget, until, until_rounds, if: condition } = { ...schedule, ...request };

  const job: Job = {
    ...{ prompt, session, session_id, budget },
    if: condition?.trim() ? condition : undefined,
    until: until?.trim() ? until : undefined,
    until_rounds: until?.trim() ? until_rounds : request.until_rounds,
  };
  return checkJob(api, { ...maker, parent: maker.parent || by.parent }, job);
}

/** Otherwise a token could have its own job run with more rights than it has. */
function checkMayChangeJob(by: Sender, maker: Sender): void {
  const held = SCOPES.find((scope) => scope === by.scope) ?? "read";
  const needed = SCOPES.find((scope) => scope === maker.scope) ?? "admin";
  if (coversScope(held, needed)) return;

  const cause = `This schedule has the rights of "${maker.token}"`;
  throw new Refusal("forbidden", `${cause}, so changing what it runs needs the scope ${needed}.`);
}

/** The new job was judged before the lock was taken. */
function checkJobUnchanged(before: Job, now: Job): void {
  const describe = (job: Job): string => JSON.stringify(JOB_FIELDS.map((field) => job[field]));
  if (describe(before) === describe(now)) return;

  throw new Refusal("conflict", "Someone else changed the schedule meanwhile. Try again.");
}

function changeTiming(
  schedule: StoredSchedule,
  { cron, at, timezone = schedule.timezone }: UpdateScheduleRequest,
  now: number,
): StoredRun[] {
  const keepsTimes = cron === undefined && at === undefined;
  if (keepsTimes && timezone === schedule.timezone) return [];

  // What was due under the old timing gets its record first.
  const finishedRuns = recordDueTimes(schedule, now);

  checkTimezone(timezone);
  const timing = keepsTimes ? {} : { cron, at, ...parseTiming({ cron, at, timezone }, now) };
  Object.assign(schedule, timing, { timezone });

  if (!schedule.disabled) planFromNow(schedule, now);
  return finishedRuns;
}

function enable(store: Store, schedule: StoredSchedule, now: number): void {
  checkToken(store, schedule.maker);
  if (!schedule.disabled && !isAheadOfClock(schedule, now)) return;

  schedule.disabled = undefined;
  schedule.failures = 0;
  planFromNow(schedule, now);
}
