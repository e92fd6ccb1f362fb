import type { Chi, Session } from "chi-sdk";
import { type Attention, perMode } from "./attention.ts";
import { messageOf } from "./failure.ts";
import { Observable } from "./observable.ts";

const POLL_MS = { visible: 3000, hidden: 15_000 };

interface ListState {
  sessions: ReadonlyMap<string, Session>;
  loaded: boolean;
  reconnecting: boolean;
  error?: string;
}

/** Every session, kept up to date. The archived ones come once they are asked for. */
export class SessionList extends Observable<ListState> {
  private readonly sessions = new Map<string, Session>();
  private readonly deleted = new Set<string>();
  private withArchived = false;

  constructor(private readonly chi: Chi) {
    super({ sessions: new Map(), loaded: false, reconnecting: false });
  }

  start(): () => void {
    return perMode(
      (attention) => attention,
      (attention, signal) =>
        this.report(attention === "focused" ? this.follow(signal) : this.poll(attention, signal), signal),
    );
  }

  includeArchived(): void {
    this.withArchived = true;
    this.report(this.listAll(true));
  }

  put(session: Session): void {
    if (this.deleted.has(session.id) || session.cursor < (this.sessions.get(session.id)?.cursor ?? 0)) return;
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
      this.report(this.listAll(false, signal), signal);
      if (this.withArchived) this.report(this.listAll(true, signal), signal);
    };
    for await (const change of this.chi.changes({ signal, onConnection })) {
      if (change.session) this.put(change.session);
      else if (change.type === "session.deleted") this.remove(change.session_id);
    }
  }

  /** The newest page is enough: a session that changes moves to the top. */
  private async poll(attention: Exclude<Attention, "focused">, signal: AbortSignal): Promise<void> {
    if (!this.state.loaded) await this.listAll(false, signal);
    while (!signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS[attention]));
      const onConnection = (state: string): void => this.set({ reconnecting: state !== "connected" });
      const { items } = await this.chi.call("get", "/v1/sessions", { signal, onConnection, patience: Infinity });
      for (const session of items) this.put(session);
      this.set({ reconnecting: false, error: undefined });
    }
  }

  private async listAll(archived: boolean, signal?: AbortSignal): Promise<void> {
    const before = [...this.sessions.values()].filter((session) => session.archived === archived);
    const query = { archived, limit: 500 };
    for await (const session of this.chi.list("/v1/sessions", { query, signal, patience: Infinity })) this.put(session);
    // What neither the listing nor the stream has renewed is gone.
    for (const session of before) if (this.sessions.get(session.id) === session) this.sessions.delete(session.id);
    this.set({ loaded: true, error: undefined });
  }
}

export const nameOf = (session: Session): string => session.title || session.preview || "New session";

export function matches(session: Session, search: string): boolean {
  const { id, title, preview, dir, recap } = session;
  const text = [id, title, preview, dir, recap].join("\n").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export const newestFirst = (a: Session, b: Session): number => Date.parse(b.updated_at) - Date.parse(a.updated_at);
