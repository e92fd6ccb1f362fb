import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { hasErrorCode } from "../base/errors.ts";
import { isObject, parseJson } from "../base/json.ts";
import { Refusal } from "../contract/refusal.ts";
import { isUuid } from "../session/ids.ts";
import { readIfPresent, replaceFileAsync, syncPathAsync } from "./durable.ts";
import { lockFile, withLock } from "./file-lock.ts";
import { Journal } from "./journal.ts";
import { removeTree } from "./remove-tree.ts";
import { parseRun, parseSchedule, type StoredRun, type StoredSchedule } from "./schedule-file.ts";
import type { Store } from "./store.ts";

/** A run's record is dropped once the schedule has this many newer ones. */
export const KEPT_RUNS = 10_000;
const KEPT_SKIPPED_RUNS = 1000;

/** Changes a schedule in place. It may return the records of runs that will not change again. */
export type ScheduleEdit = (schedule: StoredSchedule) => StoredRun[] | undefined;

/**
 * The schedules on disk, a folder each. Any number of processes may share it.
 *
 * Every change is made under one lock, and takes effect when `schedule.json` is replaced. A run's
 * file is written before that, and counts only once the schedule's `run_count` has reached it.
 */
export class ScheduleStore {
  private lastInLine: Promise<unknown> = Promise.resolve();
  readonly folder: string;
  private readonly journal: Journal;
  /** What `list` last read, with the file's identity at that time. */
  private listed = new Map<string, { stamp: string; schedule: StoredSchedule }>();

  constructor(private readonly stateDir: string) {
    this.folder = join(stateDir, "schedules");
    this.journal = new Journal(this.folder);
  }

  getPath(id: string): string {
    return join(this.folder, id, "schedule.json");
  }

  getRunPath(id: string, number: number): string {
    return join(this.folder, id, "runs", `${number}.json`);
  }

  has(id: string): boolean {
    return isUuid(id) && existsSync(this.getPath(id));
  }

  /** The names of the schedules' folders. A kill may have left one with no schedule in it. */
  ids(): string[] {
    if (!existsSync(this.folder)) return [];
    return readdirSync(this.folder).filter(isUuid);
  }

  /** Returns undefined for one that is gone. Throws `damaged` or `newer_format`. */
  read(id: string): StoredSchedule | undefined {
    const path = this.getPath(id);
    const text = readIfPresent(path);
    return text === undefined ? undefined : { ...parseSchedule(text, path), id };
  }

  /** As `read`, once a change that is under way has been written. Use it after `watch` reports. */
  readSettled(id: string): Promise<StoredSchedule | undefined> {
    return this.withLock(() => this.read(id));
  }

  /** Every schedule that can be read, oldest first. The objects are shared: do not change them. */
  list(): StoredSchedule[] {
    const earlier = this.listed;
    this.listed = new Map();

    for (const id of this.ids()) {
      const stat = statSync(this.getPath(id), { throwIfNoEntry: false });
      const stamp = `${stat?.ino} ${stat?.size} ${stat?.ctimeMs}`;

      const known = earlier.get(id);
      const schedule = known?.stamp === stamp ? known.schedule : this.readIfSound(id);
      if (schedule) this.listed.set(id, { stamp, schedule });
    }

    const schedules = [...this.listed.values()].map(({ schedule }) => schedule);
    return schedules.sort((a, b) => (a.created_at + a.id < b.created_at + b.id ? -1 : 1));
  }

  /** Returns undefined for a run that has not happened, or whose record has been dropped. */
  readRun({ id, last_run, run_count }: StoredSchedule, number: number): StoredRun | undefined {
    if (number === last_run?.number) return last_run;
    if (number > run_count) return undefined;

    const path = this.getRunPath(id, number);
    const text = readIfPresent(path);
    return text === undefined ? undefined : parseRun(text, path);
  }

  /**
   * Stores a schedule, unless its id is taken, and returns the one that has the id. `check` runs
   * under the lock, and throws to refuse.
   */
  create(schedule: StoredSchedule, check: () => void): Promise<StoredSchedule> {
    return this.withLock(async () => {
      const existing = this.read(schedule.id);
      if (existing) return existing;

      check();
      await this.write(schedule, []);
      await Promise.all([this.folder, this.stateDir].map(syncPathAsync));
      return schedule;
    });
  }

