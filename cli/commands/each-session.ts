import type { Chi } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { Failure, isChiError, isFatal } from "../failure.ts";
import { explainOpenQuestion } from "../turns/open-question.ts";

/**
 * Calls `act` once with the full id of each named session, however many of its prefixes were given.
 * A session that fails is reported, and holds up no other.
 */
export async function forEachSession(
  cli: Cli,
  chi: Chi,
  ids: readonly string[],
  act: (id: string) => Promise<void>,
): Promise<void> {
  const report = async (id: string, error: unknown): Promise<void> => {
    const failure = cli.explain(await explainOpenQuestion(cli, error));
    if (isFatal(failure)) throw error;

    const needsId = ids.length > 1 && !failure.message.includes(id);
    const detail = needsId ? `${id}: ${failure.message}` : failure.message;
    cli.fail(new Failure(detail, failure.exitCode, { ...failure.fields, session_id: id }));
  };

  const fullIds = new Set<string>();
  for (const id of new Set(ids)) {
    try {
      fullIds.add(await resolveSessionId(chi, id));
    } catch (error) {
      await report(id, error);
    }
  }

  for (const id of fullIds) await act(id).catch((error) => report(id, error));
}

async function resolveSessionId(chi: Chi, id: string): Promise<string> {
  try {
    const session = await chi.call("get", "/v1/sessions/{id}", { path: { id } });
    return session.id;
  } catch (error) {
    // A session that cannot be read can still be deleted, by the id that was given.
    if (isChiError(error, "damaged")) return id;
    throw error;
  }
}
