import { randomUUID } from "node:crypto";
import type { EventDraft } from "../../api/contract/events.ts";
import { newId } from "../../api/session/ids.ts";
import { startTurn } from "../../api/session/turn-events.ts";
import { Store } from "../../api/store/store.ts";
import type { Home } from "../support/chi.ts";

const TEXT = "The quick brown fox jumps over the lazy dog. ".repeat(4);
const USAGE = { input_tokens: 1840, output_tokens: 62, cached_tokens: 1710, cost: 0.003 };

/** Writes a session of about this many events. Its history is compacted, so its context is one size at any length. */
export async function storeSession(home: Home, events: number): Promise<string> {
  const id = randomUUID();
  const message = (role: string) => ({ id: newId("m"), role, text: TEXT });
  function* drafts(): Iterable<EventDraft> {
    yield {
      type: "session.created",
      format: 1,
      session_id: id,
      dir: home.dir,
      setup: { model: "box:mock" },
    };
    for (let count = 2; count < events; count += 4) {
      const turn_id = newId("t");
      yield* startTurn({
        turn_id,
        message: message("user"),
        receipt: { key: newId("k"), request: "" },
      });
      const reply = { ...message("assistant"), model: "box:mock", usage: USAGE };
      yield { type: "message.added", turn_id, message: reply };
      yield { type: "turn.ended", turn_id, status: "answered", text: TEXT };
    }
    yield {
      type: "context.rewritten",
      reason: "compaction",
      summary: { ...message("user"), kind: "summary" },
    };
  }
  await new Store(home.stateDir).create(id, drafts());
  return id;
}

/** Writes a session whose log is mostly tools' output, as in real work: by default about 100 kB. */
export async function storeWorkedSession(
  home: Home,
  prompt: string,
  { steps = 20, bytes = 4370 } = {},
): Promise<string> {
  const id = randomUUID();
  const turn_id = newId("t");
  const drafts: EventDraft[] = [
    {
      type: "session.created",
      format: 1,
      session_id: id,
      dir: home.dir,
      setup: { model: "box:mock" },
    },
    ...startTurn({ turn_id, message: { id: newId("m"), role: "user", text: prompt } }),
  ];

  const text = "".padEnd(bytes, "const output = read();\n");
  for (let step = 0; step < steps; step++) {
    const call = { id: newId("c"), name: "read", arguments: { path: `${step}.ts` } };
    const reply = {
      id: newId("m"),
      role: "assistant",
      text: TEXT,
      tool_calls: [call],
      usage: USAGE,
    };
    const result = { id: newId("m"), role: "tool", tool_call_id: call.id, tool_name: "read", text };
    drafts.push({ type: "message.added", turn_id, message: reply });
    drafts.push({ type: "tool.finished", turn_id, message: result });
  }

  drafts.push({ type: "turn.ended", turn_id, status: "answered", text: TEXT });
  await new Store(home.stateDir).create(id, drafts);
  return id;
}
