// Reads, lists, updates, stops and restarts sessions.
import { existsSync, realpathSync } from "node:fs";
import { normalize } from "node:path";
import type { Page } from "../contract/operation.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Session, UpdateSessionRequest } from "../contract/sessions.ts";
import type { OrderResult } from "../engine/peers.ts";
import { restartHold } from "../session/busy.ts";
import { describeSession } from "../session/describe.ts";
import { findOwner } from "../store/owner.ts";
import { getListPosition } from "../store/session-index.ts";
import type { Store } from "../store/store.ts";
import { isInFolder } from "../workspace/folder.ts";
import type { CallContext } from "./api.ts";
import { isVisible } from "./confined/access.ts";
import { createPageTokenError, type PageRequest } from "./paging.ts";
import { presentSession } from "./present.ts";
import { resolveModelChange } from "./session-setup.ts";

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
  /** Words that all occur in its id, title, preview, folder or recap. */
  q?: string;
}

/** Returns a session as it is now. */
export function getSession(call: CallContext, id: string): Session {
  return presentSession(call, describeSession(call.api.store.view(id).state));
}

/** Returns a page of the sessions that match, the last updated first. */
export async function listSessions(
  call: CallContext,
  query: SessionFilter & PageRequest,
): Promise<Page<Session>> {
  const { store, workers } = call.api;
  const start = query.page_token ? decodePosition(query.page_token) : undefined;
  await workers.index.refresh();

  const matches = createMatcher(store, query);
  const items: Session[] = [];
  let lastPosition = "";
  for (const summary of workers.index.newestFirst(start)) {
    if (!isVisible(call.by, summary.session) || !matches(summary.session)) continue;
    if (items.length === query.limit) {
      return { items, next_page_token: Buffer.from(lastPosition).toString("base64url") };
    }

    items.push(presentSession(call, summary.session));
    lastPosition = getListPosition(summary);
  }
  return { items, next_page_token: null };
}

/** Changes the settings that are given, and returns the session. */
export async function updateSession(
  call: CallContext,
  id: string,
  changes: UpdateSessionRequest,
): Promise<Session> {
  const { api, by } = call;
  const { model } = changes;
  const modelChange = model === undefined ? {} : await resolveModelChange(api.models, model);

  await api.workers.order(id, { type: "update", setup: { ...changes, ...modelChange }, by });
  return getSession(call, id);
}

/** Ends the session's turns, tasks and reminders, and frees its worker. */
export async function stopSession(call: CallContext, id: string): Promise<Session> {
  await call.api.workers.order(id, { type: "stop", by: call.by });
  return getSession(call, id);
}

/**
 * Moves a session to a fresh worker on the installed version. While anything would be lost it is
 * refused, or with `when_idle`, deferred.
 */
export async function restartSession(
  { api: { workers, store, env }, by }: CallContext,
  id: string,
  { when_idle }: { when_idle?: boolean },
): Promise<NonNullable<OrderResult["restart"]>> {
  // A command that an agent runs has an environment without the keys, which is of no use here.
  const is_server = workers.pool.hasServerEnv;
  const caller = is_server || !env.SAMAGOTCHI_PARENT_SESSION ? { env, is_server } : undefined;

  const order = { type: "restart", when_idle, caller, by } as const;
  const { restart } = await workers.order(id, order);
  if (restart) return restart;

  const refusal = restartHold(store.view(id).state);
  if (!refusal) {
    throw new Refusal(
      "restart_refused",
      "The session has no worker. Its next message starts one on the installed version.",
      { reason: "not_running" },
    );
  }
  if (!when_idle) throw refusal;

  // The session is asleep at a question, and only a worker can log the request.
  await workers.order(id, { type: "wake" });
  const { restart: deferred } = await workers.order(id, order);
  if (!deferred) throw refusal;
  return deferred;
}

function decodePosition(pageToken: string): string {
  const position = Buffer.from(pageToken, "base64url").toString();
  if (!/^\S+ [0-9a-f-]{36}$/.test(position)) throw createPageTokenError();
  return position;
}

function createMatcher(store: Store, filter: SessionFilter): (session: Session) => boolean {
  const dir = filter.dir && resolveFilterDir(filter.dir);
  const parentPrefix = filter.parent_id?.toLowerCase();
  const words = (filter.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);

  return (session) => {
    if (session.archived !== filter.archived) return false;
    if (filter.status && session.status !== filter.status) return false;
    if (dir && !isInFolder(session, dir)) return false;
    if (parentPrefix && !session.parent_id?.startsWith(parentPrefix)) return false;
    if (!words.every((word) => getSearchText(session).includes(word))) return false;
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

function getSearchText({ id, title, preview, dir, recap }: Session): string {
  return [id, title, preview, dir, recap].join(" ").toLowerCase();
}
