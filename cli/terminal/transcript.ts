import type { Entry } from "./entries.ts";
import { type Layout, renderEntry } from "./render-entry.ts";

const MAX_ENTRIES = 2000;

/**
 * The entries on the screen. Each is laid out once for a width, and new ones go at the end, so the
 * terminal's scrollback stays in place.
 */
export class Transcript {
  #entries: Entry[] = [];
  #capacity = MAX_ENTRIES;
  #renderedLines = new WeakMap<Entry, string[]>();
  #renderedFor: Layout | undefined;

  /** Adds entries. If that drops the oldest ones, returns the `seq` of the last of those. */
  add(entries: Entry[]): number | undefined {
    for (const entry of entries) {
      if (entry.key) this.#entries = this.#entries.filter(({ key }) => key !== entry.key);
      this.#entries.push(entry);
    }

    if (this.#entries.length <= this.#capacity) return undefined;
    return this.#dropOldest();
  }

  /** Puts entries before the first one, and makes room for them. */
  prepend(entries: Entry[]): void {
    const all = [...entries, ...this.#entries];
    const latestByKey = new Map(all.map((entry) => [entry.key, entry]));

    this.#entries = all.filter((entry) => !entry.key || latestByKey.get(entry.key) === entry);
    this.#capacity += entries.length;
  }

  /**
   * Returns the lines of all entries, with an empty one between groups.
   * @param live What is still changing. It follows the rest.
   * @param head What stays at the top.
   */
  render(live: Entry[], layout: Layout, head: Entry[] = []): string[] {
    const previous = this.#renderedFor;
    if (layout.width !== previous?.width || layout.unfolded !== previous.unfolded) {
      this.#renderedLines = new WeakMap();
    }
    this.#renderedFor = layout;

    const all: string[] = [];
    let lastGroup: string | undefined;

    for (const entry of [...head, ...this.#entries, ...live]) {
      const lines = this.#renderedLines.get(entry) ?? renderEntry(entry, layout);
      this.#renderedLines.set(entry, lines);
      if (lines.length === 0) continue;

      const continuesGroup = entry.group !== undefined && entry.group === lastGroup;
      if (all.length > 0 && !continuesGroup) all.push("");

      for (const line of lines) all.push(line);
      lastGroup = entry.group;
    }

    return all;
  }

  /** Drops many at once, because each drop redraws the whole screen. */
  #dropOldest(): number | undefined {
    const dropped = this.#entries.splice(0, this.#entries.length - MAX_ENTRIES / 2);
    this.#capacity = MAX_ENTRIES;

    // One event's entries go together, so that `/earlier` brings none of them back twice.
    const lastSeq = dropped.findLast(({ seq }) => seq)?.seq;
    if (lastSeq !== undefined) this.#entries = this.#entries.filter(({ seq }) => seq !== lastSeq);

    return lastSeq;
  }
}
