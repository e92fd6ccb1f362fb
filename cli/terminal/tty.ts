import { PASTE_END, PASTE_START, PasteDetector } from "./paste-detector.ts";
import { StdinBuffer, setKittyProtocolActive, type Terminal } from "./pi-tui.ts";

// Bracketed paste, then xterm's and kitty's ways to tell Shift+Enter from Enter. A terminal ignores
// the modes that it lacks.
const MODES_ON = "\x1b[?2004h\x1b[>4;2m\x1b[>1u\x1b[?u";
const MODES_OFF = "\x1b[<u\x1b[>4;0m\x1b[?2004l\x1b[0m\x1b[?25h";

/** This process's terminal. From `start` it is in raw mode, until `stop` or any exit. */
export class Tty implements Terminal {
  kittyProtocolActive = false;
  #release: (() => void) | undefined;

  start(onInput: (data: string) => void, onResize: () => void): void {
    const { stdin, stdout } = process;
    const pastes = new PasteDetector(onInput);
    const keys = this.#createKeyParser((key) => pastes.add(key));

    const onData = (data: string): void => {
      keys.process(data);
      pastes.settle();
    };
    const onExit = (): void => this.stop();
    // A terminal that has hung up fails every call, which means the same as the signal.
    const onError = (): void => void process.emit("SIGHUP");

    process.on("exit", onExit);
    stdin.on("error", onError).setRawMode(true).setEncoding("utf8").on("data", onData).resume();
    stdout.on("error", onError).on("resize", onResize);
    this.write(MODES_ON);

    this.#release = () => {
      process.off("exit", onExit);
      keys.destroy();
      pastes.destroy();
      stdout.off("resize", onResize);

      this.write(MODES_OFF);
      stdin.off("data", onData).pause().setRawMode(false);

      // If raw mode could not be left, the terminal is gone and more errors will come.
      if (stdin.isRaw) return;
      stdin.off("error", onError);
      stdout.off("error", onError);
    };
  }

  stop(): void {
    const release = this.#release;
    this.#release = undefined;
    release?.();
  }

  get columns(): number {
    return process.stdout.columns || 80;
  }

  get rows(): number {
    return process.stdout.rows || 24;
  }

  write(data: string): void {
    process.stdout.write(data);
  }

  moveBy(lines: number): void {
    if (lines > 0) this.write(`\x1b[${lines}B`);
    if (lines < 0) this.write(`\x1b[${-lines}A`);
  }

  hideCursor = (): void => this.write("\x1b[?25l");
  showCursor = (): void => this.write("\x1b[?25h");
  clearLine = (): void => this.write("\x1b[K");
  clearFromCursor = (): void => this.write("\x1b[J");
  clearScreen = (): void => this.write("\x1b[2J\x1b[H");
  setTitle = (title: string): void => this.write(`\x1b]0;${title}\x07`);
  setProgress = (active: boolean): void => this.write(`\x1b]9;4;${active ? 3 : 0}\x07`);

  /** Key releases are never asked for, so none is on its way when the modes are turned off. */
  async drainInput(): Promise<void> {}

  /** Splits what is read into single keys and whole pastes. */
  #createKeyParser(onInput: (data: string) => void): StdinBuffer {
    const keys = new StdinBuffer();
    keys.on("paste", (text) => onInput(PASTE_START + text + PASTE_END));

    keys.on("data", (key) => {
      const isKittyReply = key.startsWith("\x1b[?") && key.endsWith("u");
      if (!isKittyReply) return onInput(key);

      this.kittyProtocolActive = true;
      setKittyProtocolActive(true);
    });

    return keys;
  }
}
