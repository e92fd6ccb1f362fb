/** Output counts as a runaway when this much of its end is one piece of text, again and again. */
const WINDOW_CHARS = 16_384;
const MAX_PERIOD_CHARS = 2048;
const CHECK_EVERY_CHARS = 4096;
/** Output that came in a few large parts is already written, so to cut it would save nothing. */
const MIN_PIECES = 64;

/** Notices when a model that is streaming its output has fallen into a loop. */
export class RepetitionDetector {
  private tail = "";
  private uncheckedChars = 0;
  private pieces = 0;

  /** Takes the next piece of output, and returns whether the output now ends in a loop. */
  push(piece: string): boolean {
    this.tail += piece;
    this.uncheckedChars += piece.length;
    this.pieces += 1;
    if (this.uncheckedChars < CHECK_EVERY_CHARS) return false;

    this.uncheckedChars = 0;
    this.tail = this.tail.slice(-WINDOW_CHARS);
    return this.pieces >= MIN_PIECES && this.tail.length === WINDOW_CHARS && isPeriodic(this.tail);
  }
}

/** Text has a period when it equals itself shifted by that much. */
function isPeriodic(text: string): boolean {
  const period = text.indexOf(text.slice(0, -MAX_PERIOD_CHARS), 1);
  return period > 0 && text.startsWith(text.slice(period));
}
