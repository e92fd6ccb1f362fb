// Starts a run on request, lists runs and waits for one.
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "../../contract/operation.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { ScheduleRun } from "../../contract/schedules.ts";
import type { Receipt } from "../../contract/sender.ts";
import type { WaitOptions } from "../../engine/peers.ts";
import { checkSameRequest } from "../../session/receipts.ts";
import type { StoredRun, StoredSchedule } from "../../store/schedule-file.ts";
import { getScheduleStore, KEPT_RUNS, type ScheduleStore } from "../../store/schedule-store.ts";
import type { CallContext } from "../api.ts";
import { type PageRequest, paginate } from "../paging.ts";
import { canWake } from "../turns.ts";
import { advance } from "./advance.ts";
import { presentRun, readCurrent, resolveScheduleId } from "./find.ts";
import { addRun, getOpenRun } from "./rules.ts";
import { checkToken, settle } from "./settle.ts";

/** A repeated request is recognised while its run is among this many of the newest. */
const SEARCHED_RUNS = 1000;
/** How often to look while another process is starting the run, and for how long at least. */
const STARTING_POLL_MS = 25;
const STARTING_TIMEOUT_MS = 20_000;

/** Records a run, starts it, and waits up to `seconds` for it. Throws `busy` if one is open. */
export async function runNow(
  call: CallContext,
  given: string,
  seconds: number,
): Promise<ScheduleRun> {
  const { api, by, receipt } = call;
  const schedules = getScheduleStore(api.store);
  const id = resolveScheduleId(api.store, by, given);

  let number = 0;
  await schedules.update(id, (schedule) => {
    settle(api.store, schedule);

    const earlier = receipt && findRunByReceipt(schedules, schedule, receipt);
    number = earlier?.number ?? schedule.run_count + 1;
    if (earlier) return [];

    checkToken(api.store, schedule.maker);
    checkNoOpenRun(schedule);
    return addRun(schedule, { trigger: "manual", receipt }, Date.now());
  });

  return waitForRun(call, id, number, { seconds, startingMs: STARTING_TIMEOUT_MS });
}

export function listRuns(call: CallContext, given: string, page: PageRequest): Page<ScheduleRun> {
  const { store } = call.api;
  const schedule = readCurrent(store, resolveScheduleId(store, call.by, given));

  const getItem = (number: number): ScheduleRun | undefined => {
    const run = getScheduleStore(store).readRun(schedule, number);
    return run && presentRun(store, run);
  };
  const length = schedule.run_count + 1;
  return paginate({ start: Math.max(length - KEPT_RUNS, 1), length, getItem }, page);
}

/** Returns a run, after waiting up to `seconds` for it to end or to ask a question. */
export async function getRun(
  call: CallContext,
  given: string,
  numberText: string,
  seconds: number,
): Promise<ScheduleRun> {
  const id = resolveScheduleId(call.api.store, call.by, given);
  const number = /^\d{1,15}$/.test(numberText) ? Number(numberText) : 0;

  if (seconds === 0) return readRun(call, id, number);
  return waitForRun(call, id, number, { seconds, startingMs: 0 });
}

function readRun({ api: { store } }: CallContext, id: string, number: number): ScheduleRun {
  const run = getScheduleStore(store).readRun(readCurrent(store, id), number);
  if (run) return presentRun(store, run);

  throw new Refusal("not_found", "This schedule has no such run. Its runs are numbered from 1.");
}

/** A caller that may send also moves the run on, so that a local command needs no server. */
async function waitForRun(
  call: CallContext,
  id: string,
  number: number,
  { seconds, startingMs }: { seconds: number; startingMs: number },
): Promise<ScheduleRun> {
  const { api } = call;
  const signal = call.getAbortSignal();
  const wake = canWake(call);
  const start = performance.now();

  for (;;) {
    if (wake) await advance(api, id);

    const run = readRun(call, id, number);
    const { status, session_id, turn_id } = run;
    const timeoutMs = Math.max(seconds * 1000, status === "starting" ? startingMs : 0);
    const msLeft = timeoutMs - (performance.now() - start);
    if (run.ended_at || status === "waiting" || msLeft <= 0 || signal.aborted) return run;

    if (session_id === undefined || turn_id === undefined) {
      await sleep(STARTING_POLL_MS);
      continue;
    }

    const options = { seconds: msLeft / 1000, signal, wake };
    await waitForTurn(call, session_id, turn_id, options);
  }
}

/** A condition's session may be deleted at any moment after its end, which the record then shows. */
async function waitForTurn(
  { api }: CallContext,
  sessionId: string,
  turn_id: string,
  options: WaitOptions,
): Promise<void> {
  try {
    await api.workers.wait(sessionId, { turn_id }, options);
  } catch (error) {
    if (api.store.has(sessionId)) throw error;
  }
}

function findRunByReceipt(
  schedules: ScheduleStore,
  schedule: StoredSchedule,
  receipt: Receipt,
): StoredRun | undefined {
  const oldest = Math.max(schedule.run_count - SEARCHED_RUNS, 0);

  for (let number = schedule.run_count; number > oldest; number--) {
    const run = schedules.readRun(schedule, number);
    if (run?.receipt?.key !== receipt.key) continue;

    checkSameRequest(run.receipt.request, receipt);
    return run;
  }
  return undefined;
}

function checkNoOpenRun(schedule: StoredSchedule): void {
  const open = getOpenRun(schedule);
  if (!open) return;

  const detail = `Run ${open.number} of ${schedule.name} has not ended, and runs never overlap.`;
  const { session_id, turn_id } = open;
  throw new Refusal("busy", `${detail} Wait for it, or cancel its turn.`, { session_id, turn_id });
}
