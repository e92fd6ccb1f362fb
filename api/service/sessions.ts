// Reads, updates, stops and restarts sessions.
import { Refusal } from "../contract/refusal.ts";
import type { Session, UpdateSessionRequest } from "../contract/sessions.ts";
import type { OrderResult } from "../engine/peers.ts";
import { restartHold } from "../session/busy.ts";
import { describeSession } from "../session/describe.ts";
import type { CallContext } from "./api.ts";
import { presentSession } from "./present.ts";
import { resolveModelChange } from "./session-setup.ts";

/** Returns a session as it is now. */
export function getSession(call: CallContext, id: string): Session {
  return presentSession(call, describeSession(call.api.store.view(id).state));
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
