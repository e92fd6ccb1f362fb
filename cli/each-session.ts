import type { Chi, Session } from "chi-sdk";
import type { Cli } from "./cli.ts";
import { EXIT } from "./failure.ts";

/** Acts once on each named session, however many of its prefixes were given. One that fails holds up no other. */
export async function eachSession(
  cli: Cli,
  chi: Chi,
  ids: readonly string[],
  act: (session: Session) => Promise<void>,
): Promise<void> {
  const attempt = async (id: string, work: () => Promise<unknown>): Promise<void> => {
    try {
      await work();
    } catch (error) {
      const failure = cli.explain(error);
      const { code = "" } = failure.fields;
      if (failure.exitCode === EXIT.interrupted || ["unreachable", "unauthorized"].includes(code)) throw failure;
      if (ids.length > 1 && !failure.message.includes(id)) failure.message = `${id}: ${failure.message}`;
      cli.fail(failure, { session_id: id });
    }
  };
  const sessions = new Map<string, Session>();
  for (const id of new Set(ids)) {
    await attempt(id, async () => {
      const session = await chi.call("get", "/v1/sessions/{id}", { path: { id } });
      sessions.set(session.id, session);
    });
  }
  for (const session of sessions.values()) await attempt(session.id, () => act(session));
}
