import { type Chi, ChiError } from "chi-sdk";
import type { Cli } from "./cli.ts";
import { EXIT, Failure } from "./failure.ts";

/** The whole id. A session that cannot be read keeps the one it was given, since it can still be deleted. */
async function wholeId(chi: Chi, id: string): Promise<string> {
  try {
    return (await chi.call("get", "/v1/sessions/{id}", { path: { id } })).id;
  } catch (error) {
    if (error instanceof ChiError && error.code === "damaged") return id;
    throw error;
  }
}

/** Acts once on each named session, however many of its prefixes were given. One that fails holds up no other. */
export async function eachSession(
  cli: Cli,
  chi: Chi,
  ids: readonly string[],
  act: (id: string) => Promise<void>,
): Promise<void> {
  const attempt = async (id: string, work: () => Promise<unknown>): Promise<void> => {
    try {
      await work();
    } catch (error) {
      const { message, exitCode, fields } = cli.explain(error);
      if (
        exitCode === EXIT.interrupted ||
        ["unreachable", "unauthorized"].includes(fields.code ?? "")
      )
        throw error;
      const which = ids.length > 1 && !message.includes(id) ? `${id}: ` : "";
      cli.fail(new Failure(`${which}${message}`, exitCode, { ...fields, session_id: id }));
    }
  };
  const found = new Set<string>();
  for (const id of new Set(ids)) await attempt(id, async () => found.add(await wholeId(chi, id)));
  for (const id of found) await attempt(id, () => act(id));
}
