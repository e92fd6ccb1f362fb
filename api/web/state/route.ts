import { useEventValue } from "./use-event-value.ts";

export const getSessionLink = (id: string): string => `#/sessions/${encodeURIComponent(id)}`;
export const NEW_LINK = "#/new";
export const LIST_LINK = "#/";
export const SCHEDULES_LINK = "#/schedules";
export const NEW_SCHEDULE_LINK = "#/schedules/new";
export const USAGE_LINK = "#/usage";

/** A file or a folder, from the session's folder. With neither, it is that folder itself. */
export type FilePlace = { file?: string; folder?: string };

export type SessionView =
  { name: "conversation" } | { name: "changes" } | { name: "files"; place: FilePlace };

export interface Route {
  /** What follows `#/`, such as `new`, where no session is open. It is empty for the list. */
  place?: string;
  sessionId?: string;
  view: SessionView;
}

export const getChangesLink = (id: string): string => `${getSessionLink(id)}/changes`;

export function getFilesLink(id: string, place: FilePlace = {}): string {
  const query = new URLSearchParams(Object.entries(place).filter(([, path]) => path)).toString();
  return `${getSessionLink(id)}/files${query && `?${query}`}`;
}

/** Opens a session at an event of its log, and marks some words there. */
export function getMatchLink(id: string, seq: number, words: string): string {
  return `${getSessionLink(id)}?${new URLSearchParams({ at: String(seq), find: words })}`;
}

function parseView(name: string | undefined, query: URLSearchParams): SessionView {
  if (name === "changes") return { name };
  if (name !== "files") return { name: "conversation" };

  const place = { file: query.get("file") ?? undefined, folder: query.get("folder") ?? undefined };
  return { name, place };
}

export function useRoute(): Route {
  const hash = useEventValue(() => location.hash, window, "hashchange");
  const [, path = "", query] = /^#\/([^?]*)\??(.*)$/.exec(hash) ?? [];
  const [, sessionId, viewName] = /^sessions\/([\w-]+)(?:\/(\w+))?$/.exec(path) ?? [];

  const view = parseView(viewName, new URLSearchParams(query));
  return { place: sessionId ? undefined : path, sessionId, view };
}

/** The event and the words that a link of `getMatchLink` names, if that is where the page is. */
export function useMatch(): { seq: number; words: string } | undefined {
  const hash = useEventValue(() => location.hash, window, "hashchange");
  const query = new URLSearchParams(hash.split("?")[1]);
  const seq = Number(query.get("at"));
  return seq > 0 ? { seq, words: query.get("find") ?? "" } : undefined;
}
