import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Question } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { pathsFor } from "../local.ts";
import { Autocomplete } from "./autocomplete.ts";
import { Composer } from "./composer.ts";
import { Display } from "./display.ts";
import {
  ALL_SHOWN,
  EARLIER_HIDDEN,
  type Entry,
  failureEntry,
  infoEntry,
  joinParts,
  warningEntry,
} from "./entries.ts";
import type { Outbox } from "./outbox.ts";
import { parseKey } from "./pi-tui.ts";
import { QuestionMenu } from "./question-menu.ts";
import { clipLine, type Layout } from "./render-entry.ts";
import type { SessionClient } from "./session-client.ts";
import {
  getLiveEntries,
  renderActivity,
  renderStatusLine,
  renderWaiting,
  SPINNER_MS,
} from "./status.ts";
import type { Theme } from "./theme.ts";
import { Transcript } from "./transcript.ts";
import { isYesOrNo, parseTerminalAction } from "./typed-line.ts";

/** How long leaving waits for messages that are on their way. */
const FLUSH_TIMEOUT_MS = 10_000;

const KEY_HINTS = "/ commands · alt+enter new line · @image.png · ctrl+o unfolds · ctrl+d leaves";

const MORE_ABOVE = infoEntry("More of the session is above. Scroll up to read it.");

