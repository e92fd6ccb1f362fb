import { Refusal } from "../../contract/refusal.ts";
import type { StoredSchedule } from "../../store/schedule-file.ts";
import { getScheduleStore, type ScheduleStore } from "../../store/schedule-store.ts";
import type { Tokens } from "../../store/tokens.ts";
import type { Api } from "../api.ts";
import { advance, hasWork } from "./advance.ts";
import { getOpenRun, recordDueTimes } from "./rules.ts";
import { settle } from "./settle.ts";
import { WorkQueue } from "./work-queue.ts";

/** A timer does not notice a clock that jumps or a machine that sleeps, so none is longer. */
const MAX_SLEEP_MS = 10_000;
const RETRY_MS = 2000;
/** Starting a run may check out a worktree. */
const MAX_PARALLEL_STARTS = 4;

/**
 * Keeps the schedules' times in a server. It decides nothing from memory: it only knows when to
 * look at a schedule, and each look reads the record under the store's lock. So any number of
 * servers can run at once, and none has to lead.
 */
export class ScheduleRunner {
  private readonly schedules: ScheduleStore;
  /** For each schedule that has one, its next due time. */
  private readonly dueTimes = new Map<string, number>();
  /** For each schedule whose run has a turn, that turn's session. */
  private readonly openRuns = new Map<string, string>();
  private readonly retries = new Map<string, NodeJS.Timeout>();
  private readonly stops: Array<() => void> = [];
  private timer?: NodeJS.Timeout;
  /** When the timer fires, by the clock that never jumps. */
  private wakeTime = Infinity;
  private isStopped = false;

  // Two queues, so that a slow start never delays the record of a due time.
  private readonly looks = new WorkQueue(1, (id) => this.guard(id, this.look(id)));
  private readonly starts = new WorkQueue(MAX_PARALLEL_STARTS, (id) =>
    this.guard(id, this.work(id)),
  );

  constructor(
    private readonly api: Api,
    private readonly tokens: Tokens,
  ) {
    this.schedules = getScheduleStore(api.store);
  }

  /** Never rejects: a server that cannot write to its state folder still serves what is there. */
  async start(): Promise<void> {
    const { api, schedules, stops } = this;

    try {
      stops.push(schedules.watch((ids) => this.lookAt(ids)));
      stops.push(api.workers.index.onChange((sessionId) => this.handleSessionChange(sessionId)));
      this.lookAt(schedules.ids());

      stops.push(await schedules.announceServer());
      stops.push(this.tokens.watch(() => this.lookAt(schedules.ids())));
    } catch (error) {
      api.log.error({ err: error }, "cannot watch the schedules");
    }
  }

  /** Resolves when no run is half started. Turns go on in their workers. */
  async stop(): Promise<void> {
    this.isStopped = true;
    clearTimeout(this.timer);
    for (const timer of this.retries.values()) clearTimeout(timer);
    for (const stop of this.stops) stop();

    await Promise.all([this.looks.close(), this.starts.close()]);
  }

  private lookAt(ids: Iterable<string>): void {
    for (const id of ids) this.looks.add(id);
  }

  private handleSessionChange(changedId: string): void {
    for (const [id, sessionId] of this.openRuns) {
      if (sessionId === changedId) this.looks.add(id);
    }
  }

  private async look(id: string): Promise<void> {
    this.dueTimes.delete(id);

    const schedule = await this.schedules.update(id, (current) => {
      // A run that ended while no server ran must not count as an overlap.
      settle(this.api.store, current);
      return recordDueTimes(current, Date.now());
    });

    this.openRuns.delete(id);
    if (schedule) this.track(schedule);
  }

  private track(schedule: StoredSchedule): void {
    const { id, next_due_at } = schedule;
    if (hasWork(schedule) && !this.retries.has(id)) this.starts.add(id);

    const sessionId = getOpenRun(schedule)?.session_id;
    if (sessionId !== undefined) this.openRuns.set(id, sessionId);

    if (next_due_at === undefined) return;
    this.dueTimes.set(id, Date.parse(next_due_at));
    this.wakeBy(Date.parse(next_due_at));
  }

  /** The process that is at work on it instead may die. */
  private async work(id: string): Promise<void> {
    const isDone = await advance(this.api, id);
    if (!isDone) this.retryLater(id);
  }

  private async guard(id: string, work: Promise<void>): Promise<void> {
    try {
      await work;
    } catch (error) {
      this.api.log.error({ schedule: id, err: error }, "cannot run a schedule");

      // `chi doctor` reports a file that cannot be read, which no retry would mend.
      const code = error instanceof Refusal ? error.code : undefined;
      if (code !== "damaged" && code !== "newer_format") this.retryLater(id);
    }
  }

  private retryLater(id: string): void {
    if (this.isStopped || this.retries.has(id)) return;

    const retry = (): void => {
      this.retries.delete(id);
      this.looks.add(id);
    };
    this.retries.set(id, setTimeout(retry, RETRY_MS));
  }

  /** One timer serves all schedules. */
  private wakeBy(time: number): void {
    const delay = Math.min(Math.max(time - Date.now(), 0), MAX_SLEEP_MS);
    const wakeTime = performance.now() + delay;
    if (this.isStopped || wakeTime >= this.wakeTime) return;

    clearTimeout(this.timer);
    this.wakeTime = wakeTime;
    this.timer = setTimeout(() => this.wake(), delay);
  }

  private wake(): void {
    this.wakeTime = Infinity;

    const now = Date.now();
    let earliest = Infinity;
    for (const [id, time] of this.dueTimes) {
      if (time <= now) this.looks.add(id);
      else earliest = Math.min(earliest, time);
    }

    if (earliest < Infinity) this.wakeBy(earliest);
  }
}
