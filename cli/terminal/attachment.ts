import { EventEmitter } from "node:events";
import { basename } from "node:path";
import type {
  Answer,
  Chi,
  ChiEvent,
  CreateSessionRequest,
  Question,
  Schemas,
  Session,
} from "chi-sdk";
import type { ImageFile } from "../delivery.ts";
import { type Entry, info, warning } from "./entries.ts";
import { adopt, applyEvent, emptyView, type SessionView } from "./session-view.ts";

const TAIL_EVENTS = 400;

interface Events {
  /** The view has changed, and these entries join the transcript. */
  change: [entries: Entry[]];
  /** Comes before the change that it makes. */
  event: [event: ChiEvent];
  /** The session can no longer be followed: it was deleted, or the token revoked. */
  lost: [error: unknown];
}

/** The list's flat type has every field of every event; `applyEvent` skips a type that it does not know. */
const isLogged = (event: Schemas["Event"]): event is Extract<ChiEvent, { seq: number }> =>
  event.seq !== undefined;

const entriesOf = (view: SessionView, event: ChiEvent): Entry[] =>
  applyEvent(view, event).map((entry) => ({ ...entry, seq: view.cursor }));

/** One session as a front end holds it. A new one is created by its first message. */
export class Attachment extends EventEmitter<Events> {
  readonly view = emptyView();
  id: string | undefined;
  reconnecting = false;
  /** The first event that the transcript holds. */
  shownFrom = 1;
  readonly #leaving = new AbortController();
  readonly #calling: { signal: AbortSignal; patience?: number };
  #waiting = false;

  /** @param patience Seconds for which a message waits out an outage. */
  constructor(
    readonly chi: Chi,
    private readonly target: string | CreateSessionRequest,
    patience?: number,
  ) {
    super();
    this.#calling = { signal: this.#leaving.signal, patience };
  }

  /** Reads where things stand, and returns the transcript so far. `follow` goes on from there. */
  async open(): Promise<Entry[]> {
    const { chi, target, view } = this;
    if (typeof target === "string")
      return this.#load(await chi.call("get", "/v1/sessions/{id}", { path: { id: target } }));
    const { default_model } = await chi.call("get", "/v1/info");
    Object.assign(view, {
      model: target.model ?? default_model ?? undefined,
      dir: target.dir,
      title: target.title,
    });
    return [];
  }

