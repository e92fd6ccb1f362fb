// The cheap ways to free context, which need no request to the model: old images and tool outputs
// become stubs.
import type { EventDraft } from "../../contract/events.ts";
import { imagesToHide } from "../../models/protocols/history.ts";
import type { ContextState, Stubs } from "./context-state.ts";
import { formatForgotten } from "./forget.ts";
import { isPinned } from "./pins.ts";
import type { ContextPolicy } from "./policy.ts";
import { measureMessages } from "./token-estimator.ts";
import { findSupersededReads } from "./tool-outputs.ts";
import { formatWithoutImages } from "./truncate.ts";

/**
 * Returns the event that turns the oldest images into placeholders, if there are too many. The
 * model layer would otherwise do so without a record in the log.
 */
export function pruneImages(context: ContextState, maxImages: number): EventDraft[] {
  const total = context.estimator.imageCount;
  if (total <= maxImages) return [];

  const older = context.session.conversation.messages.filter(({ images }) => images?.length);
  const newest = older.pop();
  let toHide = imagesToHide(total, newest?.images?.length ?? 0, maxImages);

  const stubs: Stubs = new Map();
  for (const message of older) {
    if (toHide <= 0) break;
    toHide -= message.images?.length ?? 0;
    stubs.set(message.id, formatWithoutImages(message));
  }
  return stubs.size > 0 ? [context.createRewrite("images", stubs)] : [];
}

/** Returns the event that drops stale and forgotten outputs, if there are any and it is due. */
export function pruneOutputs(
  context: ContextState,
  policy: ContextPolicy,
  isNearlyFull: boolean,
): EventDraft[] {
  if (policy.strategy === "none") return [];

  const forgotten = createForgottenStubs(context);
  const stubs = new Map([...createStaleStubs(context, policy), ...forgotten]);
  if (stubs.size === 0) return [];
  if (!isNearlyFull && !isDue(context, policy, stubs)) return [];

  return [context.createRewrite(forgotten.size > 0 ? "forget" : "stale", stubs)];
}

function createStaleStubs({ session, outputs }: ContextState, policy: ContextPolicy): Stubs {
  const whole = outputs.inContext.filter(({ shown }) => shown === "whole");
  const stubs: Stubs = new Map();

  for (const [output, later] of findSupersededReads(whole)) {
    if (outputs.steps - output.step < policy.protectSteps) continue;
    // A pinned file stays through the later read, so only a pin on this very output holds it.
    if (session.state.setup.pins?.includes(output.id)) continue;

    const text = `[Dropped: a later ${later.label} has these lines.]`;
    if (text.length < output.chars) stubs.set(output.id, text);
  }
  return stubs;
}

function createForgottenStubs({ session, outputs, forgets }: ContextState): Stubs {
  const stubs: Stubs = new Map();
  for (const [output, forget] of forgets.pending) {
    if (isPinned(session, output)) continue;
    stubs.set(output.id, formatForgotten(output, outputs.readOriginal(output), forget));
  }
  return stubs;
}

function isDue(context: ContextState, { apply }: ContextPolicy, stubs: Stubs): boolean {
  // To the model, the end of one turn and the start of the next are the same moment.
  const isBetweenTurns = context.session.state.turn?.steps === 0;
  if (isBetweenTurns || apply === "next_request") return true;

  return apply === "payoff" && isWorthCacheLoss(context, stubs);
}

/** Whether the stubs free at least as much as the host must read again after the first of them. */
function isWorthCacheLoss(context: ContextState, stubs: Stubs): boolean {
  const { messages } = context.session.conversation;
  const firstStubbed = messages.findIndex(({ id }) => stubs.has(id));

  const freed = context.measureSavings(stubs);
  const readAgain = measureMessages(messages.slice(firstStubbed)) - freed;
  return freed >= readAgain;
}
