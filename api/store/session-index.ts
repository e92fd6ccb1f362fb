import { setImmediate } from "node:timers/promises";
import type { ChangedSessions } from "./journal.ts";
import type { Store } from "./store.ts";
import { loadSummary, logStamp, type Summary } from "./summary.ts";

/** A scan lets other work run after each this many sessions. */
const SESSIONS_PER_TICK = 100;

/** `summary` is undefined for a session that is gone. */
type ChangeListener = (id: string, summary: Summary | undefined) => void;

/** A session's place in the list. Compared as text, the greatest is the last updated. */
export function getListPosition({ session }: Summary): string {
  return `${session.updated_at} ${session.id}`;
}

/**
 * Every session's summary, in order. After the first scan, only those that the journal names are
 * read again.
 */
export class SessionIndex {
  private readonly byId = new Map<string, Summary>();
  /** Oldest first, so that the usual change moves few entries. */
  private sorted: Summary[] = [];
  private readJournal?: () => ChangedSessions;
  private lastScan: Promise<unknown> = Promise.resolve();
  /** The scan that has yet to begin, which serves all who ask until then. */
  private pendingScan?: Promise<void>;
  private readonly listeners = new Set<ChangeListener>();

  constructor(private readonly store: Store) {}

  /** Reports each session that a refresh finds new, changed or gone, until the result is called. */
  onChange(listener: ChangeListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Resolves once the index has every change that was made before the call. */
  refresh(): Promise<void> {
    const startScan = (): Promise<void> => {
      this.pendingScan = undefined;
      return this.scan();
    };

    this.pendingScan ??= this.lastScan.then(startScan, startScan);
    this.lastScan = this.pendingScan;
    return this.pendingScan;
  }

  /** A session's summary as of the last refresh. */
  get(id: string): Summary | undefined {
    return this.byId.get(id);
  }

  /** Last updated first, starting below `position`. Consume it before the next refresh. */
  *newestFirst(position?: string): Generator<Summary> {
    const end = position ? this.indexOf(position) : this.sorted.length;

    for (let index = end - 1; index >= 0; index--) {
      const summary = this.sorted[index];
      if (summary) yield summary;
    }
  }

  private async scan(): Promise<void> {
    const changed = this.readJournal?.() ?? "all";
    this.readJournal ??= this.store.journal.createReader();

    try {
      await (changed === "all" ? this.scanAll() : this.scanChanged(changed));
    } catch (error) {
      // The journal will not name these sessions again, so the next scan must be of all.
      this.readJournal = undefined;
      throw error;
    }
  }

  private async scanAll(): Promise<void> {
    const ids = new Set([...this.store.ids(), ...this.byId.keys()]);
    await forEachYielding(ids, (id) => {
      const previous = this.byId.get(id);
      const current = this.reload(id);
      if (current !== previous) this.notify(id, current);
    });

    const entries = [...this.byId.values()].map((summary) => ({
      position: getListPosition(summary),
      summary,
    }));
    entries.sort((a, b) => (a.position < b.position ? -1 : 1));
    this.sorted = entries.map(({ summary }) => summary);
  }

  private async scanChanged(ids: Set<string>): Promise<void> {
    // A log is written before the journal, and a list must not be behind what this process has read.
    for (const { state } of this.store.cachedViews()) {
      const listed = this.byId.get(state.id);
      if (listed && state.cursor > listed.session.cursor) ids.add(state.id);
    }

    await forEachYielding(ids, (id) => {
      const previous = this.byId.get(id);
      const current = this.reload(id);
      if (current !== previous) this.reorder(previous, current);

      // A journal entry with the same log means that a worker came or went, which is a change too.
      if (previous || current) this.notify(id, current);
    });
  }

  /** Returns the same object as before if the session's log has not changed. */
  private reload(id: string): Summary | undefined {
    const dir = this.store.sessionDir(id);
    const previous = this.byId.get(id);
    if (previous && previous.log === logStamp(dir)) return previous;

    const cachedView = this.store.cachedView(id);
    const summary = this.store.has(id) ? loadSummary(id, dir, cachedView) : undefined;

    if (summary) this.byId.set(id, summary);
    else this.byId.delete(id);
    return summary;
  }

  private reorder(previous: Summary | undefined, current: Summary | undefined): void {
    if (previous) this.sorted.splice(this.indexOf(getListPosition(previous)), 1);
    if (current) this.sorted.splice(this.indexOf(getListPosition(current)), 0, current);
  }

  private notify(id: string, summary: Summary | undefined): void {
    for (const listener of this.listeners) listener(id, summary);
  }

  /** The index of the first summary at or after this position, by binary search. */
  private indexOf(position: string): number {
    let low = 0;
    let high = this.sorted.length;

    while (low < high) {
      const middle = (low + high) >>> 1;
      const summary = this.sorted[middle];
      if (summary && getListPosition(summary) < position) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

async function forEachYielding(ids: Iterable<string>, visit: (id: string) => void): Promise<void> {
  let count = 0;
  for (const id of ids) {
    visit(id);
    count++;
    if (count % SESSIONS_PER_TICK === 0) await setImmediate();
  }
}
