import { EventEmitter } from "node:events";
import { basename } from "node:path";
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
import type { ImageFile } from "../turns/delivery.ts";
import { type Entry, infoEntry, warningEntry } from "./entries.ts";
import { applyEvent, applySession, createView, type SessionView } from "./session-view.ts";

/** How many events the transcript opens with, and how many each `/earlier` adds. */
const PAGE_EVENTS = 400;

const MAX_PAGE_SIZE = 1000;

/** A session that exists, or what a new one will be created with. */
export type SessionTarget =
  { kind: "existing"; id: string } | { kind: "new"; setup: CreateSessionRequest };

interface ClientEvents {
  /** The view has changed, and these entries join the transcript. */
  change: [entries: Entry[]];
  /** An event of the session, before the change that it makes. */
  event: [event: ChiEvent];
  /** The session cannot be followed further: it was deleted, or the token was revoked. */
  lost: [error: unknown];
}

/** The terminal's connection to one session. A new session is created by its first message. */
export class SessionClient extends EventEmitter<ClientEvents> {
  readonly view = createView();
  /** Undefined until a new session has been created. */
  id: string | undefined;
  reconnecting = false;
  /** The first event that the transcript holds. */
  firstShownSeq = 1;

  readonly #closing = new AbortController();
  readonly #signal = this.#closing.signal;
  readonly #sendOptions: { signal: AbortSignal; patience?: number };
  #isWaiting = false;

  /** @param patience Seconds for which a message waits out an outage. */
  constructor(
    readonly chi: Chi,
    private readonly target: SessionTarget,
    patience?: number,
  ) {
    super();
    this.#sendOptions = { signal: this.#signal, patience };
  }

  /** Whether the session has events before those that the transcript holds. */
  get hasEarlier(): boolean {
    return this.firstShownSeq > 1;
  }

  /** Reads the session's state, and returns the transcript so far. `follow` goes on from there. */
  async open(): Promise<Entry[]> {
    const { chi, target, view } = this;

    if (target.kind === "existing") {
      const session = await chi.call("get", "/v1/sessions/{id}", { path: { id: target.id } });
      return this.#load(session);
    }

    const { default_model } = await chi.call("get", "/v1/info");
    view.model = target.setup.model ?? default_model ?? undefined;
    view.dir = target.setup.dir;
    view.title = target.setup.title;
    return [];
  }

