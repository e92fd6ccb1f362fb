import { EventEmitter } from "node:events";
import type {
  Answer,
  Chi,
  ChiEvent,
  ConnectionState,
  CreateSessionRequest,
  Question,
  Schemas,
  SendTurnRequest,
  Session,
} from "chi-sdk";
import { shortenId } from "../io/output.ts";
import { type Attachments, hasAttachments, hasImages, uploadAttachments } from "./attachments.ts";
import { type Entry, infoEntry, warningEntry } from "./entries.ts";
import { describeNextSession } from "./next-session.ts";
import {
  fetchSession,
  isLogged,
  MAX_PAGE_SIZE,
  openSession,
  PAGE_EVENTS,
  type SessionTarget,
  toEntries,
} from "./open-session.ts";
import { type LookupOptions, ProjectFiles } from "./project-files.ts";
import { applySetup, createView, describeOngoingWork } from "./session-view.ts";

interface ClientEvents {
  /** The view has changed, and these entries join the transcript. */
  change: [entries: Entry[]];
  /** An event of the session, before the change that it makes. */
  event: [event: ChiEvent];
  /** The client is on another session now. That one's transcript follows, as a change. */
  switch: [];
  /** The session cannot be followed further: it was deleted, or the token was revoked. */
  lost: [error: unknown];
}

/** The terminal's connection to one session at a time. Its first message creates a new one. */
export class SessionClient extends EventEmitter<ClientEvents> {
  view = createView();
  /** Undefined until a new session has been created. */
  id: string | undefined;
  reconnecting = false;
  /** The first event that the transcript holds. */
  firstShownSeq = 1;

  /** What a new session is created with. */
  #setup: CreateSessionRequest | undefined;
  /** Aborts when the client leaves the session. */
  #leaving = new AbortController();
  #isWaiting = false;

  /** @param patience Seconds for which a message waits out an outage. */
  constructor(
    readonly chi: Chi,
    private readonly patience?: number,
  ) {
    super();
  }

  /** Whether the session has events before those that the transcript holds. */
  get hasEarlier(): boolean {
    return this.firstShownSeq > 1;
  }

  get project(): ProjectFiles {
    return new ProjectFiles(this.chi, this.view.dir ?? "/", this.id);
  }

