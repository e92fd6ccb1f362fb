// Turns what a program printed into the text that a terminal would be left showing.
import { stripVTControlCharacters } from "node:util";

/** How far up the cursor can go. Lines above that are final. */
const SCREEN_LINES = 200;
/** A longer line is no progress bar, and redrawing it would be slow. */
const MAX_REDRAWN_CHARS = 10_000;
/** How much of a chunk's end may be an escape sequence that the next chunk completes. */
const MAX_ESCAPE_CHARS = 256;
const ESCAPE = "\x1b";
/** What moves the cursor or erases. Splitting on it gives text and controls in turn. */
const CONTROL = new RegExp(`([\\n\\r\\b]|${ESCAPE}\\[\\d{0,4}[ABEFGJK])`);

/** Drops colour codes, and replaces the control characters that some model hosts refuse. */
export function stripControls(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\t\n\r]/gu, "\ufffd");
}

/** Returns output as plain text, with only the last frame of whatever was redrawn. */
export function plainText(output: string): string {
  const screen = new Screen();
  return screen.write(output) + screen.end();
}

/** A terminal of unlimited width. An emulator would wrap lines and turn tabs into spaces. */
export class Screen {
  private readonly lines = [""];
  private row = 0;
  private column = 0;
  private heldBack = "";

  /** Takes more output, and returns the lines that have scrolled off the top. */
  write(output: string): string {
    const text = this.heldBack + output;
    const escapeAt = text.indexOf(ESCAPE, text.length - MAX_ESCAPE_CHARS);
    const end = escapeAt < 0 ? text.length : escapeAt;
    this.heldBack = text.slice(end);
    this.draw(text.slice(0, end));

    const scrolled = this.lines.splice(0, Math.max(0, this.row - SCREEN_LINES));
    this.row -= scrolled.length;
    return scrolled.length > 0 ? `${scrolled.join("\n")}\n` : "";
  }

  /** Returns what is left on the screen when the output has ended. */
  end(): string {
    this.draw(this.heldBack);
    return this.lines.join("\n");
  }

  private get line(): string {
    return this.lines[this.row] ?? "";
  }

  private draw(text: string): void {
    const hasOtherControls = /[^\P{Cc}\t\n]/u.test(text);

    for (const [index, part] of text.split(CONTROL).entries()) {
      if (index % 2 === 1) this.obey(part);
      else if (part) this.print(hasOtherControls ? stripControls(part) : part);
    }
  }

  private print(text: string): void {
    if (this.column < this.line.length && this.line.length > MAX_REDRAWN_CHARS) this.moveDown();

    const { line, column } = this;
    this.column += text.length;
    if (column >= line.length) this.lines[this.row] = line.padEnd(column) + text;
    else this.lines[this.row] = line.slice(0, column) + text + line.slice(this.column);
  }

  private obey(control: string): void {
    if (control === "\n") this.moveDown();
    else if (control === "\r") this.column = 0;
    else if (control === "\b") this.column = Math.max(0, this.column - 1);
    else this.obeyEscape(control.slice(-1), Number(control.slice(2, -1)));
  }

  private obeyEscape(letter: string, number: number): void {
    const count = number || 1;

    if ("AF".includes(letter)) this.row = Math.max(0, this.row - count);
    if ("BE".includes(letter)) this.row = Math.min(this.lines.length - 1, this.row + count);
    if ("EF".includes(letter)) this.column = 0;
    if (letter === "G") this.column = count - 1;
    if (letter === "K") this.lines[this.row] = number === 0 ? this.line.slice(0, this.column) : "";

    // Only what is below the cursor is erased: a program that clears the screen loses nothing.
    if (letter === "J" && number === 0) {
      this.lines.splice(this.row, Number.POSITIVE_INFINITY, this.line.slice(0, this.column));
    }
  }

  private moveDown(): void {
    this.row++;
    this.column = 0;
    if (this.row === this.lines.length) this.lines.push("");
  }
}
