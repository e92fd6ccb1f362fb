import { forTerminal, jsonLine, oneLine } from "./escape.ts";
import { errnoOf } from "./local.ts";

/** Stdout or stderr. When its reader goes away, as `head` does, the command still finishes its work. */
export class Output {
  readonly #open: () => NodeJS.WriteStream;
  #stream: NodeJS.WriteStream | undefined;
  #written: Promise<unknown> = Promise.resolve();
  #error: Error | undefined;

  /** @param open Called on first use, since making a standard stream takes Node a few milliseconds. */
  constructor(open: () => NodeJS.WriteStream) {
    this.#open = open;
  }

  get stream(): NodeJS.WriteStream {
    this.#stream ??= this.#open().on("error", (error) => {
      this.#error ??= error;
    });
    return this.#stream;
  }

  /** Writes as it is: only for text that chi made itself. */
  raw(text: string): void {
    if (this.#error) return;
    this.#written = new Promise<void>((resolve) =>
      this.stream.write(text, (error) => {
        this.#error ??= error ?? undefined;
        resolve();
      }),
    );
  }

  /** Text of any number of lines, with its control characters shown and not obeyed. */
  line(text: string): void {
    this.raw(`${forTerminal(text)}\n`);
  }

  /** A result that a program may read: escaped on a terminal, exact anywhere else. */
  result(text: string): void {
    const shown = this.stream.isTTY ? forTerminal(text) : text;
    this.raw(shown.endsWith("\n") ? shown : `${shown}\n`);
  }

  json(value: unknown): void {
    this.raw(`${jsonLine(value)}\n`);
  }

  /** Aligned columns, a line for each row whatever its cells hold. */
  table(rows: ReadonlyArray<readonly string[]>): void {
    const cells = rows.map((row) => row.map(oneLine));
    const widths = (cells[0] ?? []).map((_, column) =>
      cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    );
    const padded = (row: string[]): string[] =>
      row.map((cell, i) => (i < row.length - 1 ? cell.padEnd(widths[i] ?? 0) : cell));
    this.raw(cells.map((row) => `${padded(row).join("  ").trimEnd()}\n`).join(""));
  }

  /** A table of names and values, without the rows that have no value. */
  fields(values: Record<string, string | number | null | undefined>): void {
    this.table(
      Object.entries(values).flatMap(([name, value]) =>
        (value ?? "") === "" ? [] : [[name, `${value}`]],
      ),
    );
  }

  /** Resolves once all is written, with the error that lost output if there was one. */
  async flush(): Promise<Error | undefined> {
    await this.#written;
    return ["EPIPE", "ECONNRESET"].includes(errnoOf(this.#error) ?? "") ? undefined : this.#error;
  }
}

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? "" : "s"}`;