  async #load(session: Session): Promise<Entry[]> {
    const { chi, view } = this;
    const path = { id: session.id };
    const page = await chi.call("get", "/v1/sessions/{id}/log", {
      path,
      query: { order: "desc", limit: TAIL_EVENTS },
    });
    const tail = page.items.filter(isLogged).filter((event) => event.seq <= session.cursor);
    const entries = tail.reverse().flatMap((event) => entriesOf(view, event));
    adopt(view, session);
    if (view.queue.size < session.queued) {
      const turns = await chi.call("get", "/v1/sessions/{id}/turns", {
        path,
        query: { order: "desc", limit: 1000 },
      });
      const queued = turns.items.filter((turn) => turn.status === "queued").reverse();
      view.queue = new Map(queued.map((turn) => [turn.id, turn.prompt]));
    }
    this.id = session.id;
    this.shownFrom = tail[0]?.seq ?? session.cursor + 1;
    if (session.recap && !view.turn)
      entries.push({ ...info("Recap"), body: session.recap, format: "output" });
    if (session.problem) entries.push(warning(session.problem));
    return entries;
  }

  /** The stretch of the transcript before `shownFrom`, and the event at which it starts. */
  async earlier(): Promise<{ entries: Entry[]; from: number }> {
    const { id = "", shownFrom: end } = this;
    const after = Math.max(0, end - 1 - TAIL_EVENTS);
    const input = {
      path: { id },
      query: { after, limit: TAIL_EVENTS },
      signal: this.#leaving.signal,
      patience: 0,
    };
    const view = emptyView();
    const entries: Entry[] = [];
    for await (const event of this.chi.list("/v1/sessions/{id}/log", input)) {
      if (isLogged(event)) entries.push(...entriesOf(view, event));
      if (view.cursor >= end - 1) break;
    }
    return { entries, from: after + 1 };
  }

  follow(): void {
    if (this.id !== undefined) this.#read(this.id).catch((error) => this.emit("lost", error));
  }

  async #read(id: string): Promise<void> {
    const onConnection = (state: string): void => {
      this.reconnecting = state === "reconnecting";
      this.tell();
    };
    this.#keepTurnAlive(id);
    const { signal } = this.#leaving;
    for await (const event of this.chi.events(id, {
      after: this.view.cursor,
      signal,
      onConnection,
    })) {
      this.emit("event", event);
      this.tell(...entriesOf(this.view, event));
      this.#keepTurnAlive(id);
    }
  }

  /** Reading events wakes nothing. Waiting does, so a turn whose worker dies goes on even with no server. */
  #keepTurnAlive(id: string): void {
    const { turn, question } = this.view;
    if (this.#waiting || !turn || question) return;
    this.#waiting = true;
    this.chi.wait(id, { ...this.#calling, turnId: turn.id }).then(
      ({ cursor }) => {
        this.#waiting = false;
        if (cursor <= this.view.cursor && this.view.turn !== turn) this.#keepTurnAlive(id);
      },
      () => {
        // The event stream meets the same fault, and reports it.
        this.#waiting = false;
      },
    );
  }

  tell(...entries: Entry[]): void {
    this.emit("change", entries);
  }

  /** Returns the turn that takes the message. */
  async send(prompt: string, files: ImageFile[]): Promise<string | undefined> {
    const { chi } = this;
    const message = { prompt, commands: true };
    let { id } = this;
    if (id === undefined) {
      const first = files.length > 0 ? { expects_images: true } : message;
      const setup = typeof this.target === "string" ? {} : this.target;
      const { session, turn_id, warnings } = await chi.create(
        { ...setup, ...first },
        this.#calling,
      );
      id = this.id = session.id;
      this.view.dir = session.dir;
      this.view.model = session.model ?? this.view.model;
      this.tell(...warnings.map(warning));
      this.follow();
      if (files.length === 0) return turn_id;
    }
    const images: string[] = [];
    for (const { path, bytes } of files) {
      images.push(
        (await chi.uploadImage(id, bytes, { name: basename(path), signal: this.#leaving.signal }))
          .id,
      );
    }
    return (await chi.send(id, images.length > 0 ? { ...message, images } : message, this.#calling))
      .turn_id;
  }

  async answer(question: Question, answer: Answer): Promise<string> {
    return (await this.chi.answer(this.id ?? "", question.id, answer, this.#calling)).turn_id;
  }

  /** A turn that has ended is left as it is. */
  async cancel(turn_id: string): Promise<void> {
    const path = { id: this.id ?? "", turn_id };
    await this.chi.call("post", "/v1/sessions/{id}/turns/{turn_id}/cancel", {
      path,
      signal: this.#leaving.signal,
    });
  }

  /** Before there is a session, only the built-in commands are known. */
  async commands(): Promise<Array<Schemas["SlashCommand"]>> {
    const { chi, id } = this;
    const quick = { signal: this.#leaving.signal, patience: 0, query: { limit: 1000 } };
    if (id === undefined) return (await chi.call("get", "/v1/commands", quick)).items;
    return (await chi.call("get", "/v1/sessions/{id}/commands", { ...quick, path: { id } })).items;
  }

  async models(signal: AbortSignal): Promise<Array<Schemas["Model"]>> {
    return (await this.chi.call("get", "/v1/models", { signal, patience: 0 })).items;
  }

  /** Hangs up. The session goes on. */
  leave(): void {
    this.#leaving.abort();
  }
}