  /** Makes an edit, whole or not at all. Returns the schedule, or undefined if it is gone. */
  update(id: string, edit: ScheduleEdit): Promise<StoredSchedule | undefined> {
    return this.withLock(async () => {
      const schedule = this.read(id);
      if (!schedule) return undefined;

      const before = JSON.stringify(schedule);
      const finishedRuns = edit(schedule) ?? [];
      if (JSON.stringify(schedule) !== before) await this.write(schedule, finishedRuns);
      return schedule;
    });
  }

  /** The schedule is gone at once, even a damaged one. Its files follow. */
  async remove(id: string): Promise<void> {
    const trash = join(this.stateDir, "tmp", randomUUID());

    await this.withLock(async () => {
      if (!existsSync(join(this.folder, id))) return;

      this.journal.record(id);
      mkdirSync(join(this.stateDir, "tmp"), { recursive: true, mode: 0o700 });
      renameSync(join(this.folder, id), trash);
      await syncPathAsync(this.folder);
    });
    if (existsSync(trash)) await removeTree(trash);
  }

  /**
   * Takes the lock of whoever starts a schedule's runs and tidies up after them. Returns a function
   * that frees it, or undefined if another caller has it or the schedule is gone.
   */
  tryRunLock(id: string): (() => void) | undefined {
    try {
      const fd = lockFile(join(this.folder, id, "run.lock"));
      return fd === undefined ? undefined : () => closeSync(fd);
    } catch (error) {
      if (hasErrorCode(error, "ENOENT")) return undefined;
      throw error;
    }
  }

  /** Waits for the lock that `tryRunLock` takes, and holds it while `work` runs. */
  withRunLock(id: string, work: () => Promise<void>): Promise<void> {
    return withLock(join(this.folder, id, "run.lock"), work);
  }

  /** Reports the schedules that any process may have changed, until the result is called. */
  watch(onChange: (ids: string[]) => void): () => void {
    const readChanges = this.journal.createReader();

    return this.journal.watch(() => {
      const changed = readChanges();
      onChange(changed === "all" ? this.ids() : [...changed]);
    });
  }

  /** Makes `hasServer` true, until the result is called or this process dies. */
  announceServer(): Promise<() => void> {
    return this.withLock(() => {
      // A shared lock can only be had on a file that exists.
      this.isServerLockHeld();

      const fd = lockFile(join(this.folder, "servers.lock"), { shared: true });
      if (fd === undefined) throw new Error("Another process holds servers.lock alone.");
      return () => closeSync(fd);
    });
  }

  /** Whether some server is keeping the schedules' times. */
  hasServer(): Promise<boolean> {
    return this.withLock(() => this.isServerLockHeld());
  }

  private isServerLockHeld(): boolean {
    const fd = lockFile(join(this.folder, "servers.lock"));
    if (fd !== undefined) closeSync(fd);
    return fd === undefined;
  }

  /** `chi doctor` reports the ones that a list leaves out. */
  private readIfSound(id: string): StoredSchedule | undefined {
    try {
      return this.read(id);
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  private async write(schedule: StoredSchedule, finishedRuns: StoredRun[]): Promise<void> {
    const { id, run_count } = schedule;

    // The journal comes first, so that no kill can hide a change. Its readers wait for the lock.
    this.journal.record(id);
    for (const run of finishedRuns) {
      await replaceFileAsync(this.getRunPath(id, run.number), JSON.stringify(run));
    }
    await replaceFileAsync(this.getPath(id), `${JSON.stringify(schedule, null, 2)}\n`);

    if (finishedRuns.length === 0) return;
    rmSync(this.getRunPath(id, run_count - KEPT_RUNS), { force: true });
    this.dropIfSkipped(this.getRunPath(id, run_count - KEPT_SKIPPED_RUNS));
  }

  private dropIfSkipped(path: string): void {
    const run = parseJson(readIfPresent(path) ?? "");
    if (isObject(run) && run.status === "skipped") rmSync(path, { force: true });
  }

  /** This process's callers line up, since those who poll for the lock can starve. */
  private withLock<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const locked = (): Promise<Result> => withLock(join(this.folder, "lock"), work);

    const result = this.lastInLine.then(locked, locked);
    this.lastInLine = result;
    return result;
  }
}

const STORES = new WeakMap<Store, ScheduleStore>();

/** Returns the schedules that belong with a store of sessions. */
export function getScheduleStore(store: Store): ScheduleStore {
  const schedules = STORES.get(store) ?? new ScheduleStore(store.stateDir);
  STORES.set(store, schedules);
  return schedules;
}