  /** Returns the entries just before `firstShownSeq`, and the event at which they start. */
  async fetchEarlier(): Promise<{ entries: Entry[]; firstSeq: number }> {
    const lastSeq = this.firstShownSeq - 1;
    const after = Math.max(0, lastSeq - PAGE_EVENTS);
    const events = this.chi.list("/v1/sessions/{id}/log", {
      path: { id: this.id ?? "" },
      query: { after, limit: PAGE_EVENTS },
      signal: this.#signal,
      patience: 0,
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
    if (this.id === undefined) return;
    this.#readEvents(this.id).catch((error) => this.emit("lost", error));
  }

  /** Tells the front end to draw again, with these entries added to the transcript. */
  emitChange(...entries: Entry[]): void {
    this.emit("change", entries);
  }

  /** Sends a message or a command, and returns the id of the turn that takes it. */
  async send(prompt: string, files: ImageFile[]): Promise<string | undefined> {
    const message = { prompt, commands: true };
    if (this.id !== undefined) return this.#sendTo(this.id, message, files);

    if (files.length === 0) {
      const { turn_id } = await this.#create(message);
      return turn_id;
    }

    const { session } = await this.#create({ expects_images: true });
    return this.#sendTo(session.id, message, files);
  }

  /** Answers a question, and returns the id of the turn that goes on. */
  async answer(question: Question, answer: Answer): Promise<string> {
    const answered = await this.chi.answer(this.id ?? "", question.id, answer, this.#sendOptions);
    return answered.turn_id;
  }

  /** Cancels a turn. One that has ended is left as it is. */
  async cancel(turnId: string): Promise<void> {
    await this.chi.call("post", "/v1/sessions/{id}/turns/{turn_id}/cancel", {
      path: { id: this.id ?? "", turn_id: turnId },
      signal: this.#signal,
    });
  }

  /** Returns the session's commands, or its folder's before there is a session. */
  async listCommands(): Promise<Array<Schemas["SlashCommand"]>> {
    const { chi, id } = this;
    const input = { signal: this.#signal, patience: 0, query: { limit: MAX_PAGE_SIZE } };

    if (id !== undefined) {
      const path = { id };
      return (await chi.call("get", "/v1/sessions/{id}/commands", { ...input, path })).items;
    }

    // A server of release 0.1.0 refuses `dir`, and has no commands that depend on it.
    const { features } = await chi.call("get", "/v1/info", { signal: this.#signal, patience: 0 });
    const dir = features.includes("getTrust") ? this.view.dir : undefined;
    const query = { ...input.query, dir };
    return (await chi.call("get", "/v1/commands", { ...input, query })).items;
  }

  async listModels(signal: AbortSignal): Promise<Array<Schemas["Model"]>> {
    const page = await this.chi.call("get", "/v1/models", { signal, patience: 0 });
    return page.items;
  }

  /** Ends every request. The session goes on. */
  close(): void {
    this.#closing.abort();
  }

  async #load(session: Session): Promise<Entry[]> {
    const { view } = this;
    const page = await this.chi.call("get", "/v1/sessions/{id}/log", {
      path: { id: session.id },
      query: { order: "desc", limit: PAGE_EVENTS },
    });

    // Events that came after the session was read are left for `follow`.
    const events = page.items
      .filter(isLogged)
      .filter(({ seq }) => seq <= session.cursor)
      .reverse();
    const entries = events.flatMap((event) => toEntries(view, event));

    applySession(view, session);
    if (view.queue.size < session.queued) view.queue = await this.#fetchQueue(session.id);

    this.id = session.id;
    this.firstShownSeq = events[0]?.seq ?? session.cursor + 1;

    if (session.recap && !view.turn) {
      entries.push({ ...infoEntry("Recap"), body: session.recap, format: "output" });
    }
    if (session.problem) entries.push(warningEntry(session.problem));
    return entries;
  }

  async #fetchQueue(id: string): Promise<SessionView["queue"]> {
    const query = { order: "desc", limit: MAX_PAGE_SIZE } as const;
    const turns = await this.chi.call("get", "/v1/sessions/{id}/turns", { path: { id }, query });

    const queued = turns.items.filter((turn) => turn.status === "queued").reverse();
    return new Map(queued.map((turn) => [turn.id, turn.prompt]));
  }

  async #readEvents(id: string): Promise<void> {
    const onConnection = (state: ConnectionState): void => {
      this.reconnecting = state === "reconnecting";
      this.emitChange();
    };

    this.#keepTurnAlive(id);

    const options = { after: this.view.cursor, signal: this.#signal, onConnection };
    for await (const event of this.chi.events(id, options)) {
      this.emit("event", event);
      this.emitChange(...toEntries(this.view, event));
      this.#keepTurnAlive(id);
    }
  }

  /**
   * Keeps a wait open on the running turn. Reading events never starts a worker, but waiting does,
   * so a turn whose worker dies goes on even where no server runs.
   */
  #keepTurnAlive(id: string): void {
    const { turn, question } = this.view;
    if (this.#isWaiting || !turn || question) return;

    this.#isWaiting = true;
    this.chi.wait(id, { ...this.#sendOptions, turnId: turn.id }).then(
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
    const setup = this.target.kind === "new" ? this.target.setup : {};
    const created = await this.chi.create({ ...setup, ...first }, this.#sendOptions);
    const { session, warnings } = created;

    this.id = session.id;
    this.view.dir = session.dir;
    this.view.model = session.model ?? this.view.model;

    this.emitChange(...warnings.map(warningEntry));
    this.follow();
    return created;
  }

  async #sendTo(id: string, message: SendTurnRequest, files: ImageFile[]): Promise<string> {
    const images: string[] = [];
    for (const { path, bytes } of files) {
      const options = { name: basename(path), signal: this.#signal };
      const image = await this.chi.uploadImage(id, bytes, options);
      images.push(image.id);
    }

    const request = images.length > 0 ? { ...message, images } : message;
    const sent = await this.chi.send(id, request, this.#sendOptions);
    return sent.turn_id;
  }
}

/** Narrows a listed event. Its type is not checked, since `applyEvent` skips unknown ones. */
export function isLogged(event: Schemas["Event"]): event is Extract<ChiEvent, { seq: number }> {
  return event.seq !== undefined;
}

function toEntries(view: SessionView, event: ChiEvent): Entry[] {
  return applyEvent(view, event).map((entry) => ({ ...entry, seq: view.cursor }));
}
