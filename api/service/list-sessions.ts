// Lists sessions by their summaries and, for a search, by what was said in them.
import { existsSync, realpathSync } from "node:fs";
import { normalize } from "node:path";
import type { Page } from "../contract/operation.ts";
import { parseMoment } from "../contract/period.ts";
import { MAX_ARCHIVED_MATCHES, type SearchMatch } from "../contract/search.ts";
import type { Session } from "../contract/sessions.ts";
import { findOwner } from "../store/owner.ts";
import { getListPosition } from "../store/session-index.ts";
import type { Summary } from "../store/summary.ts";
import { isInFolder } from "../workspace/folder.ts";
import type { CallContext } from "./api.ts";
import { isVisible } from "./confined/access.ts";
import { createPageTokenError, type PageRequest } from "./paging.ts";
import { presentSession } from "./present.ts";

/** A session is listed when it meets every condition that is given. */
export interface SessionFilter {
  archived: boolean;
  status?: Session["status"];
  /** The session's folder is this one, or below it. */
  dir?: string;
  /** The parent's id, or a prefix of it. */
  parent_id?: string;
  /** Whether a worker holds the session. */
  live?: boolean;
  /** It was last updated at or after this moment. */
  since?: string;
  /** Words that all occur in its id, title, first message, folder or recap. */
  q?: string;
  /** Words that all occur in its conversation. */
  text?: string;
}

export interface SessionList extends Page<Session> {
  archived_matches?: number;
}

interface Listed {
  summary: Summary;
  match?: SearchMatch;
}

/** Returns a page of the sessions that match, the last updated first. */
export async function listSessions(
  call: CallContext,
  query: SessionFilter & PageRequest,
): Promise<SessionList> {
  const start = query.page_token ? decodePosition(query.page_token) : undefined;
  await call.api.workers.index.refresh();

  const found = await findSessions(call, query, query.limit + 1, start);
  const page = found.slice(0, query.limit);
  const items = page.map(({ summary, match }) => ({
    ...presentSession(call, summary.session),
    match,
  }));

  const last = found.length > query.limit ? page.at(-1) : undefined;
  const next_page_token = last ? encodePosition(last.summary) : null;

  const isSearch = Boolean(query.q?.trim() || query.text?.trim());
  if (!isSearch || query.archived || start) return { items, next_page_token };

  const archived = await findSessions(call, { ...query, archived: true }, MAX_ARCHIVED_MATCHES);
  return { items, next_page_token, archived_matches: archived.length };
}

/** Returns at most `count` sessions that match, from below the position `start`. */
async function findSessions(
  call: CallContext,
  filter: SessionFilter,
  count: number,
  start?: string,
): Promise<Listed[]> {
  const text = filter.text?.trim();
  if (!text) return filterSummaries(call, filter, count, start).map((summary) => ({ summary }));

  const { searchConversations } = await import("./search/conversations.ts");
  const candidates = filterSummaries(call, filter, Infinity, start);

  const found: Listed[] = [];
  for await (const listed of searchConversations(call, candidates, text)) {
    found.push(listed);
    if (found.length === count) break;
  }
  return found;
}

/** As `findSessions`, by every condition but `text`. */
function filterSummaries(
  call: CallContext,
  filter: SessionFilter,
  count: number,
  start?: string,
): Summary[] {
  const matches = createMatcher(call, filter);
  const summaries: Summary[] = [];

  for (const summary of call.api.workers.index.newestFirst(start)) {
    if (matches(summary)) summaries.push(summary);
    if (summaries.length === count) break;
  }
  return summaries;
}

function encodePosition(summary: Summary): string {
  return Buffer.from(getListPosition(summary)).toString("base64url");
}

function decodePosition(pageToken: string): string {
  const position = Buffer.from(pageToken, "base64url").toString();
  if (!/^\S+ [0-9a-f-]{36}$/.test(position)) throw createPageTokenError();
  return position;
}

function createMatcher(
  { api: { store }, by }: CallContext,
  filter: SessionFilter,
): (summary: Summary) => boolean {
  const dir = filter.dir && resolveFilterDir(filter.dir);
  const parentPrefix = filter.parent_id?.toLowerCase();
  const since = filter.since && new Date(parseMoment(filter.since)).toISOString();
  const words = (filter.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);

  return (summary) => {
    const { session } = summary;
    if (!isVisible(by, session)) return false;
    if (session.archived !== filter.archived) return false;
    if (filter.status && session.status !== filter.status) return false;
    if (since && session.updated_at < since) return false;
    if (dir && !isInFolder(session, dir)) return false;
    if (parentPrefix && !session.parent_id?.startsWith(parentPrefix)) return false;
    if (words.length > 0 && !hasWords(summary, words)) return false;
    if (filter.live === undefined) return true;

    // Last, because it reads the disk.
    const isLive = findOwner(store.sessionDir(session.id)) !== undefined;
    return isLive === filter.live;
  };
}

/** The folder may be gone while its sessions remain. */
function resolveFilterDir(dir: string): string {
  return existsSync(dir) ? realpathSync(dir) : normalize(dir);
}

function hasWords({ session, first_prompt }: Summary, words: readonly string[]): boolean {
  const { id, title, preview, dir, recap } = session;
  const text = [id, title, preview, first_prompt, dir, recap].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}
