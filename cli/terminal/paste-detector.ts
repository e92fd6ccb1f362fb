/** What a terminal puts around pasted text. */
export const PASTE_START = "\x1b[200~";
export const PASTE_END = "\x1b[201~";

/** Nobody types a key this soon after Enter. */
const AFTER_ENTER_MS = 15;
/** A long paste comes in pieces, and over a network there are gaps between them. */
const END_OF_PASTE_MS = 100;

/** A character, a tab, a line break, or a colour code as copied output has them. */
const TEXT_KEY = /^(?:[\P{Cc}\t\r\n]|\p{Cc}\[[\d;]*m)$/u;
/** An Enter that more text follows, or a tab on a later line. */
const PASTED_LINES = /\r[^\r]|\n.*\t/;

/**
 * Marks a paste that the terminal did not. Its line breaks arrive as Enter, and would each send a
 * message. They are told from a person's Enter by the text that follows at once.
 */
export class PasteDetector {
  #held: string[] = [];
  #timer: NodeJS.Timeout | undefined;
  #immediate: NodeJS.Immediate | undefined;

  constructor(private readonly onInput: (data: string) => void) {}

  /** Takes one key, or one marked paste. */
  add(key: string): void {
    if (TEXT_KEY.test(key)) {
      this.#held.push(key);
      return;
    }

    this.#release();
    this.onInput(key);
  }

  /** Call it when all that was read has been added. It passes on whatever cannot be a paste. */
  settle(): void {
    if (this.#holdsPaste()) this.#releaseAfter(END_OF_PASTE_MS);
    else if (this.#held.at(-1) === "\r") this.#releaseAfter(AFTER_ENTER_MS);
    else this.#release();
  }

  /** Stops waiting. What is held is dropped. */
  destroy(): void {
    this.#cancelTimer();
    this.#held = [];
  }

  #holdsPaste(): boolean {
    return PASTED_LINES.test(this.#held.join(""));
  }

  #releaseAfter(milliseconds: number): void {
    this.#cancelTimer();

    // In a busy process a timer runs before the input that has come meanwhile is read.
    this.#timer = setTimeout(() => {
      this.#immediate = setImmediate(() => this.#release());
    }, milliseconds);
  }

  #release(): void {
    const inputs = this.#holdsPaste()
      ? [PASTE_START + this.#held.join("") + PASTE_END]
      : this.#held;

    this.destroy();
    for (const input of inputs) this.onInput(input);
  }

  #cancelTimer(): void {
    clearTimeout(this.#timer);
    clearImmediate(this.#immediate);
  }
}
