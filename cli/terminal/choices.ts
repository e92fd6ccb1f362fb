import type { Answer, Question } from "chi-sdk";
import { oneLine } from "../escape.ts";
import { type Entry, questionEntries } from "./entries.ts";
import type { Layout } from "./entry-lines.ts";
import { wrapTextWithAnsi } from "./pi-tui.ts";

/** How a question can be answered by typing. */
export function typingHint({ multi_select, allow_freeform, allowed_options }: Question): string {
  if (allowed_options.length === 0 && !allow_freeform) return "this token may not answer";
  return `type ${multi_select ? "numbers" : "a number"}${allow_freeform ? " or your own answer" : ""}`;
}

export const NOT_ALLOWED = "(not yours to choose)";

/** An open question's options, and which of them the person has moved to or ticked. */
export class Choices {
  readonly entries: Entry[];
  readonly #ticked = new Set<string>();
  #at: string | undefined;

  constructor(readonly question: Question) {
    this.entries = questionEntries(question);
    // An Enter that was meant for something else must not allow anything.
    if (question.kind === "question") this.#at = question.allowed_options[0];
  }

  /** Returns whether the key was one of its own. */
  move(key: string | undefined): boolean {
    const { allowed_options: allowed, multi_select } = this.question;
    const at = this.#at;
    const index = at === undefined ? -1 : allowed.indexOf(at);
    if (key === "down") this.#at = allowed[(index + 1) % allowed.length];
    else if (key === "up") this.#at = allowed.at(Math.max(index, 0) - 1);
    else if (key !== "space" || !multi_select || at === undefined) return false;
    else if (!this.#ticked.delete(at)) this.#ticked.add(at);
    return true;
  }

  answer(): Answer | undefined {
    if (this.#ticked.size > 0)
      return { options: this.question.options.filter((label) => this.#ticked.has(label)) };
    return this.#at === undefined ? undefined : { options: [this.#at] };
  }

  lines({ theme, width }: Layout): string[] {
    const { options, allowed_options, multi_select } = this.question;
    const rows = options.flatMap((label, index) => {
      const box = multi_select ? `[${this.#ticked.has(label) ? "x" : " "}] ` : "";
      const allowed = allowed_options.includes(label);
      const paint = label === this.#at ? theme.accent : allowed ? theme.plain : theme.dim;
      const text = `${box}${oneLine(label)}${allowed ? "" : ` ${NOT_ALLOWED}`}`;
      return wrapTextWithAnsi(text, Math.max(8, width - 8)).map((part, row) =>
        paint(
          row > 0 ? `       ${part}` : `  ${label === this.#at ? "❯" : " "} ${index + 1}. ${part}`,
        ),
      );
    });
    const keys =
      allowed_options.length > 0
        ? `↑↓ ${multi_select ? "move · space ticks · enter sends" : "and enter"} · or `
        : "";
    const hint = wrapTextWithAnsi(`${keys}${typingHint(this.question)}`, Math.max(8, width - 4));
    return ["", ...rows, ...hint.map((part) => theme.dim(`    ${part}`))];
  }
}
