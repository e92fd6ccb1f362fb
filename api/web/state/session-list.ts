import type { Chi, Session } from "chi-sdk";
import { type Attention, perMode } from "./attention.ts";
import { messageOf } from "./failure.ts";
import { Observable } from "./observable.ts";

const POLL_MS = { visible: 3000, hidden: 15_000 };
const PAGE = 100;
const TYPING_PAUSE_MS = 200;

interface Filter {
  archived: boolean;
  q: string;
}

const UNFILTERED: Filter = { archived: false, q: "" };

interface ListState {
  sessions: ReadonlyMap<string, Session>;
  /** The server has answered for the present filter. */
  loaded: boolean;
  /** How many to show of those that are neither waiting nor running. */
  limit: number;
  /** The token of the filter's next page, if there is one. */
  next?: string;
  reconnecting: boolean;
  error?: string;
}

/** The newest sessions and all that wait or run, kept up to date. Others come when they are asked for. */
export class SessionList extends Observable<ListState> {
  private readonly sessions = new Map<string, Session>();
  private readonly deleted = new Set<string>();
  private filter = UNFILTERED;
  private filtering = new AbortController();
  private openId: string | undefined;

  constructor(private readonly chi: Chi) {
    super({ sessions: new Map(), loaded: false, limit: PAGE, reconnecting: false });
  }

  start(): () => void {
    return perMode(
      (attention) => attention,
      (attention, signal) =>
        this.report(
          attention === "focused" ? this.follow(signal) : this.poll(attention, signal),
          signal,
        ),
    );
  }

  /** Fetches the newest sessions that pass a filter, once the typing pauses. */
  setFilter(filter: Filter): void {
    if (filter.archived === this.filter.archived && filter.q === this.filter.q) return;
    this.filtering.abort();
    this.filtering = new AbortController();
    this.filter = filter;
    this.set({ loaded: false, limit: PAGE, next: undefined });
    const { signal } = this.filtering;
    const list = (): void => this.report(this.listPages(0, undefined, signal), signal);
    setTimeout(() => signal.aborted || list(), filter.q ? TYPING_PAUSE_MS : 0);
  }

  showMore(): void {
    const { limit, next } = this.state;
    const { signal } = this.filtering;
    // Without the token until the page has come, so that a second click does not ask for it again.
    this.set({ limit: limit + PAGE, next: undefined });
    if (next) this.report(this.listPages(limit, next, signal), signal);
  }

  /** The session that the page shows stays, however old it is. */
  putOpen(session: Session): void {
    this.openId = session.id;
    this.put(session);
  }

  put(session: Session): void {
    if (
      this.deleted.has(session.id) ||
      session.cursor < (this.sessions.get(session.id)?.cursor ?? 0)
    )
      return;
    this.set({ sessions: this.sessions.set(session.id, session) });
  }

  remove(id: string): void {
    this.deleted.add(id);
    this.sessions.delete(id);
    this.set({ sessions: this.sessions });
  }

  private report(work: Promise<unknown>, signal?: AbortSignal): void {
    work.catch((error) => signal?.aborted || this.set({ error: messageOf(error) }));
  }

  private async follow(signal: AbortSignal): Promise<void> {
    const onConnection = (state: string): void => {
      this.set({ reconnecting: state !== "connected" });
      if (state !== "connected") return;
      this.deleted.clear();
      this.report(this.refresh(signal), signal);
    };
    for await (const change of this.chi.changes({ signal, onConnection })) {
      if (change.session) this.put(change.session);
      else if (change.type === "session.deleted") this.remove(change.session_id);
    }
  }

  /** The newest page is enough: a session that changes moves to the top. */
  private async poll(attention: Exclude<Attention, "focused">, signal: AbortSignal): Promise<void> {
    if (!this.state.loaded) await this.refresh(signal);
    while (!signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS[attention]));
      const onConnection = (state: string): void =>
        this.set({ reconnecting: state !== "connected" });
      const { items } = await this.chi.call("get", "/v1/sessions", {
        signal,
        onConnection,
        patience: Infinity,
      });
      for (const session of items) this.put(session);
      this.set({ reconnecting: false, error: undefined });
    }
  }

  /** Reads afresh all that is in view. What neither this nor the stream renews is gone, or too old to show. */
  private async refresh(signal: AbortSignal): Promise<void> {
    const before = [...this.sessions.values()];
    const { filter } = this;
    await Promise.all([
      this.listAll("waiting", signal),
      this.listAll("running", signal),
      this.listPages(0, undefined, signal),
      (filter.archived || filter.q) && this.listPage(UNFILTERED, undefined, signal),
    ]);
    // Those that came for a filter which was set meanwhile are new objects, and stay.
    for (const session of before) {
      if (this.sessions.get(session.id) === session && session.id !== this.openId)
        this.sessions.delete(session.id);
    }
    this.set({ error: undefined });
  }

  private async listAll(status: "waiting" | "running", signal: AbortSignal): Promise<void> {
    const query = { status, limit: 500 };
    for await (const session of this.chi.list("/v1/sessions", {
      query,
      signal,
      patience: Infinity,
    }))
      this.put(session);
  }

  /** Lists from `token`, which follows `had` sessions, up to the limit. "Show more" may raise that meanwhile. */
  private async listPages(
    had: number,
    token: string | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const { filter } = this;
    let next = await this.listPage(filter, token, signal);
    for (let listed = had + PAGE; next && listed < this.state.limit; listed += PAGE) {
      next = await this.listPage(filter, next, signal);
    }
    if (filter === this.filter) this.set({ loaded: true, next, error: undefined });
  }

  private async listPage(
    { archived, q }: Filter,
    page_token: string | undefined,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const query = { archived, q: q || undefined, limit: PAGE, page_token };
    const page = await this.chi.call("get", "/v1/sessions", { query, signal, patience: Infinity });
    for (const session of page.items) this.put(session);
    return page.next_page_token ?? undefined;
  }
}

export const nameOf = (session: Session): string =>
  session.title || session.preview || "New session";

export function matches(session: Session, search: string): boolean {
  const { id, title, preview, dir, recap } = session;
  const text = [id, title, preview, dir, recap].join("\n").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export const newestFirst = (a: Session, b: Session): number =>
  Date.parse(b.updated_at) - Date.parse(a.updated_at);