/** The full terminal: the transcript, then the open question, the editor and the status line. */
export class Screen {
  readonly #display = new Display({
    render: (width) => this.#render(width),
    handleInput: (data) => this.#handleInput(data),
  });
  readonly #transcript = new Transcript();
  readonly #autocomplete: Autocomplete;
  readonly #composer: Composer;
  readonly #banner: Entry[];

  #menu: QuestionMenu | undefined;
  /** The question that was open when the text in the editor was begun. */
  #questionTypedFor: Question | undefined;
  /** Kept until the view changes, so that a key or the spinner lays nothing out again. */
  #liveEntries: Entry[] | undefined;
  /** Each `/earlier` waits for the one before it. */
  #loadingEarlier: Promise<void> = Promise.resolve();
  #unfolded = false;
  #isClosing = false;

  /** @param client Already open, so that its folder is known. */
  constructor(
    private readonly cli: Cli,
    private readonly client: SessionClient,
    private readonly outbox: Outbox,
    private readonly theme: Theme,
  ) {
    this.#autocomplete = new Autocomplete(client, process.cwd());
    this.#composer = new Composer(this.#display.tui, {
      theme,
      historyPath: join(pathsFor(cli.env).state, "terminal-history.jsonl"),
      autocomplete: this.#autocomplete,
      onSubmit: (text) => this.#submit(text),
      onWarning: (text) => this.#addEntries([warningEntry(text)]),
    });

    const place = joinParts([cli.remoteName, client.view.dir], ":");
    this.#banner = [
      { mark: "banner", tone: "accent", title: "chi", text: place, group: "banner" },
      { tone: "dim", text: KEY_HINTS, group: "banner" },
    ];
  }

  /** Runs until the person leaves or a signal comes. Returns the unacknowledged messages. */
  async run(entries: Entry[]): Promise<string[]> {
    const { client, outbox } = this;

    this.#update(entries);
    client.on("change", (added) => this.#update(added));
    client.on("lost", () => this.#display.finish());
    client.follow();
    this.#autocomplete.refreshCommands();

    // However the process ends, text that was not sent is kept in the history.
    process.on("exit", () => this.#composer.clear());

    const spinner = setInterval(() => this.#advanceSpinner(), SPINNER_MS);
    const signalExitCode = await this.#display.run();

    if (signalExitCode !== undefined) this.cli.exitCode = signalExitCode;
    else if (!client.reconnecting) await Promise.race([outbox.flush(), sleep(FLUSH_TIMEOUT_MS)]);

    this.#isClosing = true;
    clearInterval(spinner);
    await this.#display.close();
    return outbox.unacknowledged;
  }

  #advanceSpinner(): void {
    const { view, reconnecting } = this.client;
    if (reconnecting || (view.turn && !view.question)) this.#display.redraw();
  }

  #update(entries: Entry[]): void {
    const { question } = this.client.view;
    if (question?.id !== this.#menu?.question.id) {
      this.#menu = question ? new QuestionMenu(question) : undefined;
      if (question) this.#display.ringBell();
    }

    this.#addEntries(entries);
    this.#liveEntries = undefined;
    this.#display.redraw();
  }

  #addEntries(entries: Entry[]): void {
    const lastDroppedSeq = this.#transcript.add(entries);
    if (lastDroppedSeq !== undefined) this.client.firstShownSeq = lastDroppedSeq + 1;
  }

  #submit(text: string): void {
    const action = parseTerminalAction(text);
    if (action === "leave") {
      this.#display.finish();
      return;
    }

    this.#composer.addToHistory(text);
    if (action === "earlier") this.#requestEarlier();
    else this.#send(text);
  }

  async #send(text: string): Promise<void> {
    const createsSession = this.client.id === undefined;
    const question = this.#questionTypedFor;
    this.#questionTypedFor = this.client.view.question;

    const { ok } = await this.outbox.submit(text, question);
    if (this.#isClosing) return;

    // A `y` that came back would be in the way of the number that is asked for.
    const isRefusedYesOrNo = question !== undefined && isYesOrNo(text);
    if (!ok && !isRefusedYesOrNo) this.#composer.restore(text);

    if (ok && createsSession) this.#autocomplete.refreshCommands();
    this.#display.redraw();
  }

  #requestEarlier(): void {
    this.#loadingEarlier = this.#loadingEarlier
      .then(() => this.#loadEarlier())
      .catch((error) => this.#update([failureEntry(this.cli.explain(error).message)]));
  }

  async #loadEarlier(): Promise<void> {
    const { client } = this;

    if (client.hasEarlier) {
      const end = client.firstShownSeq;
      const { entries, firstSeq } = await client.fetchEarlier();

      // The transcript dropped its start meanwhile, so these would leave a gap.
      if (client.firstShownSeq !== end) return this.#loadEarlier();

      this.#transcript.prepend(entries);
      client.firstShownSeq = firstSeq;
    }

    const notice = client.hasEarlier ? MORE_ABOVE : ALL_SHOWN;
    this.#update([{ ...notice, key: "earlier" }]);
  }

  #handleInput(data: string): void {
    const key = parseKey(data);

    if (this.#composer.isEmpty) {
      if (this.#handleMenuKey(key)) return;

      this.#questionTypedFor = this.client.view.question;
      if (data === "/") this.#autocomplete.refreshCommands();
    }

    if (!this.#handleShortcut(key)) this.#composer.handleInput(data);
  }

  /** Returns whether the open question's menu took the key. */
  #handleMenuKey(key: string | undefined): boolean {
    const menu = this.#menu;
    if (!menu) return false;
    if (key !== "enter") return menu.handleKey(key);

    const answer = menu.getAnswer();
    if (!answer) return false;

    this.outbox.answer(menu.question, answer);
    return true;
  }

  /** Returns whether the key was the screen's own. Any other is the editor's. */
  #handleShortcut(key: string | undefined): boolean {
    const composer = this.#composer;

    switch (key) {
      case "ctrl+o":
        this.#unfolded = !this.#unfolded;
        return true;

      case "ctrl+c":
        if (composer.isEmpty) this.#display.finish();
        else composer.clear();
        return true;

      case "ctrl+d":
        if (!composer.isEmpty) return false;
        this.#display.finish();
        return true;

      case "escape":
        if (composer.isSuggesting) return false;
        this.outbox.cancel();
        return true;

      case "alt+enter":
      case "ctrl+j":
        composer.handleInput("\n");
        return true;

      default:
        return this.#handleCardKey(key);
    }
  }

  /** Alt and a digit runs that action of the latest card. */
  #handleCardKey(key: string | undefined): boolean {
    const actions = this.client.view.cards.at(-1)?.actions ?? [];
    const action = actions.find((_, index) => key === `alt+${index + 1}`);
    if (!action) return false;

    this.outbox.runCommand(action.command);
    return true;
  }

  #render(width: number): string[] {
    const { client } = this;
    const layout: Layout = { theme: this.theme, width, unfolded: this.#unfolded };

    this.#liveEntries ??= getLiveEntries(client.view);
    const head = client.hasEarlier ? [...this.#banner, EARLIER_HIDDEN] : this.#banner;
    const live = [...this.#liveEntries, ...(this.#menu?.entries ?? [])];

    const transcript = this.#transcript.render(live, layout, head);
    if (this.#isClosing) return transcript;

    const controls = [
      ...(this.#menu?.render(layout) ?? []),
      "",
      ...renderWaiting(client.view, this.outbox.unseen, layout),
      ...renderActivity(client, layout, Date.now()),
      ...this.#composer.render(layout),
      renderStatusLine(client, layout),
    ];
    return transcript.concat(controls.map((line) => clipLine(line, width)));
  }
}
