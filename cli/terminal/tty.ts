import { StdinBuffer, setKittyProtocolActive, type Terminal } from "./pi-tui.ts";

// Bracketed paste, then xterm's and kitty's ways to tell Shift+Enter from Enter. A terminal ignores those it lacks.
const MODES_ON = "\x1b[?2004h\x1b[>4;2m\x1b[>1u\x1b[?u";
const MODES_OFF = "\x1b[<u\x1b[>4;0m\x1b[?2004l\x1b[0m\x1b[?25h";

/** This process's terminal. Between `start` and `stop` it is in raw mode, which any exit of the process undoes. */
export class Tty implements Terminal {
  kittyProtocolActive = false;
  #release: (() => void) | undefined;

  start(onInput: (data: string) => void, onResize: () => void): void {
    const { stdin, stdout } = process;
    const keys = new StdinBuffer();
    keys.on("paste", (text) => onInput(`\x1b[200~${text}\x1b[201~`));
    keys.on("data", (key) => {
      if (!key.startsWith("\x1b[?") || !key.endsWith("u")) return onInput(key);
      this.kittyProtocolActive = true;
      setKittyProtocolActive(true);
    });
    const read = (data: string): void => keys.process(data);
    const restore = (): void => this.stop();
    // A terminal that has hung up fails every call; that is the same news as the signal.
    const hungUp = (): void => void process.emit("SIGHUP");
    process.on("exit", restore);
    stdin.on("error", hungUp).setRawMode(true).setEncoding("utf8").on("data", read).resume();
    stdout.on("error", hungUp).on("resize", onResize);
    this.write(MODES_ON);
    this.#release = () => {
      process.off("exit", restore);
      keys.destroy();
      stdout.off("resize", onResize);
      this.write(MODES_OFF);
      stdin.off("data", read).pause().setRawMode(false);
      if (!stdin.isRaw) for (const stream of [stdin, stdout]) stream.off("error", hungUp);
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

  write = (data: string): void => void process.stdout.write(data);
  hideCursor = (): void => this.write("\x1b[?25l");
  showCursor = (): void => this.write("\x1b[?25h");
  moveBy = (lines: number): void =>
    this.write(lines === 0 ? "" : `\x1b[${Math.abs(lines)}${lines > 0 ? "B" : "A"}`);
  clearLine = (): void => this.write("\x1b[K");
  clearFromCursor = (): void => this.write("\x1b[J");
  clearScreen = (): void => this.write("\x1b[2J\x1b[H");
  setTitle = (title: string): void => this.write(`\x1b]0;${title}\x07`);
  setProgress = (active: boolean): void => this.write(`\x1b]9;4;${active ? 3 : 0}\x07`);
  /** Key releases are never asked for, so none is on its way when the modes are turned off. */
  drainInput = (): Promise<void> => Promise.resolve();
}
