import type { Chi, Session } from "chi-sdk";
import { getErrorMessage } from "./failure.ts";
import { Observable } from "./observable.ts";

const PAGE = 100;
const TYPING_PAUSE_MS = 200;

/** `q` looks at what describes a session, and `text` at what was said in it. */
type Field = "q" | "text";

interface SearchState {
  /** By id, as they were when they were found. */
  found: ReadonlyMap<string, Session>;
  /** The server has answered in full. */
  loaded: boolean;
  /** The token of the next page, for each field that has one. */
  next: Partial<Record<Field, string>>;
  hasArchivedMatches: boolean;
  error?: string;
}

const NOTHING: SearchState = {
  found: new Map(),
  loaded: true,
  next: {},
  hasArchivedMatches: false,
  error: undefined,
};

/** The sessions that the server finds for some words. */
export class SessionSearch extends Observable<SearchState> {
  private words = "";
  private archived = false;
  private searching = new AbortController();

  /** @param onFound Hears of each session as it arrives. */
  constructor(
    private readonly chi: Chi,
    private readonly onFound: (session: Session) => void,
  ) {
    super(NOTHING);
  }

  /** Searches once the typing pauses, and gives up the search before. */
  find(words: string, archived: boolean): void {
    if (words === this.words && archived === this.archived) return;

    this.searching.abort();
    this.searching = new AbortController();
    this.words = words;
    this.archived = archived;
    this.setNow({ ...NOTHING, loaded: words === "" });
    if (words === "") return;

    const { signal } = this.searching;
    setTimeout(() => this.fetchPages(["q", "text"], signal), TYPING_PAUSE_MS);
  }

  showMore(): void {
    if (!this.state.loaded) return;

    const fields = (["q", "text"] as const).filter((field) => this.state.next[field]);
    this.set({ loaded: false });
    this.fetchPages(fields, this.searching.signal);
  }

  remove(id: string): void {
    const found = new Map(this.state.found);
    if (found.delete(id)) this.set({ found });
  }

  private async fetchPages(fields: Field[], signal: AbortSignal): Promise<void> {
    try {
      await Promise.all(fields.map((field) => this.fetchPage(field, signal)));
      this.set({ loaded: true });
    } catch (error) {
      if (!signal.aborted) this.set({ loaded: true, error: getErrorMessage(error) });
    }
  }

  private async fetchPage(field: Field, signal: AbortSignal): Promise<void> {
    const { archived, words } = this;
    const query = { [field]: words, archived, limit: PAGE, page_token: this.state.next[field] };
    const page = await this.chi.call("get", "/v1/sessions", { query, signal, patience: Infinity });
    signal.throwIfAborted();

    const found = new Map(this.state.found);
    for (const session of page.items) {
      found.set(session.id, { ...session, match: session.match ?? found.get(session.id)?.match });
      this.onFound(session);
    }

    this.set({
      found,
      next: { ...this.state.next, [field]: page.next_page_token ?? undefined },
      hasArchivedMatches: this.state.hasArchivedMatches || Boolean(page.archived_matches),
    });
  }
}

export const splitWords = (search: string): string[] => search.split(/\s+/).filter(Boolean);

/** Matches any word of a search, in any case. Its one group is the word as it stands. */
export function createWordPattern(search: string): RegExp {
  const words = splitWords(search).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`(${words.join("|") || "(?!)"})`, "giu");
}

/** Whether a session that the page knows is sure to be found, so that it can be shown at once. */
export function matchesSearch(session: Session, search: string): boolean {
  const { id, title, preview, dir, recap } = session;
  const text = [id, title, preview, dir, recap].join("\n").toLowerCase();
  return splitWords(search.toLowerCase()).every((word) => text.includes(word));
}
