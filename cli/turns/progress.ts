import type { ChiEvent, Schemas } from "chi-sdk";
import { toOneLine } from "../io/escape.ts";
import type { Output } from "../io/output.ts";

const REDRAW_MS = 250;

const ERASE_LINE = "\r\x1b[K";
const DIM = "\x1b[2m";
const RESET = "\x1b[0m";

/** Shows a session's tool calls and notices on a terminal, above a status line that it erases. */
export class Progress {
  readonly #startedAt = Date.now();
  readonly #notices = new Set<string>();
  readonly #timer = setInterval(() => this.#drawStatus(), REDRAW_MS);
  #activity = "waiting";

  constructor(private readonly terminal: Output) {}

  readonly showEvent = (event: ChiEvent): void => {
    switch (event.type) {
      case "turn.started":
      case "turn.unpaused":
      case "tool.finished":
        this.#activity = "waiting for the model";
        break;

      case "turn.paused":
        this.#activity = `paused until ${event.paused_until}`;
        break;

      case "message.delta":
        this.#activity = event.channel === "reasoning" ? "thinking" : "writing";
        break;

      case "tool.started":
        this.#activity = `running ${event.call.name}`;
        this.printLine(this.#fitToWidth(`> ${describeCall(event.call)}`));
        break;

      case "check.started":
        this.#activity = "running the check";
        this.printLine(this.#fitToWidth(`> check ${event.until}`));
        break;

      case "check.finished":
        this.#activity = "waiting for the model";
        break;

      case "notice":
        this.#notices.add(event.text);
        this.printLine(`! ${event.text}`);
        break;
    }
  };

  /** Prints a line that stays, above the status line. */
  printLine(text: string): void {
    this.terminal.raw(`${ERASE_LINE}${toOneLine(text)}\n`);
    this.#drawStatus();
  }

  hasShownNotice(text: string): boolean {
    return this.#notices.has(text);
  }

  /** Erases the status line. */
  stop(): void {
    clearInterval(this.#timer);
    this.terminal.raw(ERASE_LINE);
  }

  #drawStatus(): void {
    const seconds = Math.floor((Date.now() - this.#startedAt) / 1000);
    const status = this.#fitToWidth(`${this.#activity}, ${seconds} s`);
    this.terminal.raw(`${ERASE_LINE}${DIM}${status}${RESET}`);
  }

  #fitToWidth(text: string): string {
    const line = toOneLine(text);
    const room = (this.terminal.stream.columns || 80) - 1;
    return line.length > room ? `${line.slice(0, room - 1)}…` : line;
  }
}

function describeCall({ name, arguments: input }: Schemas["ToolCall"]): string {
  const subjects = [input.command, input.pattern, input.path, input.url];
  const subject = subjects.find((value) => typeof value === "string");
  return `${name} ${subject ?? ""}`;
}
