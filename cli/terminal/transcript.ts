import type { Entry } from "./entries.ts";
import { entryLines, type Layout } from "./entry-lines.ts";

const MOST_ENTRIES = 2000;

/** Entries as lines. Each is laid out once for a width, and they are added at the end, so scrollback stays put. */
export class Transcript {
  #entries: Entry[] = [];
  #most = MOST_ENTRIES;
  #laidOut = new WeakMap<Entry, string[]>();
  #layout: Layout | undefined;

  /** When that makes it drop its oldest part, returns the last event of that part. */
  add(entries: Entry[]): number | undefined {
    for (const entry of entries) {
      if (entry.key) this.#entries = this.#entries.filter(({ key }) => key !== entry.key);
      this.#entries.push(entry);
    }
    if (this.#entries.length <= this.#most) return undefined;
    // Many at once, since each cut redraws the whole screen.
    const cut = this.#entries
      .splice(0, this.#entries.length - MOST_ENTRIES / 2)
      .findLast(({ seq }) => seq)?.seq;
    this.#entries = this.#entries.filter(({ seq }) => cut === undefined || seq !== cut);
    this.#most = MOST_ENTRIES;
    return cut;
  }

  /** Puts entries before the first one, and makes room for them. */
  prepend(entries: Entry[]): void {
    const all = [...entries, ...this.#entries];
    const latest = new Map(all.map((entry) => [entry.key, entry]));
    this.#entries = all.filter((entry) => !entry.key || latest.get(entry.key) === entry);
    this.#most += entries.length;
  }

  /**
   * @param live What is still changing. It follows the rest.
   * @param head What stays at the top.
   */
  lines(live: Entry[], layout: Layout, head: Entry[] = []): string[] {
    if (layout.width !== this.#layout?.width || layout.unfolded !== this.#layout.unfolded)
      this.#laidOut = new WeakMap();
    this.#layout = layout;
    const all: string[] = [];
    let group: string | undefined;
    for (const entry of [...head, ...this.#entries, ...live]) {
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
