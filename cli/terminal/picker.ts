import type { Session } from "chi-sdk";
import { Failure } from "../failure.ts";
import { toOneLine } from "../io/escape.ts";
import { shortenId } from "../io/output.ts";
import { MIN_EDITOR_WIDTH } from "./composer.ts";
import { Display, type DisplayContent } from "./display.ts";
import { Input, parseKey, truncateToWidth } from "./pi-tui.ts";
import { clipLine } from "./render-entry.ts";
import type { Theme, Tone } from "./theme.ts";

const VISIBLE_ROWS = 12;

/** The columns that a row's status, age, id and gaps take. Its name and folder share the rest. */
const FIXED_WIDTH = 32;
const NAME_SHARE = 0.65;
const MIN_NAME_WIDTH = 16;

const KEY_HINTS = "type to filter · ↑↓ enter · esc leaves";

const STATUS_TONES: Record<Session["status"], Tone> = {
  waiting: "warn",
  running: "good",
  idle: "dim",
  stopped: "dim",
};

/** Lets the person pick a session, filtering as they type. Returns undefined if they leave. */
export function pickSession(sessions: Session[], theme: Theme): Promise<string | undefined> {
  return new Picker(sessions, theme).run();
}

/** Returns what a session is called in a list. */
export function getSessionName({ title, preview }: Session): string {
  return toOneLine(title ?? (preview || "(empty)"));
}

class Picker implements DisplayContent {
  readonly #display = new Display(this);
  readonly #filter = new Input();
  #matches: Session[];
  #selected = 0;
  #pickedId: string | undefined;
  #isClosing = false;

  constructor(
    private readonly sessions: Session[],
    private readonly theme: Theme,
  ) {
    this.#matches = sessions;
    this.#filter.focused = true;
  }

  async run(): Promise<string | undefined> {
    const exitCode = await this.#display.run();

    this.#isClosing = true;
    await this.#display.close();

    if (exitCode !== undefined) throw new Failure("Interrupted.", exitCode);
    return this.#pickedId;
  }

  render(width: number): string[] {
    if (this.#isClosing) return [""];

    const { theme } = this;
    const total = this.#matches.length;
    const first = Math.max(0, Math.min(this.#selected - VISIBLE_ROWS / 2, total - VISIBLE_ROWS));
    const visible = this.#matches.slice(first, first + VISIBLE_ROWS);

    const lines = [
      `${theme.bold("Attach to a session")}  ${theme.dim(KEY_HINTS)}`,
      ...this.#filter.render(Math.max(width, MIN_EDITOR_WIDTH)),
      ...visible.map((session) => this.#renderRow(session, width)),
      theme.dim(total > 0 ? `  ${this.#selected + 1} of ${total}` : "  Nothing matches."),
    ];
    return lines.map((line) => clipLine(line, width));
  }

  handleInput(data: string): void {
    switch (parseKey(data)) {
      case "enter":
        this.#pickedId = this.#matches[this.#selected]?.id;
        if (this.#pickedId) this.#display.finish();
        break;
      case "escape":
      case "ctrl+c":
      case "ctrl+d":
        this.#display.finish();
        break;
      case "up":
        this.#moveSelection(-1);
        break;
      case "down":
        this.#moveSelection(1);
        break;
      default:
        this.#editFilter(data);
    }
  }

  #moveSelection(step: number): void {
    this.#selected = Math.max(0, Math.min(this.#matches.length - 1, this.#selected + step));
  }

  #editFilter(data: string): void {
    this.#filter.handleInput(data);
    const words = this.#filter.getValue().toLowerCase().split(" ");

    this.#matches = this.sessions.filter(({ id, title, preview, dir }) => {
      const text = [id, title, preview, dir].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    });
    this.#selected = 0;
  }

  #renderRow(session: Session, width: number): string {
    const { theme } = this;
    const { id, status, dir, updated_at } = session;

    const nameWidth = Math.max(MIN_NAME_WIDTH, Math.floor((width - FIXED_WIDTH) * NAME_SHARE));
    const name = truncateToWidth(getSessionName(session), nameWidth, "…", true);
    const folder = toOneLine(dir.split("/").at(-1) || dir);
    const isSelected = session === this.#matches[this.#selected];

    return [
      isSelected ? theme.accent(`❯ ${name}`) : `  ${name}`,
      theme[STATUS_TONES[status]](status.padEnd(7)),
      theme.dim(`${formatShortAge(updated_at).padStart(6)}  ${shortenId(id)}  ${folder}`),
    ].join("  ");
  }
}

function formatShortAge(time: string): string {
  const minutes = Math.max(0, Math.floor((Date.now() - Date.parse(time)) / 60_000));
  const hours = Math.floor(minutes / 60);

  if (hours < 1) return `${minutes} min`;
  if (hours < 48) return `${hours} h`;
  return `${Math.floor(hours / 24)} d`;
}