  /** The options of a request that a message depends on. */
  get sendOptions(): LookupOptions {
    return { signal: this.#leaving.signal, patience: this.patience };
  }

  /** The options of a request that is not worth waiting for. */
  get #quickOptions(): LookupOptions {
    return { signal: this.#leaving.signal, patience: 0 };
  }

  /** Reads a session's state, and returns the transcript so far. `follow` goes on from there. */
  async open(target: SessionTarget): Promise<Entry[]> {
    const opened = await openSession(this.chi, target, { signal: this.#leaving.signal });

    this.#leaving.abort();
    this.#leaving = new AbortController();
    this.#setup = target.kind === "new" ? target.setup : undefined;
    this.#isWaiting = false;
    this.reconnecting = false;

    this.id = opened.id;
    this.view = opened.view;
    this.firstShownSeq = opened.firstShownSeq;
    return opened.entries;
  }

  /** Leaves the session, which goes on, for another. If that cannot be opened, nothing changes. */
  async switchTo(target: SessionTarget, notices: Entry[] = []): Promise<void> {
    const { id, view } = this;
    const entries = await this.open(target);

    if (id !== undefined && id !== this.id) {
      const wayBack = `/resume ${shortenId(id)} goes back to it.`;
      entries.push(infoEntry(`You left a session. ${describeOngoingWork(view)}${wayBack}`));
    }

    this.emit("switch");
    this.emitChange(...entries, ...notices);
    this.follow();
  }

  /** Switches to a new session that is set up as this one is. */
  async startAfresh(): Promise<void> {
    if (this.id === undefined) return this.switchTo({ kind: "new", setup: this.#setup ?? {} });

    const session = await fetchSession(this.chi, this.id, this.sendOptions);
    const setup = describeNextSession(session, this.#setup);

    const losesServers = session.mcp_servers !== undefined && setup.mcp_servers === undefined;
    const warning = warningEntry("The new session lacks the old one's own MCP servers.");
    return this.switchTo({ kind: "new", setup }, losesServers ? [warning] : []);
  }

  /** Returns the entries just before `firstShownSeq`, and the event at which they start. */
  async fetchEarlier(): Promise<{ entries: Entry[]; firstSeq: number }> {
    const lastSeq = this.firstShownSeq - 1;
    const after = Math.max(0, lastSeq - PAGE_EVENTS);
    const events = this.chi.list("/v1/sessions/{id}/log", {
      ...this.#quickOptions,
      path: { id: this.id ?? "" },
      query: { after, limit: PAGE_EVENTS },
    });

    const pastView = createView();
    const entries: Entry[] = [];
    for await (const event of events) {
      if (isLogged(event)) entries.push(...toEntries(pastView, event));
      if (pastView.cursor >= lastSeq) break;
    }

    return { entries, firstSeq: after + 1 };
  }

  /** Starts to apply the session's events, if there is a session yet. */
  follow(): void {
    this.#refresh(() => this.#readBranch());
    if (this.id === undefined) return;

    const { signal } = this.#leaving;
    this.#readEvents(this.id, signal).catch((error) => {
      if (!signal.aborted) this.emit("lost", error);
    });
  }

  /** Tells the front end to draw again, with these entries added to the transcript. */
  emitChange(...entries: Entry[]): void {
    this.emit("change", entries);
  }

  /** Sends a message or a command, and returns the id of the turn that takes it. */
  async send(
    prompt: string,
    attachments: Attachments,
    delivery?: SendTurnRequest["delivery"],
  ): Promise<string | undefined> {
    const message = { prompt, commands: true };
    if (this.id !== undefined) return this.#sendTo(this.id, { ...message, delivery }, attachments);

    if (!hasAttachments(attachments)) {
      const { turn_id } = await this.#create(message);
      return turn_id;
    }

    const { session } = await this.#create({ expects_images: hasImages(attachments) });
    return this.#sendTo(session.id, message, attachments);
  }

  /**
   * Answers a question, and returns the id of the turn that goes on.
   * @param withdrawn Ends the attempts to get the answer through.
   */
  async answer(question: Question, answer: Answer, withdrawn: AbortSignal): Promise<string> {
    const signal = AbortSignal.any([this.#leaving.signal, withdrawn]);
    const options = { ...this.sendOptions, signal };

    const answered = await this.chi.answer(this.id ?? "", question.id, answer, options);
    return answered.turn_id;
  }

  /** Cancels a turn. One that has ended is left as it is. */
  async cancel(turnId: string): Promise<void> {
    const path = { id: this.id ?? "", turn_id: turnId };

    // The SDK does not repeat a cancel, so a read waits for the end of an outage first.
    if (this.reconnecting) await fetchSession(this.chi, path.id, this.sendOptions);

    const { signal } = this.#leaving;
    await this.chi.call("post", "/v1/sessions/{id}/turns/{turn_id}/cancel", { path, signal });
  }

  /** Returns the session's commands, or its folder's before there is a session. */
  async listCommands(): Promise<Array<Schemas["SlashCommand"]>> {
    const { chi, id } = this;
    const input = { ...this.#quickOptions, query: { limit: MAX_PAGE_SIZE } };

    if (id !== undefined) {
      const path = { id };
      return (await chi.call("get", "/v1/sessions/{id}/commands", { ...input, path })).items;
    }

    // A server of release 0.1.0 refuses `dir`, and has no commands that depend on it.
    const { features } = await chi.call("get", "/v1/info", this.#quickOptions);
    const dir = features.includes("getTrust") ? this.view.dir : undefined;
    const query = { ...input.query, dir };
    return (await chi.call("get", "/v1/commands", { ...input, query })).items;
  }

  /** A server of release 0.1.0 would hand `/diff` to the model, as a message. */
  async checkHasDiff(): Promise<void> {
    const { features, version } = await this.chi.call("get", "/v1/info", this.sendOptions);
    if (features.includes("getSessionDiff")) return;

    throw new Error(`The server's chi, ${version}, has no /diff. Use \`chi sessions diff\`.`);
  }

  async listModels(signal: AbortSignal): Promise<Array<Schemas["Model"]>> {
    const page = await this.chi.call("get", "/v1/models", { signal, patience: 0 });
    return page.items;
  }

  /** Ends every request. The session goes on. */
  close(): void {
    this.#leaving.abort();
  }

  async #readEvents(id: string, signal: AbortSignal): Promise<void> {
    const onConnection = (state: ConnectionState): void => {
      if (signal.aborted) return;
      this.reconnecting = state === "reconnecting";
      this.emitChange();
    };

    this.#keepTurnAlive(id);

    const options = { after: this.view.cursor, signal, onConnection };
    for await (const event of this.chi.events(id, options)) {
      if (signal.aborted) return;

      this.emit("event", event);
      this.emitChange(...toEntries(this.view, event));
      this.#keepTurnAlive(id);

      if (event.type === "turn.ended") this.#refresh(() => this.#readBranch());
      if (event.type === "context.rewritten") this.#refresh(() => this.#readPlan(id));
    }
  }

  /** Reads in the background what no event tells. */
  #refresh(read: () => Promise<void>): void {
    read().then(
      () => this.emitChange(),
      // What is shown stays until the next read. The event stream reports an outage.
      () => undefined,
    );
  }

  async #readBranch(): Promise<void> {
    const { view } = this;
    if (view.dir === undefined || view.worktreeBranch) return;

    const input = { ...this.#quickOptions, query: { dir: view.dir } };
    const { branch } = await this.chi.call("get", "/v1/branch", input);
    view.branch = branch ?? undefined;
  }

  /** A rollback changes the plan with no `plan.updated`. */
  async #readPlan(id: string): Promise<void> {
    const { view } = this;
    const before = view.plan;

    const { plan } = await fetchSession(this.chi, id, this.#quickOptions);
    if (view.plan === before) view.plan = plan;
  }

  /**
   * Keeps a wait open on the running turn. Reading events never starts a worker, but waiting does,
   * so a turn whose worker dies goes on even where no server runs.
   */
  #keepTurnAlive(id: string): void {
    const { turn, question } = this.view;
    if (this.#isWaiting || !turn || question || id !== this.id) return;

    this.#isWaiting = true;
    this.chi.wait(id, { ...this.sendOptions, turnId: turn.id }).then(
      ({ cursor }) => {
        this.#isWaiting = false;

        // The next turn's events came first, so none may be left to start the wait for it.
        const missedNextTurn = cursor <= this.view.cursor && this.view.turn !== turn;
        if (missedNextTurn) this.#keepTurnAlive(id);
      },
      () => {
        // The event stream meets the same fault, and reports it.
        this.#isWaiting = false;
      },
    );
  }

  async #create(
    first: Partial<CreateSessionRequest>,
  ): Promise<{ session: Session; turn_id?: string }> {
    const created = await this.chi.create({ ...this.#setup, ...first }, this.sendOptions);
    const { session, warnings } = created;

    this.id = session.id;
    applySetup(this.view, session);

    this.emitChange(...warnings.map(warningEntry));
    this.follow();
    return created;
  }

  async #sendTo(id: string, message: SendTurnRequest, attachments: Attachments): Promise<string> {
    const options = this.sendOptions;
    const { fields, warnings } = await uploadAttachments(this.chi, id, attachments, options.signal);

    const sent = await this.chi.send(id, { ...message, ...fields }, options);
    this.emitChange(...warnings.map(warningEntry));
    return sent.turn_id;
  }
}
