import type { Chi, Schemas, Session } from "chi-sdk";
import type { LoggedEvent } from "./timeline.ts";
import { useLoaded } from "./use-loaded.ts";

const MAX_TURNS = 100;

export interface Denied {
  denials: Schemas["Denial"][];
  /** Why earlier ones could not be fetched. */
  error?: string;
}

/**
 * What a session's latest turns were refused because nobody was there to ask, the oldest first.
 * The page holds only the end of the log, so the turns are fetched.
 */
export function useDenials(
  chi: Chi,
  session: Session | undefined,
  events: readonly LoggedEvent[],
): Denied {
  const logged = events.filter((event) => event.type === "question.denied");
  const mayHaveAny = session?.on_ask === "deny" || logged.length > 0;

  const { value: turns = [], error } = useLoaded(
    async (signal) => {
      if (!session || !mayHaveAny) return [];

      const query = { order: "desc", limit: MAX_TURNS } as const;
      const input = { path: { id: session.id }, query, signal };
      return (await chi.call("get", "/v1/sessions/{id}/turns", input)).items.toReversed();
    },
    [mayHaveAny, session?.last_turn?.id],
  );

  // A turn lists its denials once it has ended.
  const listed = new Set(turns.filter(({ denied }) => denied).map(({ id }) => id));
  const later = logged.filter(({ turn_id = "" }) => !listed.has(turn_id));
  const denials = [...turns.flatMap(({ denied = [] }) => denied), ...later.map((e) => e.denial)];
  return { denials, error };
}
