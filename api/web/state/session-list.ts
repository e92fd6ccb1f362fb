import type { Chi, Session } from "chi-sdk";
import { getErrorMessage } from "./failure.ts";
import { Observable } from "./observable.ts";
import { runForTabState, type TabState } from "./tab-state.ts";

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

/** The newest sessions and all that wait or run, kept up to date. Others come on request. */
export class SessionList extends Observable<ListState> {
  private readonly sessions = new Map<string, Session>();
  private readonly deleted = new Set<string>();
  private filter = UNFILTERED;
  private filtering = new AbortController();
  private openId: string | undefined;

  constructor(private readonly chi: Chi) {
    super({ sessions: new Map(), loaded: false, limit: PAGE, reconnecting: false });
  }

  /** Streams changes while the tab has the focus, and polls otherwise. Returns what stops it. */
  start(): () => void {
    const keepUpToDate = (tabState: TabState, signal: AbortSignal): void => {
      const work = tabState === "focused" ? this.follow(signal) : this.poll(tabState, signal);
      this.showFailure(work, signal);
    };
    return runForTabState((tabState) => tabState, keepUpToDate);
  }

  /** Fetches the newest sessions that pass a filter, once the typing pauses. */
  setFilter(filter: Filter): void {
    if (filter.archived === this.filter.archived && filter.q === this.filter.q) return;
    this.filtering.abort();
    this.filtering = new AbortController();
    this.filter = filter;
    this.set({ loaded: false, limit: PAGE, next: undefined });
    const { signal } = this.filtering;
    const list = (): void => {
      if (!signal.aborted) this.showFailure(this.listPages(0, undefined, signal), signal);
    };
    setTimeout(list, filter.q ? TYPING_PAUSE_MS : 0);
  }

  showMore(): void {
    const { limit, next } = this.state;
    const { signal } = this.filtering;
    // Without the token until the page has come, so that a second click does not ask for it again.
    this.set({ limit: limit + PAGE, next: undefined });
    if (next) this.showFailure(this.listPages(limit, next, signal), signal);
  }

  /** The session that the page shows stays, however old it is. */
  putOpen(session: Session): void {
    this.openId = session.id;
    this.put(session);
  }

  /** Adds or updates a session, unless the list has newer word of it. */
  put(session: Session): void {
    const knownCursor = this.sessions.get(session.id)?.cursor ?? 0;
    if (this.deleted.has(session.id) || session.cursor < knownCursor) return;

    this.set({ sessions: this.sessions.set(session.id, session) });
  }

  remove(id: string): void {
    this.deleted.add(id);
    this.sessions.delete(id);
    this.set({ sessions: this.sessions });
  }

  private showFailure(work: Promise<unknown>, signal?: AbortSignal): void {
    work.catch((error) => {
      if (!signal?.aborted) this.set({ error: getErrorMessage(error) });
    });
  }

  private async follow(signal: AbortSignal): Promise<void> {
    const onConnection = (state: string): void => {
      this.set({ reconnecting: state !== "connected" });
      if (state !== "connected") return;
      this.deleted.clear();
      this.showFailure(this.refresh(signal), signal);
    };
    for await (const change of this.chi.changes({ signal, onConnection })) {
      if (change.session) this.put(change.session);
      else if (change.type === "session.deleted") this.remove(change.session_id);
    }
  }

  /** The newest page is enough: a session that changes moves to the top. */
  private async poll(tabState: Exclude<TabState, "focused">, signal: AbortSignal): Promise<void> {
    if (!this.state.loaded) await this.refresh(signal);
    while (!signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS[tabState]));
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

  /** Reloads all that is in view. What neither this nor the stream renews is gone or too old. */
  private async refresh(signal: AbortSignal): Promise<void> {
    const before = [...this.sessions.values()];
    const { filter } = this;
    const requests: Promise<unknown>[] = [
      this.listAll("waiting", signal),
      this.listAll("running", signal),
      this.listPages(0, undefined, signal),
    ];
    if (filter.archived || filter.q) requests.push(this.listPage(UNFILTERED, undefined, signal));
    await Promise.all(requests);

    // Those that came for a filter which was set meanwhile are new objects, and stay.
    for (const session of before) {
      if (this.sessions.get(session.id) === session && session.id !== this.openId)
        this.sessions.delete(session.id);
    }
    this.set({ error: undefined });
  }

  private async listAll(status: "waiting" | "running", signal: AbortSignal): Promise<void> {
    const query = { status, limit: 500 };
    const sessions = this.chi.list("/v1/sessions", { query, signal, patience: Infinity });
    for await (const session of sessions) this.put(session);
  }

  /**
   * Lists from `token`, which follows `had` sessions, up to the limit, which may grow meanwhile.
   */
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

export const getSessionName = (session: Session): string =>
  session.title || session.preview || "New session";

/** Whether a session has every word of a search, in the fields that the server searches. */
export function matchesSearch(session: Session, search: string): boolean {
  const { id, title, preview, dir, recap } = session;
  const text = [id, title, preview, dir, recap].join("\n").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export const compareNewestFirst = (a: Session, b: Session): number =>
  Date.parse(b.updated_at) - Date.parse(a.updated_at);
