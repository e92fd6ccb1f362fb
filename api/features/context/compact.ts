import type { EventDraft } from "../../contract/events.ts";
import type { Message } from "../../contract/messages.ts";
import { newId } from "../../session/ids.ts";
import type { Capacity } from "./capacity.ts";
import { type CompactionPlan, planCompaction } from "./compaction-plan.ts";
import type { ContextState } from "./context-state.ts";
import { type SummaryOptions, summarise } from "./summarise.ts";
import { measureMessage, measureMessages } from "./token-estimator.ts";

export interface CompactionOptions extends Omit<SummaryOptions, "messages" | "maxBytes"> {
  capacity: Capacity;
}

/** A compaction that is ready to be logged, with the sentences for its notice. */
interface Compaction {
  rewrite: EventDraft<"context.rewritten">;
  remarks: string[];
  warnings: string[];
}

/**
 * Summarises the old part of the conversation, shortens what is too large, and logs that. Returns
 * the notice that the user gets, or undefined if there was nothing to do.
 */
export async function compact(
  context: ContextState,
  options: CompactionOptions,
): Promise<string | undefined> {
  const plan = planCompaction(context, options.capacity, options.trigger);
  if (!plan || (plan.tailStart === 0 && plan.stubs.size === 0)) return undefined;

  const before = context.estimator.totalTokens;
  const { rewrite, remarks, warnings }: Compaction =
    plan.tailStart > 0
      ? await replaceHead(context, plan, options)
      : { rewrite: context.createRewrite("compaction", plan.stubs), remarks: [], warnings: [] };
  if (plan.stubs.size > 0) {
    warnings.push(
      "The newest message or result is too large for the window: the model gets its ends.",
    );
  }

  const sizes = `Compacted the context from about ${before} to ${rewrite.used_tokens} tokens.`;
  const text = [sizes, ...remarks, ...warnings, "The log keeps everything."].join(" ");
  const level = warnings.length > 0 ? "warn" : "info";
  context.session.commit([
    rewrite,
    { type: "notice", turn_id: rewrite.turn_id, code: "compacted", text, level },
  ]);
  return text;
}

async function replaceHead(
  context: ContextState,
  { tailStart, summaryBytes, preserved, stubs }: CompactionPlan,
  options: CompactionOptions,
): Promise<Compaction> {
  const { messages } = context.session.conversation;
  const head = messages.slice(0, tailStart);
  const { failure, ...written } = await summarise(context, {
    ...options,
    messages: head,
    maxBytes: summaryBytes,
  });
  options.signal.throwIfAborted();

  const text = [written, ...preserved].map((part) => part.text).join("\n\n");
  const summary: Message = { ...written, id: newId("m"), role: "user", kind: "summary", text };
  const droppedBytes = measureMessages(head) - measureMessage(summary);
  const rewrite = {
    ...context.createRewrite("compaction", stubs, droppedBytes),
    summary,
    keep_from: messages[tailStart]?.id,
  };

  const remarks: string[] = [];
  const warnings: string[] = [];
  const subject = `${tailStart} older messages`;
  if (failure) warnings.push(`${subject} were dropped, with excerpts for a summary. ${failure}`);
  else remarks.push(`${subject} were summarised.`);
  if (preserved.some(({ truncated }) => truncated)) {
    warnings.push("The turn's prompt, a pin or another kept text is too large to keep whole.");
  }
  return { rewrite, remarks, warnings };
}
