import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Question } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { pathsFor } from "../local.ts";
import type { Attachment } from "./attachment.ts";
import { Choices } from "./choices.ts";
import { CommandList } from "./command-list.ts";
import { completions } from "./completions.ts";
import { Composer } from "./composer.ts";
import { ALL_SHOWN, type Entry, failure, info, NOT_SHOWN, warning } from "./entries.ts";
import { clip, type Layout } from "./entry-lines.ts";
import type { Outbox } from "./outbox.ts";
import { isEarlier, isLeaving } from "./own-commands.ts";
import { parseKey } from "./pi-tui.ts";
import { Stage } from "./stage.ts";
import { activityLine, liveEntries, SPIN_MS, statusLine, waitingLines } from "./status.ts";
import type { Theme } from "./theme.ts";
import { Transcript } from "./transcript.ts";
import { isYesOrNo } from "./typed-answer.ts";

/** How long leaving waits for messages that are on their way. */
const FAREWELL_MS = 10_000;

const KEYS = "/ commands · alt+enter new line · @image.png · ctrl+o unfolds · ctrl+d leaves";

/** The whole terminal: the transcript, and under it the open question, the editor and the status line. */
export class Screen {
  readonly #stage = new Stage({
    lines: (width) => this.#lines(width),
    press: (data) => this.#press(data),
  });
  readonly #transcript = new Transcript();
  readonly #composer: Composer;
  #choices: Choices | undefined;
  /** The question that was open when the text in the editor was begun. */
  #typingFor: Question | undefined;
  /** Kept until the view changes, so that a key or the spinner lays nothing out again. */
  #live: Entry[] | undefined;
  readonly #commands: CommandList;
  #banner: Entry[] = [];
  #looking: Promise<void> = Promise.resolve();
  #unfolded = false;
  #leaving = false;

  constructor(
    private readonly cli: Cli,
    private readonly attachment: Attachment,
    private readonly outbox: Outbox,
    private readonly theme: Theme,
  ) {
    this.#composer = new Composer(
      this.#stage.tui,
      theme,
      join(pathsFor(cli.env).state, "terminal-history.jsonl"),
      {
        submit: (text) => (isLeaving(text) ? this.#stage.end() : this.#submit(text)),
        trouble: (text) => this.#add([warning(text)]),
      },
    );
    this.#composer.editor.focused = true;
    this.#commands = new CommandList(attachment);
    this.#composer.editor.setAutocompleteProvider(completions(this.#commands, process.cwd()));
  }

  /** Runs until the person leaves or a signal comes. Returns the messages that were not acknowledged. */
  async run(earlier: Entry[]): Promise<string[]> {
    const { attachment, outbox } = this;
    const { view } = attachment;
    const where = [this.cli.remoteName, view.dir].filter(Boolean).join(":");
    this.#banner = [
      { mark: "χ", tone: "accent", title: "chi", text: where, group: "banner" },
      { tone: "dim", text: KEYS, group: "banner" },
    ];
    this.#show(earlier);
    attachment.on("change", (entries) => this.#show(entries)).on("lost", () => this.#stage.end());
    attachment.follow();
    this.#commands.learn();
    const spin = setInterval(() => {
      if (attachment.reconnecting || (view.turn && !view.question)) this.#stage.redraw();
    }, SPIN_MS);
    const keepDraft = (): void => this.#composer.clear();
    process.on("exit", keepDraft);
    const exitCode = await this.#stage.play();
    if (exitCode === undefined && !attachment.reconnecting)
      await Promise.race([outbox.drained(), sleep(FAREWELL_MS)]);
    this.cli.exitCode = exitCode ?? this.cli.exitCode;
    this.#leaving = true;
    clearInterval(spin);
    await this.#stage.close();
    return [...outbox.pending];
  }

  #show(entries: Entry[]): void {
    const { question } = this.attachment.view;
    if (question?.id !== this.#choices?.question.id) {
      this.#choices = question && new Choices(question);
      if (question) this.#stage.tui.terminal.write("\x07");
    }
    this.#add(entries);
    this.#live = undefined;
    this.#stage.redraw();
  }

  #add(entries: Entry[]): void {
    const cut = this.#transcript.add(entries);
    if (cut !== undefined) this.attachment.shownFrom = cut + 1;
  }

  async #showEarlier(): Promise<void> {
    const { attachment } = this;
    const end = attachment.shownFrom;
    if (end > 1) {
      const { entries, from } = await attachment.earlier();
      // The transcript was cut meanwhile, so these no longer join it.
      if (attachment.shownFrom !== end) return this.#showEarlier();
      this.#transcript.prepend(entries);
      attachment.shownFrom = from;
    }
    const news =
      attachment.shownFrom > 1
        ? info("More of the session is above. Scroll up to read it.")
        : ALL_SHOWN;
    this.#show([{ ...news, key: "earlier" }]);
  }

  #submit(text: string): void {
    this.#composer.remember(text);
    if (isEarlier(text)) this.#lookBack();
    else this.#send(text);
  }

  #lookBack(): void {
    this.#looking = this.#looking
      .then(() => this.#showEarlier())
      .catch((error) => this.#show([failure(this.cli.explain(error).message)]));
  }

  #send(text: string): void {
    const isFirst = this.attachment.id === undefined;
    const question = this.#typingFor;
    this.#typingFor = this.attachment.view.question;
    this.outbox.submit(text, question).then(({ ok }) => {
      if (this.#leaving) return;
      // A `y` that came back would be in the way of the number.
      if (!ok && !(question && isYesOrNo(text))) this.#composer.restore(text);
      if (ok && isFirst) this.#commands.learn();
      this.#stage.redraw();
    });
  }

  #press(data: string): void {
    const key = parseKey(data);
    const composer = this.#composer;
    const { view } = this.attachment;
    const empty = composer.editor.getText() === "";
    const action = view.cards.at(-1)?.actions[Number(/^alt\+([1-9])$/.exec(key ?? "")?.[1]) - 1];
    if (empty && this.#choose(key)) return;
    if (empty) this.#typingFor = view.question;
    if (empty && data === "/") this.#commands.learn();
    if (key === "ctrl+o") this.#unfolded = !this.#unfolded;
    else if (key === "ctrl+c" && !empty) composer.clear();
    else if (empty && (key === "ctrl+c" || key === "ctrl+d")) this.#stage.end();
    else if (key === "escape" && !composer.editor.isShowingAutocomplete()) this.outbox.cancel();
    else if (action) this.outbox.command(action.command);
    else composer.press(key === "alt+enter" || key === "ctrl+j" ? "\n" : data);
  }

  #choose(key: string | undefined): boolean {
    const choices = this.#choices;
    if (!choices) return false;
    const answer = key === "enter" ? choices.answer() : undefined;
    if (answer) this.outbox.choose(choices.question, answer);
    return answer !== undefined || choices.move(key);
  }

  #lines(width: number): string[] {
    const { attachment, theme } = this;
    const choices = this.#choices;
    const layout: Layout = { theme, width, unfolded: this.#unfolded };
    this.#live ??= liveEntries(attachment.view);
    const head = attachment.shownFrom > 1 ? [...this.#banner, NOT_SHOWN] : this.#banner;
    const lines = this.#transcript.lines(
      [...this.#live, ...(choices?.entries ?? [])],
      layout,
      head,
    );
    if (this.#leaving) return lines;
    const activity = activityLine(attachment, layout, Date.now());
    const dock = [
      ...(choices?.lines(layout) ?? []),
      "",
      ...waitingLines(attachment.view, this.outbox.unseen, layout),
      ...(activity ? [activity] : []),
      ...this.#composer.lines(layout),
      statusLine(attachment, layout),
    ];
    return lines.concat(dock.map((line) => clip(line, width)));
  }
}
