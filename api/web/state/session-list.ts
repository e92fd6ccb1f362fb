import type { Chi, RequestOptions, Session } from "chi-sdk";
import { getErrorMessage } from "./failure.ts";
import { Observable } from "./observable.ts";
import { getSessionLink } from "./route.ts";
import { matchesSearch, SessionSearch } from "./session-search.ts";
import { runForTabState, type TabState } from "./tab-state.ts";

const POLL_MS = { visible: 3000, hidden: 15_000 };
const PAGE = 100;
const FILTER_KEY = "chi.filter";
const BAD_ENDINGS = ["failed", "worker_gone", "no_answer", "limit"];

interface Filter {
  archived: boolean;
  /** As it was typed. */
  search: string;
}

interface ListState {
  sessions: ReadonlyMap<string, Session>;
  filter: Filter;
  /** The server has listed the archived sessions, or the others, as the filter says. */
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
  private filtering = new AbortController();
  readonly search: SessionSearch;
  /** How far the list was scrolled. On a phone it leaves the page when a session is opened. */
  scrollTop = 0;

  constructor(private readonly chi: Chi) {
    const stored = sessionStorage.getItem(FILTER_KEY);
    const filter: Filter = stored ? JSON.parse(stored) : { archived: false, search: "" };
    super({ sessions: new Map(), filter, loaded: false, limit: PAGE, reconnecting: false });

    this.search = new SessionSearch(chi, (session) => isLive(session) && this.put(session));
    this.search.find(filter.search.trim(), filter.archived);
  }

  /** Streams changes while the tab has the focus, and polls otherwise. Returns what stops it. */
  start(): () => void {
    const keepUpToDate = (tabState: TabState, signal: AbortSignal): void => {
      const work = tabState === "focused" ? this.follow(signal) : this.poll(tabState, signal);
      this.showFailure(work, signal);
    };
    return runForTabState((tabState) => tabState, keepUpToDate);
  }

  setFilter(change: Partial<Filter>): void {
    const before = this.state.filter;
    const filter = { ...before, ...change };
    sessionStorage.setItem(FILTER_KEY, JSON.stringify(filter));
    this.scrollTop = 0;
    this.search.find(filter.search.trim(), filter.archived);
    this.setNow({ filter });
    if (filter.archived === before.archived) return;

    this.filtering.abort();
    this.filtering = new AbortController();
    this.setNow({ loaded: false, limit: PAGE, next: undefined });
    const { signal } = this.filtering;
    this.showFailure(this.listPages(0, undefined, signal), signal);
  }

  /** The sessions that pass the filter, newest first. Archiving never hides one that is live. */
  listShown(): Session[] {
    const { archived, search } = this.state.filter;
    const shown = new Map<string, Session>();

    for (const session of this.sessions.values()) {
      if (matchesSearch(session, search)) shown.set(session.id, { ...session, match: undefined });
    }
    for (const [id, found] of this.search.state.found) {
      // The list has every live session, so one that it lacks has gone since it was found.
      const current = this.sessions.get(id) ?? (isLive(found) ? undefined : found);
      if (current) shown.set(id, { ...current, match: found.match });
    }

    return [...shown.values()]
      .filter((session) => session.archived === archived || (session.archived && isLive(session)))
      .sort(compareNewestFirst);
  }

  showMore(): void {
    const { limit, next } = this.state;
    const { signal } = this.filtering;
    // Without the token until the page has come, so that a second click does not ask for it again.
    this.set({ limit: limit + PAGE, next: undefined });
    if (next) this.showFailure(this.listPages(limit, next, signal), signal);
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
    this.search.remove(id);
    this.set({ sessions: this.sessions });
  }

  private showFailure(work: Promise<unknown>, signal: AbortSignal): Promise<unknown> {
    return work.catch((error) => {
      if (!signal.aborted) this.set({ error: getErrorMessage(error) });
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

  /** Only a whole reload tells of the sessions that have been deleted or archived. */
  private async poll(tabState: Exclude<TabState, "focused">, signal: AbortSignal): Promise<void> {
    const onConnection = (state: string): void => this.set({ reconnecting: state !== "connected" });

    while (!signal.aborted) {
      const work = this.refresh(signal, onConnection).then(() => this.set({ reconnecting: false }));
      await this.showFailure(work, signal);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS[tabState]));
    }
  }

  /** Reloads all that is in view. What neither this nor the stream renews is gone or too old. */
  private async refresh(
    signal: AbortSignal,
    onConnection?: RequestOptions["onConnection"],
  ): Promise<void> {
    const before = [...this.sessions.values()];
    const { archived } = this.state.filter;

    // One after another, so that a tab takes only one of the browser's connections.
    await this.listLive({ signal, onConnection });
    await this.listPages(0, undefined, signal);
    if (archived) await this.listPage(false, undefined, signal);

    // Those that have come meanwhile are new objects, and stay.
    for (const session of before) {
      const isOpen = location.hash.startsWith(getSessionLink(session.id));
      const wasRenewed = this.sessions.get(session.id) !== session;
      if (!wasRenewed && (!isOpen || isLive(session))) this.sessions.delete(session.id);
    }
    this.set({ error: undefined });
  }

  private async listLive(options: RequestOptions): Promise<void> {
    for (const archived of [false, true]) {
      for (const status of ["waiting", "running"] as const) {
        const input = { ...options, query: { archived, status, limit: 500 }, patience: Infinity };
        for await (const session of this.chi.list("/v1/sessions", input)) this.put(session);
      }
    }
  }

  /**
   * Lists from `token`, which follows `had` sessions, up to the limit, which may grow meanwhile.
   */
  private async listPages(
    had: number,
    token: string | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const { archived } = this.state.filter;
    let next = await this.listPage(archived, token, signal);
    for (let listed = had + PAGE; next && listed < this.state.limit; listed += PAGE) {
      next = await this.listPage(archived, next, signal);
    }
    if (archived === this.state.filter.archived) this.set({ loaded: true, next, error: undefined });
  }

  private async listPage(
    archived: boolean,
    page_token: string | undefined,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const query = { archived, limit: PAGE, page_token };
    const page = await this.chi.call("get", "/v1/sessions", { query, signal, patience: Infinity });
    for (const session of page.items) this.put(session);
    return page.next_page_token ?? undefined;
  }
}

export const getSessionName = (session: Session): string =>
  session.title || session.preview || "New session";

export const isLive = ({ status }: Session): boolean =>
  status === "waiting" || status === "running";

export const hasEndedBadly = ({ last_turn }: Session): boolean =>
  BAD_ENDINGS.includes(last_turn?.status ?? "");

export const compareNewestFirst = (a: Session, b: Session): number =>
  Date.parse(b.updated_at) - Date.parse(a.updated_at);
