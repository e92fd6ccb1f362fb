import type { Draft } from "../../contract/events.ts";
import type { Context, Stubs } from "./context.ts";
import { forgottenText } from "./forget.ts";
import { weighAll } from "./meter.ts";
import { coveredReads } from "./outputs.ts";
import { isPinned } from "./pins.ts";
import type { Policy } from "./policy.ts";

function staleStubs({ session, outputs }: Context, { protectSteps }: Policy): Stubs {
  const stubs: Stubs = new Map();
  for (const [output, cover] of coveredReads(
    outputs.present.filter(({ shown }) => shown === "whole"),
  )) {
    // A pinned file stays through the later read; only a pin on this very output holds it.
    if (outputs.steps - output.step < protectSteps || session.state.setup.pins?.includes(output.id))
      continue;
    const text = `[Dropped: a later ${cover.label} has these lines.]`;
    if (text.length < output.chars) stubs.set(output.id, text);
  }
  return stubs;
}

function forgottenStubs({ session, outputs, forgetting }: Context): Stubs {
  const due = [...forgetting.pending].filter(([output]) => !isPinned(session, output));
  return new Map(
    due.map(([output, forget]) => [
      output.id,
      forgottenText(output, outputs.original(output), forget),
    ]),
  );
}

/** Whether the stubs free at least as much as the host must read again after the first of them. */
function paysOff(context: Context, stubs: Stubs): boolean {
  const { messages } = context.session.conversation;
  const freed = context.freedBy(stubs);
  return freed >= weighAll(messages.slice(messages.findIndex(({ id }) => stubs.has(id)))) - freed;
}

/** The break that drops stale and forgotten outputs, if one is due. `crowded` says that compaction is near. */
export function dropOutputs(context: Context, policy: Policy, crowded: boolean): Draft[] {
  if (policy.strategy === "none") return [];
  const forgotten = forgottenStubs(context);
  const stubs = new Map([...staleStubs(context, policy), ...forgotten]);
  if (stubs.size === 0) return [];
  // To the model, the end of one turn and the start of the next are the same moment.
  const betweenTurns = context.session.state.turn?.steps === 0;
  const due =
    betweenTurns ||
    crowded ||
    policy.apply === "next_request" ||
    (policy.apply === "payoff" && paysOff(context, stubs));
  return due ? [context.rewrite(forgotten.size > 0 ? "forget" : "stale", stubs)] : [];
}
