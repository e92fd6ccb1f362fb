import type { Entry } from "./entries.ts";
import { entryLines, type Layout } from "./entry-lines.ts";

const MOST_ENTRIES = 2000;

/** Entries as lines. Each is laid out once for a width, and they are added at the end, so scrollback stays put. */
export class Transcript {
  #entries: Entry[] = [];
  #laidOut = new WeakMap<Entry, string[]>();
  #layout: Layout | undefined;

  add(entries: Entry[]): void {
    for (const entry of entries) {
      if (entry.key) this.#entries = this.#entries.filter(({ key }) => key !== entry.key);
      this.#entries.push(entry);
    }
    // Half at once, since each cut redraws the whole screen.
    if (this.#entries.length > MOST_ENTRIES) this.#entries = this.#entries.slice(-MOST_ENTRIES / 2);
  }

  /** @param live What is still changing. It follows the rest. */
  lines(live: Entry[], layout: Layout): string[] {
    if (layout.width !== this.#layout?.width || layout.unfolded !== this.#layout.unfolded)
      this.#laidOut = new WeakMap();
    this.#layout = layout;
    const all: string[] = [];
    let group: string | undefined;
    for (const entry of [...this.#entries, ...live]) {
      const lines = this.#laidOut.get(entry) ?? entryLines(entry, layout);
      this.#laidOut.set(entry, lines);
      if (lines.length === 0) continue;
      if (all.length > 0 && (group === undefined || group !== entry.group)) all.push("");
      for (const line of lines) all.push(line);
      group = entry.group;
    }
    return all;
  }
}
