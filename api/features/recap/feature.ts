import type { Command, Feature, LiveSession } from "../../engine/feature.ts";
import { isIdle } from "../shared/reports.ts";
import { Timer } from "../shared/timer.ts";
import { whileQuiet } from "./quiet.ts";
import { recapSettings, writeRecap } from "./write-recap.ts";

/** How soon a recap that gave way is tried again, at the latest. */
const RETRY_MS = 15_000;
/** The share of its idle time after which a session is about to be let go. */
const LAST_CALL = 0.8;

export function recapFeature(session: LiveSession): Feature {
  const { state } = session;
  let userTurns = 0;
  /** The conversation has changed since the last recap. */
  let stale = false;
  let writing: Promise<unknown> | undefined;

  const due = (): boolean => {
    const { enabled, min_user_turns } = recapSettings(session);
    return (
      stale && enabled && userTurns >= min_user_turns && !state.stopped && !state.setup.archived
    );
  };
  const idleMs = (): number => {
    const { recap, session: settings } = session.config.latest();
    return Math.min(
      recap.inactivity * 1000,
      settings.idle_exit_minutes * 60_000 * LAST_CALL || Infinity,
    );
  };
  const chore = new Timer(session, async () => {
    if (writing || !isIdle(state) || !due()) return;
    writing = whileQuiet(session, (signal) => writeRecap(session, signal)).then(
      (written) => written || chore.plan(Math.min(idleMs(), RETRY_MS)),
      // Not tried again until there is more to tell: a host that fails is left in peace.
      (error) => session.log.warn({ session: state.id, err: error }, "no recap"),
    );
    await writing;
    writing = undefined;
  });

  const command: Command = {
    name: "recap",
    async run({ signal }) {
      await writing;
      const { recap } = state.setup;
      if (!stale) return recap ?? "There is nothing to recap yet.";
      const busy = recap
        ? `${recap}\n\n(From before the running turn.)`
        : "A turn is running. Ask again when it ends.";
      if (!isIdle(state)) return busy;
      const stop = new AbortController();
      const unlisten = session.listen(({ type }) => type === "turn.started" && stop.abort());
      signal.addEventListener("abort", () => stop.abort(signal.reason));
      try {
        return await writeRecap(session, stop.signal);
      } catch (error) {
        if (stop.signal.aborted && !signal.aborted) return busy;
        throw error;
      } finally {
        unlisten();
      }
    },
  };

  return {
    commands: () => [command],
    fold(event) {
      if (event.type === "session.updated" && event.setup.recap) stale = false;
      else if (event.type === "context.rewritten" && event.before_turn) stale = true;
      else if (event.type !== "message.added") return;
      else if (event.message.role === "assistant") stale = true;
      else if (event.message.kind === undefined) userTurns++;
    },
    opened() {
      const plan = (): void => {
        if (stale && due()) chore.plan(idleMs());
      };
      session.listen(({ type }) => type === "turn.ended" && plan());
      plan();
    },
    awake: () => writing !== undefined,
    close: () => chore.cancel(),
  };
}
