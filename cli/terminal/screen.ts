import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Question } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { messageOf, pathsFor } from "../local.ts";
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
  NO_OTHER_SESSION,
  warningEntry,
} from "./entries.ts";
import { editExternally } from "./external-editor.ts";
import { FilterList, type ListRow } from "./filter-list.ts";
import { toHistoryRows } from "./history-search.ts";
import type { Outbox } from "./outbox.ts";
import { parseKey } from "./pi-tui.ts";
import { fetchSessionsToPick, toSessionRow } from "./picker.ts";
import { QuestionMenu } from "./question-menu.ts";
import { clipLine, type Layout } from "./render-entry.ts";
import type { SessionClient } from "./session-client.ts";
import {
  getLiveEntries,
  renderActivity,
  renderPlan,
  renderStatus,
  renderWaiting,
  SPINNER_MS,
} from "./status.ts";
import type { Theme } from "./theme.ts";
import { Transcript } from "./transcript.ts";
import { isYesOrNo, parseDisplayAction } from "./typed-line.ts";

/** How long leaving waits for messages that are on their way. */
const FLUSH_TIMEOUT_MS = 10_000;

/** An Esc this soon after another is the same one: a double press, or a key that is held. */
const REPEATED_ESCAPE_MS = 750;

const KEY_HINTS = "/ commands · @ files · ctrl+r history · ctrl+g editor · ctrl+d leaves";

const MORE_ABOVE = infoEntry("More of the session is above. Scroll up to read it.");

/** The full terminal: the transcript, then the open question, the editor and the status line. */
export class Screen {
  readonly #display = new Display({
    render: (width) => this.#render(width),
    handleInput: (data) => this.#handleInput(data),
  });
  readonly #autocomplete: Autocomplete;
  readonly #composer: Composer;

  #transcript = new Transcript();
  #banner: Entry[];
  /** A list that takes the editor's place, and the keys, while it is open. */
  #list: FilterList | undefined;
  #lastEscapeAt = -Infinity;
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
    const { home, state } = pathsFor(cli.env);

    this.#banner = this.#createBanner();
    this.#autocomplete = new Autocomplete(client, { home, isRemote: cli.isRemote });
    this.#composer = new Composer(this.#display.tui, {
      theme,
      historyPath: join(state, "terminal-history.jsonl"),
      autocomplete: this.#autocomplete,
      onSubmit: (text) => this.#submit(text),
      onWarning: (text) => this.#addEntries([warningEntry(text)]),
    });
  }

  /** Runs until the person leaves or a signal comes. Returns the unacknowledged messages. */
  async run(entries: Entry[]): Promise<string[]> {
    const { client, outbox } = this;

    this.#update(entries);
    client.on("change", (added) => this.#update(added));
    client.on("switch", () => this.#showOtherSession());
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

  #createBanner(): Entry[] {
    const place = joinParts([this.cli.remoteName, this.client.view.dir], ":");
    return [
      { mark: "banner", tone: "accent", title: "chi", text: place, group: "banner" },
      { tone: "dim", text: KEY_HINTS, group: "banner" },
    ];
  }

  #showOtherSession(): void {
    this.#transcript = new Transcript();
    this.#banner = this.#createBanner();
    this.#questionTypedFor = undefined;
    this.#autocomplete.refreshCommands();
  }

  #advanceSpinner(): void {
    const { view, reconnecting } = this.client;
    const isWorking = view.turn && !view.question;
    if (reconnecting || isWorking || this.outbox.isCancelling) this.#display.redraw();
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
    this.#lastEscapeAt = -Infinity;

    const action = parseDisplayAction(text);
    if (action === "leave") {
      this.#display.finish();
      return;
    }

    this.#composer.addToHistory(text);
    if (action === "earlier") this.#requestEarlier();
    else if (action === "pick") this.#pickSession().catch((error) => this.#showFailure(error));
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
      .catch((error) => this.#showFailure(error));
  }

  #showFailure(error: unknown): void {
    this.#update([failureEntry(this.cli.explain(error).message)]);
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

  async #pickSession(): Promise<void> {
    const { client, outbox, theme } = this;

    // The list opens at once, so that what is typed next filters it.
    const list = this.#openList("Resume a session", undefined, (id) => {
      outbox.submit(`/resume ${id}`, undefined);
    });

    try {
      const sessions = await fetchSessionsToPick(client.chi, "screen", { patience: 0 });
      const others = sessions.filter(({ id }) => id !== client.id);
      list.setRows(others.map((session) => toSessionRow(session, theme)));

      if (others.length === 0) list.close();
      this.#update(others.length === 0 ? [NO_OTHER_SESSION] : []);
    } catch (error) {
      list.close();
      throw error;
    }
  }

  #searchHistory(): void {
    const composer = this.#composer;
    const rows = toHistoryRows(composer.readHistory(), this.theme);

    this.#openList("Search the history", rows, (text) => {
      composer.clear();
      composer.text = text;
    });
  }

  #openList(
    title: string,
    rows: ListRow[] | undefined,
    onChoose: (value: string) => void,
  ): FilterList {
    const onDone = (value: string | undefined): void => {
      if (this.#list !== list) return;

      this.#list = undefined;
      if (value !== undefined) onChoose(value);
    };

    const list = new FilterList({ title, rows, theme: this.theme, onDone });
    this.#list = list;
    return list;
  }

  async #editExternally(): Promise<void> {
    const composer = this.#composer;

    try {
      composer.text = await this.#display.lend(() => editExternally(composer.text, this.cli.env));
      this.#display.redraw();
    } catch (error) {
      this.#update([warningEntry(`${messageOf(error)} The message is as it was.`)]);
    }
  }

  #handleInput(data: string): void {
    const key = parseKey(data);

    if (key === "escape" && this.#isRepeatedEscape()) return;
    if (this.#list) {
      this.#list.handleInput(data);
      return;
    }

    if (this.#composer.isEmpty) {
      if (this.#handleMenuKey(key)) return;

      this.#questionTypedFor = this.client.view.question;
      if (data === "/") this.#autocomplete.refreshCommands();
    }

    if (!this.#handleShortcut(key)) this.#composer.handleInput(data);
  }

  /** A second Esc would cancel the next turn of the queue, or the turn behind a closed list. */
  #isRepeatedEscape(): boolean {
    const previous = this.#lastEscapeAt;
    this.#lastEscapeAt = performance.now();

    const closesSomething = this.#list !== undefined || this.#composer.isSuggesting;
    return !closesSomething && this.#lastEscapeAt - previous < REPEATED_ESCAPE_MS;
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

      case "ctrl+r":
        this.#searchHistory();
        return true;

      case "ctrl+g":
        this.#editExternally();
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

  #renderInput(layout: Layout): string[] {
    if (!this.#list) return this.#composer.render(layout);

    const rule = layout.theme.dim("─".repeat(layout.width));
    return [rule, ...this.#list.render(layout.width), rule];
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
      ...renderPlan(client.view, layout),
      ...renderWaiting(client.view, this.outbox.unseen, layout),
      ...renderActivity(client, this.outbox.isCancelling, layout, Date.now()),
      ...this.#renderInput(layout),
      ...renderStatus(client, layout),
    ];
    return transcript.concat(controls.map((line) => clipLine(line, width)));
  }
}
