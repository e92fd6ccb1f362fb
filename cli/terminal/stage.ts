import { constants } from "node:os";
import { type Component, matchesKey, setCapabilities, TUI } from "./pi-tui.ts";
import { Tty } from "./tty.ts";

const SIGNALS = ["SIGTERM", "SIGHUP", "SIGQUIT"] as const;

export interface Scene {
  /** No line may be wider than `width`. */
  lines(width: number): string[];
  press(data: string): void;
}

/** Holds the terminal for one scene, and gives it back on `close`, on Ctrl+Z and on any exit. */
export class Stage {
  readonly tui = new TUI(new Tty());
  #finish: ((exitCode?: number) => void) | undefined;
  #drawn: (() => void) | undefined;
  readonly #onSignal = (signal: NodeJS.Signals = "SIGHUP"): void =>
    this.#finish?.(128 + constants.signals[signal]);

  constructor(scene: Scene) {
    // A link shows its address, so its text cannot pass it off as another.
    setCapabilities({ images: null, trueColor: false, hyperlinks: false });
    const root: Component = {
      render: (width) => {
        this.#drawn?.();
        return scene.lines(width);
      },
      handleInput: (data) => (matchesKey(data, "ctrl+z") ? this.#suspend() : scene.press(data)),
      invalidate: () => undefined,
    };
    this.tui.addChild(root);
    this.tui.setFocus(root);
  }

  /** Resolves on `end`, or with an exit code when a signal asks the process to end. */
  play(): Promise<number | undefined> {
    for (const signal of SIGNALS) process.on(signal, this.#onSignal);
    this.tui.start();
    return new Promise((resolve) => {
      this.#finish = resolve;
    });
  }

  redraw(): void {
    this.tui.requestRender();
  }

  end(): void {
    this.#finish?.();
  }

  /** Draws the scene a last time, which is what stays on the screen. */
  async close(): Promise<void> {
    await new Promise<void>((resolve) => {
      this.#drawn = resolve;
      this.redraw();
    });
    this.tui.stop();
    for (const signal of SIGNALS) process.off(signal, this.#onSignal);
  }

  #suspend(): void {
    this.tui.stop();
    // The call returns when the shell continues this process, or at once where there is no job control.
    process.kill(process.pid, "SIGTSTP");
    this.tui.start();
    this.tui.requestRender(true);
  }
}
