import { errnoOf } from "../local.ts";
import { escapeForTerminal, formatJsonLine, toOneLine } from "./escape.ts";

/** The errors of a write whose reader has gone away. */
const READER_GONE = ["EPIPE", "ECONNRESET"];

/** Stdout or stderr. When its reader goes away, as `head` does, the command still finishes. */
export class Output {
  readonly #open: () => NodeJS.WriteStream;
  #stream: NodeJS.WriteStream | undefined;
  #lastWrite: Promise<void> = Promise.resolve();
  #error: Error | undefined;

  /** @param open Called on first use, since Node takes some milliseconds to make a stream. */
  constructor(open: () => NodeJS.WriteStream) {
    this.#open = open;
  }

  get stream(): NodeJS.WriteStream {
    this.#stream ??= this.#open().on("error", (error) => {
      this.#error ??= error;
    });
    return this.#stream;
  }

  /** Writes text unescaped, so it is only for text that chi made itself. */
  raw(text: string | Uint8Array): void {
    if (this.#error) return;

    this.#lastWrite = new Promise((resolve) => {
      this.stream.write(text, (error) => {
        if (error) this.#error ??= error;
        resolve();
      });
    });
  }

  /** Writes text of any number of lines, with its control characters escaped. */
  line(text: string): void {
    this.raw(`${escapeForTerminal(text)}\n`);
  }

  /** Writes a result that a program may read: escaped on a terminal, and exact anywhere else. */
  result(text: string): void {
    const shown = this.stream.isTTY ? escapeForTerminal(text) : text;
    this.raw(shown.endsWith("\n") ? shown : `${shown}\n`);
  }

  /** Writes a stream, escaped on a terminal and exact anywhere else. Returns its size in bytes. */
  async bytes(chunks: AsyncIterable<Uint8Array>): Promise<number> {
    const decoder = this.stream.isTTY ? new TextDecoder() : undefined;
    let size = 0;

    for await (const chunk of chunks) {
      this.raw(decoder ? escapeForTerminal(decoder.decode(chunk, { stream: true })) : chunk);
      size += chunk.length;

      await this.#lastWrite;
      if (this.#error) break;
    }
    return size;
  }

  /** Writes one line of JSON. */
  json(value: unknown): void {
    this.raw(`${formatJsonLine(value)}\n`);
  }

  /** Writes aligned columns, with one line for each row whatever its cells hold. */
  table(rows: ReadonlyArray<readonly string[]>): void {
    const cells = rows.map((row) => row.map(toOneLine));

    const widths: number[] = [];
    for (const row of cells) {
      for (const [column, cell] of row.entries()) {
        widths[column] = Math.max(widths[column] ?? 0, cell.length);
      }
    }

    const lines = cells.map((row) => {
      const padded = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
      return `${padded.join("  ").trimEnd()}\n`;
    });
    this.raw(lines.join(""));
  }

  /** Writes a table of one row. */
  row(...cells: string[]): void {
    this.table([cells]);
  }

  /** Writes a table of names and values, without the names that have no value. */
  fields(values: Record<string, string | number | null | undefined>): void {
    const rows = Object.entries(values).map(([name, value]) => [name, String(value ?? "")]);
    this.table(rows.filter(([, value]) => value !== ""));
  }

  /** Resolves once all is written. Returns the error, if output that had a reader was lost. */
  async flush(): Promise<Error | undefined> {
    await this.#lastWrite;

    if (READER_GONE.includes(errnoOf(this.#error) ?? "")) return undefined;
    return this.#error;
  }
}

/** Returns a number with its noun, such as "1 line" or "2 lines". */
export function formatCount(count: number, noun: string): string {
  return count === 1 ? `1 ${noun}` : `${count} ${noun}s`;
}

/** Returns a cost for a table. There is none where the model has no prices. */
export function formatCost(cost: number | undefined): string {
  return cost?.toFixed(4) ?? "-";
}

/** Returns a limit in the unit that it was stated in. */
export function formatSize(bytes: number): string {
  if (bytes % 2 ** 30 === 0) return `${bytes / 2 ** 30} GiB`;
  if (bytes % 2 ** 20 === 0) return `${bytes / 2 ** 20} MiB`;
  if (bytes % 1e6 === 0) return `${bytes / 1e6} MB`;
  return `${bytes / 1024} KiB`;
}

/** Returns the start of a session's id, which is enough to name it. */
export function shortenId(id: string): string {
  return id.slice(0, 8);
}
