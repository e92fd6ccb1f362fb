import { randomUUID } from "node:crypto";
import { type Draft, LOG_FORMAT } from "../../contract/events.ts";
import { Refusal } from "../../contract/refusal.ts";
import * as routes from "../../contract/routes/sessions.ts";
import { continueChain } from "../../service/chain.ts";
import { newSetup } from "../../service/new-session.ts";
import { currentSession, outcomeIfAsked } from "../../service/present.ts";
import { checkPrompt } from "../../service/prompt-check.ts";
import { removeSession } from "../../service/remove-session.ts";
import { uuidFrom } from "../../session/ids.ts";
import { checkSameRequest } from "../../session/receipts.ts";
import { allowedFolder } from "../../workspace/folder.ts";
import { type Call, handle } from "../handler.ts";

type Creating = Call<typeof routes.createSession>;

/** Writes the session's first events, unless another request with the same key just did. Returns its warnings. */
async function create(call: Creating, id: string): Promise<string[]> {
  const { api, body, by, receipt } = call;
  const { prompt, commands, output_schema, dir: given, continues } = body;
  if (given !== undefined && continues !== undefined) {
    throw new Refusal(
      "invalid_request",
      "Give `dir` or `continues`, not both: a chain stays in its folder.",
    );
  }
  if (prompt !== undefined) await checkPrompt({ prompt, commands, output_schema }, by);
  else if (output_schema)
    throw new Refusal("invalid_request", "`output_schema` belongs to a turn: give a `prompt` too.");
  if (continues !== undefined) return continueChain(call, continues, id);
  if (given === undefined)
    throw new Refusal("invalid_request", "Give `dir`, an absolute path, or `continues`.");
  const dir = allowedFolder(api.config, given);
  const { setup, warnings } = await newSetup(api, body);
  const created: Draft = {
    type: "session.created",
    format: LOG_FORMAT,
    session_id: id,
    dir,
    setup,
    by,
    receipt,
  };
  api.hub.store.create(id, [created]);
  return warnings;
}

/** A session whose first message is refused is not left behind, unless a chain has already moved on to it. */
async function sendFirst(
  { api, body, by, receipt }: Creating,
  id: string,
): Promise<string | undefined> {
  const { prompt, commands, output_schema } = body;
  if (prompt === undefined) return undefined;
  try {
    return (await api.hub.order(id, { type: "send", prompt, commands, output_schema, by, receipt }))
      .turn_id;
  } catch (error) {
    const { cursor, continues } = api.hub.store.view(id).state;
    if (cursor === 1 && !continues) await removeSession(api.hub, id, { ifUnused: true });
    throw error;
  }
}

export const createSession = handle(routes.createSession, async (call) => {
  const { api, receipt, query } = call;
  const { store } = api.hub;
  // A key names its session, so that repeats meet at one folder, which only one of them can create.
  const id = receipt ? uuidFrom(receipt.key) : randomUUID();
  const warnings = receipt && store.has(id) ? [] : await create(call, id);
  if (receipt) checkSameRequest(store.view(id).state.createdWith?.request, receipt);
  const turn_id = await sendFirst(call, id);
  const outcome =
    turn_id === undefined ? undefined : await outcomeIfAsked(call, id, turn_id, query.wait);
  return { session: currentSession(call, id), turn_id, outcome, warnings };
});
