import type { Answer, Question } from "chi-sdk";
import { toOneLine } from "../io/escape.ts";
import { type Entry, questionEntries } from "./entries.ts";
import { wrapTextWithAnsi } from "./pi-tui.ts";
import { type Layout, MIN_TEXT_WIDTH } from "./render-entry.ts";
import type { Tone } from "./theme.ts";

/** Says how a question can be answered by typing. */
export function formatTypingHint({
  multi_select,
  allow_freeform,
  allowed_options,
  call,
}: Question): string {
  if (call) return "waiting for its caller; to answer for it, type /result TEXT or /error TEXT";
  if (allowed_options.length === 0 && !allow_freeform) return "this token may not answer";

  const hint = multi_select ? "type numbers" : "type a number";
  return allow_freeform ? `${hint} or your own answer` : hint;
}

/** Returns an option's label, with a note if the person may not choose it. */
export function formatOptionLabel({ allowed_options }: Question, label: string): string {
  const text = toOneLine(label);
  return allowed_options.includes(label) ? text : `${text} (not yours to choose)`;
}

/** An open question's options on the screen, and which of them are selected or ticked. */
export class QuestionMenu {
  /** The question itself, which stands at the end of the transcript while it is open. */
  readonly entries: Entry[];
  readonly #ticked = new Set<string>();
  #selected: string | undefined;

  constructor(readonly question: Question) {
    this.entries = questionEntries(question);

    // An approval starts with nothing selected, so that a stray Enter allows nothing.
    if (question.kind === "question") this.#selected = question.allowed_options[0];
  }

  /** Moves the selection or ticks it. Returns whether the key was one of the menu's. */
  handleKey(key: string | undefined): boolean {
    const allowed = this.question.allowed_options;
    const index = this.#selected === undefined ? -1 : allowed.indexOf(this.#selected);

    switch (key) {
      case "down":
        this.#selected = allowed[(index + 1) % allowed.length];
        return true;
      case "up":
        this.#selected = index > 0 ? allowed[index - 1] : allowed.at(-1);
        return true;
      case "space":
        return this.#toggleSelected();
      default:
        return false;
    }
  }

  /** Returns what Enter would answer: the ticked options, or else the selected one. */
  getAnswer(): Answer | undefined {
    const ticked = this.question.options.filter((label) => this.#ticked.has(label));
    if (ticked.length > 0) return { options: ticked };

    return this.#selected === undefined ? undefined : { options: [this.#selected] };
  }

  render(layout: Layout): string[] {
    const rows = this.question.options.flatMap((label, index) =>
      this.#renderOption(label, index + 1, layout),
    );

    const hint = wrapTextWithAnsi(this.#formatHint(), Math.max(MIN_TEXT_WIDTH, layout.width - 4));
    return ["", ...rows, ...hint.map((part) => layout.theme.dim(`    ${part}`))];
  }

  #toggleSelected(): boolean {
    const label = this.#selected;
    if (!this.question.multi_select || label === undefined) return false;

    if (this.#ticked.has(label)) this.#ticked.delete(label);
    else this.#ticked.add(label);
    return true;
  }

  #renderOption(label: string, number: number, { theme, width }: Layout): string[] {
    const text = this.#formatCheckbox(label) + formatOptionLabel(this.question, label);
    const pointer = label === this.#selected ? "❯" : " ";
    const paint = theme[this.#getTone(label)];

    return wrapTextWithAnsi(text, Math.max(MIN_TEXT_WIDTH, width - 8)).map((part, row) => {
      const margin = row === 0 ? `  ${pointer} ${number}. ` : "       ";
      return paint(margin + part);
    });
  }

  #formatCheckbox(label: string): string {
    if (!this.question.multi_select) return "";
    return this.#ticked.has(label) ? "[x] " : "[ ] ";
  }

  #getTone(label: string): Tone {
    if (label === this.#selected) return "accent";
    return this.question.allowed_options.includes(label) ? "plain" : "dim";
  }

  #formatHint(): string {
    const typing = formatTypingHint(this.question);
    if (this.question.allowed_options.length === 0) return typing;

    const keys = this.question.multi_select
      ? "↑↓ move · space ticks · enter sends"
      : "↑↓ and enter";
    return `${keys} · or ${typing}`;
  }
}
