import { setImmediate as breathe } from "node:timers/promises";
import type { Store } from "./store.ts";
import { loadSummary, logStamp, type Summary } from "./summary.ts";

const LOADS_PER_BREATH = 100;

/** Sorts as the list does, when compared as text: the greatest is the last updated. */
export const positionOf = ({ session }: Summary): string => `${session.updated_at} ${session.id}`;

/** Every session's summary, in order. After the first scan, only those that the journal names are read again. */
export class SessionIndex {
  private readonly byId = new Map<string, Summary>();
  /** Oldest first, so that the usual change moves few entries. */
  private sorted: Summary[] = [];
  private changes?: () => Set<string> | "all";
  private refreshing: Promise<unknown> = Promise.resolve();
  /** The scan that has yet to begin, which serves all who ask until then. */
  private next?: Promise<void>;
  private readonly listeners = new Set<(id: string, summary: Summary | undefined) => void>();

  constructor(private readonly store: Store) {}

  /** Told of each session that a refresh finds new, changed or gone. */
  onChange(listener: (id: string, summary: Summary | undefined) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  refresh(): Promise<void> {
    const scan = (): Promise<void> => {
      this.next = undefined;
      return this.scan();
    };
    this.next ??= this.refreshing.then(scan, scan);
    this.refreshing = this.next;
    return this.next;
  }

  private async scan(): Promise<void> {
    const changed = this.changes?.() ?? "all";
    this.changes ??= this.store.journal.reader();
    const all = changed === "all";
    if (!all) for (const id of this.overtaken()) changed.add(id);
    let count = 0;
    for (const id of all ? new Set([...this.store.ids(), ...this.byId.keys()]) : changed) {
      this.reload(id, !all);
      if (++count % LOADS_PER_BREATH === 0) await breathe();
    }
    if (!all) return;
    const keyed = [...this.byId.values()].map((summary) => [positionOf(summary), summary] as const);
    this.sorted = keyed.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, summary]) => summary);
  }

  /** A log is written before the journal, and a list must not be behind what this process has already read. */
  private *overtaken(): Generator<string> {
    for (const { state } of this.store.cachedViews()) {
      if (state.cursor > (this.byId.get(state.id)?.session.cursor ?? Infinity)) yield state.id;
    }
  }

  private reload(id: string, keepOrder: boolean): void {
    const old = this.byId.get(id);
    const dir = this.store.dirOf(id);
    const same = old && old.log === logStamp(dir);
    const summary = same
      ? old
      : this.store.has(id)
        ? loadSummary(id, dir, this.store.cachedView(id))
        : undefined;
    if (summary) this.byId.set(id, summary);
    else this.byId.delete(id);
    if (keepOrder && !same) {
      if (old) this.sorted.splice(this.indexOf(positionOf(old)), 1);
      if (summary) this.sorted.splice(this.indexOf(positionOf(summary)), 0, summary);
    }
    // A journal entry with the same log means that a worker came or went, which is a change too.
    if ((old || summary) && (keepOrder || !same))
      for (const listener of this.listeners) listener(id, summary);
  }

  /** The index of the first summary at or after this position. */
  private indexOf(position: string): number {
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const summary = this.sorted[middle];
      if (summary && positionOf(summary) < position) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Last updated first, starting below `position`. Consume it before the next refresh. */
  *newestFirst(position?: string): Generator<Summary> {
    for (
      let index = (position ? this.indexOf(position) : this.sorted.length) - 1;
      index >= 0;
      index--
    ) {
      const summary = this.sorted[index];
      if (summary) yield summary;
    }
  }
}
