import { getSignalExitCode, OTHER_ENDING_SIGNALS } from "../signals.ts";
import { type Component, matchesKey, setCapabilities, TUI } from "./pi-tui.ts";
import { Tty } from "./tty.ts";

/** What a `Display` shows, and hands the keys to. */
export interface DisplayContent {
  /** No line may be wider than `width`. */
  render(width: number): string[];
  handleInput(data: string): void;
}

/** Takes over the terminal, and gives it back on `close`, on Ctrl+Z and on any exit. */
export class Display {
  readonly tui = new TUI(new Tty());
  #onFinish: ((exitCode?: number) => void) | undefined;
  #onRender: (() => void) | undefined;
  /** Set while another program has the terminal. */
  #loan: Promise<unknown> | undefined;

  /** `Tty` emits SIGHUP itself, with no argument. */
  readonly #onSignal = (signal: NodeJS.Signals = "SIGHUP"): void => {
    this.#onFinish?.(getSignalExitCode(signal));
  };

  constructor(content: DisplayContent) {
    // A link shows its address, so that its text cannot pass it off as another.
    setCapabilities({ images: null, trueColor: false, hyperlinks: false });

    const root: Component = {
      render: (width) => {
        this.#onRender?.();
        return content.render(width);
      },
      handleInput: (data) => {
        if (matchesKey(data, "ctrl+z")) this.#suspend();
        else content.handleInput(data);
      },
      invalidate: () => undefined,
    };
    this.tui.addChild(root);
    this.tui.setFocus(root);
  }

  /** Resolves on `finish`, or with an exit code when a signal asks the process to end. */
  run(): Promise<number | undefined> {
    for (const signal of OTHER_ENDING_SIGNALS) process.on(signal, this.#onSignal);
    this.tui.start();

    return new Promise((resolve) => {
      this.#onFinish = resolve;
    });
  }

  redraw(): void {
    this.tui.requestRender();
  }

  ringBell(): void {
    this.tui.terminal.write("\x07");
  }

  /** Leaves the terminal to another program until `use` ends, and then draws everything again. */
  lend<T>(use: () => Promise<T>): Promise<T> {
    this.tui.stop();

    const result = use().finally(() => {
      this.#loan = undefined;
      this.#resume();
    });
    this.#loan = Promise.allSettled([result]);
    return result;
  }

  /** Ends `run`. The content stays live until `close`. */
  finish(): void {
    this.#onFinish?.();
  }

  /** Draws the content a last time, which is what stays on the screen. */
  async close(): Promise<void> {
    await this.#loan;
    await new Promise<void>((resolve) => {
      this.#onRender = resolve;
      this.redraw();
    });

    this.tui.stop();
    for (const signal of OTHER_ENDING_SIGNALS) process.off(signal, this.#onSignal);
  }

  #suspend(): void {
    this.tui.stop();

    // This returns when the shell continues the process, or at once where there is no job control.
    process.kill(process.pid, "SIGTSTP");
    this.#resume();
  }

  #resume(): void {
    this.tui.start();
    this.tui.requestRender(true);
  }
}
