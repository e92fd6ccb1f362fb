// Whose change is it? A write by a file tool has a known author. Any other change is the turn's if
// the disk dates it to a time when one of the turn's commands, tasks or delegates ran.

import type { Write } from "./journals.ts";
import type { RawPath } from "./raw-path.ts";
import { type Change, type Entry, isSameEntry } from "./snapshot.ts";
import type { WorkTree } from "./work-tree.ts";

/** A file's time comes from a clock that moves in ticks, and so lags by up to this much. */
const TICK_MS = 10;
/** Some disks keep only whole seconds, or even ones. */
const COARSE_TICK_MS = 2000;

/** A stretch of time in which the turn could change any file. */
export interface Period {
  /** The id of the call, task or delegation. */
  id: string;
  start: number;
  /** Undefined while it lasts. */
  end?: number;
}

/** One change to a file, and whether the turn made it. */
export interface Step extends Change {
  isOwn: boolean;
}

/** What is known of the time between two snapshots. */
export interface Evidence {
  workTree: WorkTree;
  /** When each of the two snapshots was begun. */
  since: number;
  until: number;
  periods: readonly Period[];
  /** Every session's, oldest first. */
  writes: readonly Write[];
  isOwnWrite(write: Write): boolean;
}

/** Splits each file's change between two snapshots into steps, oldest first. */
export function attributeChanges(changes: readonly Change[], evidence: Evidence): Step[] {
  const writesByPath = new Map<RawPath, Write[]>();
  for (const write of evidence.writes) {
    writesByPath.set(write.path, [...(writesByPath.get(write.path) ?? []), write]);
  }

  const clock = new Clock(changes, evidence);
  return changes.flatMap((change) =>
    splitChange(change, writesByPath.get(change.path) ?? [], clock, evidence),
  );
}

function splitChange(change: Change, all: Write[], clock: Clock, evidence: Evidence): Step[] {
  const { path } = change;
  const steps: Step[] = [];
  let current = change.before;

  const stepTo = (after: Entry | undefined, isOwn: () => boolean): void => {
    if (!isSameEntry(current, after)) steps.push({ path, before: current, after, isOwn: isOwn() });
    current = after;
  };

  // A write that ran while a snapshot was taken may be in it or not.
  const firstUnseen = all.findIndex(
    ({ at, before }) => at >= evidence.until && isSameEntry(before, change.after),
  );
  const writes = firstUnseen < 0 ? all : all.slice(0, firstUnseen);

  for (const [index, write] of writes.entries()) {
    const next = writes[index + 1];
    const laterEntry = next ? next.before : change.after;
    const after = write.isDone ? write.after : laterEntry;
    if (isSameEntry(current, after) && write.beforeSince < evidence.since) continue;

    stepTo(write.before, () => clock.isOwnBefore(write));
    stepTo(after, () => evidence.isOwnWrite(write));
  }

  stepTo(change.after, () => clock.isOwnLatest(change));
  return steps;
}

/** Judges the changes that have no known author by the times on the disk. */
class Clock {
  private readonly periods: readonly Period[];
  /** By folder, when something in or below it that is still there was changed. */
  private readonly timesInFolder = new Map<RawPath, number[]>();

  constructor(
    private readonly changes: readonly Change[],
    private readonly evidence: Evidence,
  ) {
    const { periods, since } = evidence;
    this.periods = periods.filter(({ end }) => end === undefined || end >= since);
  }

  /** Whether the turn made the file what it was when this write began. */
  isOwnBefore({ path, before, beforeSince }: Write): boolean {
    if (before) return this.isInPeriod(beforeSince);
    return this.isOwnInFolder(path.slice(0, path.lastIndexOf("/") + 1), beforeSince);
  }

  /** Whether the turn made the file what it is now. */
  isOwnLatest({ path, after }: Change): boolean {
    const { workTree, since } = this.evidence;
    const isRecent = (time: number): boolean => time >= since - getTick(time);

    const time = after && workTree.stat(path)?.ctimeMs;
    if (time !== undefined && isRecent(time)) return this.isInPeriod(time);

    // A file that was removed, or moved with its folder, has only its folder's time.
    const nearest = workTree.listFolderTimes(path).find((each) => isRecent(each.time));
    return nearest !== undefined && this.isOwnInFolder(nearest.folder, nearest.time);
  }

  private isInPeriod(time: number): boolean {
    return this.periods.some(
      ({ start, end = Infinity }) => time >= start - getTick(time) && time < end + 1,
    );
  }

  /**
   * A folder has only the time of its last change. If a file that is still there accounts for that,
   * the removal came at some time before, and is the turn's if the turn ran anything by then.
   */
  private isOwnInFolder(folder: RawPath, time: number): boolean {
    if (this.isInPeriod(time)) return true;

    const isAccountedFor = this.listTimes(folder).some((each) => each >= time - TICK_MS);
    return isAccountedFor && this.periods.some(({ start }) => start <= time);
  }

  private listTimes(folder: RawPath): number[] {
    const known = this.timesInFolder.get(folder);
    if (known) return known;

    const times = this.changes
      .filter(({ path, after }) => after && path.startsWith(folder))
      .flatMap(({ path }) => this.evidence.workTree.stat(path)?.ctimeMs ?? []);
    this.timesInFolder.set(folder, times);
    return times;
  }
}

function getTick(time: number): number {
  return time % 1000 === 0 ? COARSE_TICK_MS : TICK_MS;
}
