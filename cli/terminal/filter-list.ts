import { MIN_EDITOR_WIDTH } from "./composer.ts";
import { Input, parseKey } from "./pi-tui.ts";
import { clipLine } from "./render-entry.ts";
import type { Theme } from "./theme.ts";

const VISIBLE_ROWS = 12;

const KEY_HINTS = "type to filter · ↑↓ enter · esc closes";

export interface ListRow {
  /** What choosing it gives. */
  value: string;
  /** It is listed while this has every word that was typed. */
  searchText: string;
  render(context: { width: number; isSelected: boolean; words: string[] }): string;
}

export interface FilterListOptions {
  title: string;
  /** Undefined while they are being fetched. */
  rows: ListRow[] | undefined;
  theme: Theme;
  /** Gets the chosen row's value, or undefined if the list was closed. */
  onDone(value: string | undefined): void;
}

/** A list to choose from, which narrows as the person types. */
export class FilterList {
  readonly #filter = new Input();
  #rows: ListRow[] | undefined;
  #words: string[] = [];
  #matches: ListRow[] = [];
  /** Enter came before the rows did. */
  #choosesOnArrival = false;
  #selected = 0;

  constructor(private readonly options: FilterListOptions) {
    this.#filter.focused = true;
    if (options.rows) this.setRows(options.rows);
  }

  setRows(rows: ListRow[]): void {
    this.#rows = rows;
    this.#findMatches();
    if (this.#choosesOnArrival) this.#choose();
  }

  close(): void {
    this.options.onDone(undefined);
  }

  render(width: number): string[] {
    const { theme, title } = this.options;
    const total = this.#matches.length;
    const first = Math.max(0, Math.min(this.#selected - VISIBLE_ROWS / 2, total - VISIBLE_ROWS));

    const rows = this.#matches.slice(first, first + VISIBLE_ROWS).map((row, index) => {
      const isSelected = first + index === this.#selected;
      return row.render({ width, isSelected, words: this.#words });
    });

    const lines = [
      `${theme.bold(title)}  ${theme.dim(KEY_HINTS)}`,
      ...this.#filter.render(Math.max(width, MIN_EDITOR_WIDTH)),
      ...rows,
      theme.dim(`  ${this.#describePosition()}`),
    ];
    return lines.map((line) => clipLine(line, width));
  }

  handleInput(data: string): void {
    switch (parseKey(data)) {
      case "enter":
        this.#choose();
        break;
      case "escape":
      case "ctrl+c":
      case "ctrl+d":
        this.close();
        break;
      case "up":
        this.#moveSelection(-1);
        break;
      // In a shell, Ctrl+R again goes to the next match.
      case "ctrl+r":
      case "down":
        this.#moveSelection(1);
        break;
      default:
        this.#editFilter(data);
    }
  }

  #describePosition(): string {
    if (!this.#rows) return "Loading.";
    if (this.#matches.length === 0) return "Nothing matches.";
    return `${this.#selected + 1} of ${this.#matches.length}`;
  }

  #choose(): void {
    const selected = this.#matches[this.#selected];
    if (selected) this.options.onDone(selected.value);
    else this.#choosesOnArrival = !this.#rows;
  }

  #moveSelection(step: number): void {
    this.#selected = Math.max(0, Math.min(this.#matches.length - 1, this.#selected + step));
  }

  #editFilter(data: string): void {
    this.#filter.handleInput(data);
    this.#words = this.#filter.getValue().toLowerCase().split(" ").filter(Boolean);
    this.#findMatches();
  }

  #findMatches(): void {
    this.#matches = (this.#rows ?? []).filter(({ searchText }) => {
      const text = searchText.toLowerCase();
      return this.#words.every((word) => text.includes(word));
    });
    this.#selected = 0;
  }
}
