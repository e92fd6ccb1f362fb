import { Refusal } from "../../contract/refusal.ts";
import * as routes from "../../contract/routes/sessions.ts";
import { currentSession } from "../../service/present.ts";
import { removeSession } from "../../service/remove-session.ts";
import { forkSession as fork } from "../../service/start-session.ts";
import { restartHold } from "../../session/busy.ts";
import { ownerOf } from "../../store/owner.ts";
import { handle } from "../handler.ts";

const DAY_MS = 86_400_000;

export const stopSession = handle(routes.stopSession, async (call) => {
  await call.api.hub.order(call.params.id, { type: "stop", by: call.by });
  return currentSession(call, call.params.id);
});

export const restartSession = handle(
  routes.restartSession,
  async ({ api: { hub }, params: { id }, body, by }) => {
    const order = { type: "restart", when_idle: body.when_idle, by } as const;
    let { restart } = await hub.order(id, order);
    const hold = restart ? undefined : restartHold(hub.store.view(id).state);
    if (hold && body.when_idle) {
      // Asleep at a question: only a worker can log the request.
      await hub.order(id, { type: "wake" });
      ({ restart } = await hub.order(id, order));
    }
    if (restart) return { session_id: id, ...restart };
    const detail =
      "The session has no worker. Its next message starts one on the installed version.";
    throw hold ?? new Refusal("restart_refused", detail, { reason: "not_running" });
  },
);

export const forkSession = handle(routes.forkSession, async (call) =>
  currentSession(call, await fork(call, call.params.id, call.body.turn_id)),
);

export const deleteSession = handle(routes.deleteSession, async ({ api, params }) => {
  await removeSession(api.hub, params.id);
  return undefined;
});

export const pruneSessions = handle(
  routes.pruneSessions,
  async ({ api: { hub, config }, body }) => {
    const { retention_days, max_count } = config.get().session;
    // In the config, as in the gem, 0 means no limit.
    const {
      older_than_days = retention_days || Infinity,
      keep = max_count || Infinity,
      dry_run = false,
    } = body;
    await hub.index.refresh();
    const ids = [...hub.index.newestFirst()]
      .filter(({ session }) => !session.archived)
      .filter(
        ({ session }, rank) =>
          rank >= keep || Date.now() - Date.parse(session.updated_at) > older_than_days * DAY_MS,
      )
      .filter(
        ({ session, needs_worker }) =>
          !needs_worker && !session.question && !ownerOf(hub.store.dirOf(session.id)),
      )
      .map(({ session }) => session.id);
    for (const id of dry_run ? [] : ids) await removeSession(hub, id);
    return { ids, dry_run };
  },
);
