// A tool call's way from the model's reply to its result: review, approval, running and logging.
import { messageOf } from "../base/errors.ts";
import { waitForOwnRound } from "../base/own-round.ts";
import type { Message, ToolCall } from "../contract/messages.ts";
import { toolResult, UNKNOWN_RESULT } from "../session/turn-events.ts";
import { cutOutput, saveLongOutput } from "../tools/cut-output.ts";
import type { PreparedCall, ToolContext, ToolResult } from "../tools/tool.ts";
import { approveCall, formatDenial } from "./approval.ts";
import type { CallReview, TurnRun } from "./feature.ts";

const MAX_PARALLEL_CALLS = 8;

/** A call that may run. */
export interface AdmittedCall {
  kind: "admitted";
  /** As the model made it; its result goes by this name. */
  original: ToolCall;
  /** As it runs, after any rewriting. */
  call: ToolCall;
  prepared: PreparedCall;
  context: ToolContext;
}

/** A call that does not run, with the result that it gets instead. */
interface RejectedCall {
  kind: "rejected";
  result: Pick<Message, "tool_status" | "text">;
}

interface AdmitOptions {
  /** It was admitted and started in an earlier run, whose worker is gone. */
  started?: boolean;
  /** The model can see images. */
  vision?: boolean;
}

/** Gives each open call its result: in order, but side by side where the tools allow that. */
export async function runOpenCalls(run: TurnRun): Promise<void> {
  if (run.turn.calls.size === 0) return;
  await waitForOwnRound();

  const { facts } = await run.session.model();
  const vision = facts.vision !== false;
  const batch: AdmittedCall[] = [];

  for (const { call, started } of [...run.turn.calls.values()]) {
    const isParallel = run.session.tools().get(call.name)?.parallel === true;
    if (!isParallel || batch.length === MAX_PARALLEL_CALLS) await runBatch(run, batch.splice(0));

    const admission = await admitCall(run, call, { started, vision });
    if (admission.kind === "admitted") batch.push(admission);
    else run.commit([toolResult(run.id, call, admission.result)]);

    if (!isParallel) await runBatch(run, batch.splice(0));
  }
  await runBatch(run, batch);
}

/** Puts a call to the features' reviews, its tool's schema, the guardrails and maybe a person. */
export async function admitCall(
  run: TurnRun,
  original: ToolCall,
  { started = false, vision = false }: AdmitOptions = {},
): Promise<AdmittedCall | RejectedCall> {
  const { session } = run;
  if (original.error) return reject("error", `This call was not run. ${original.error}`);

  const isLost = started && !session.tools().get(original.name)?.resumable;
  if (isLost) return reject("unknown", UNKNOWN_RESULT);

  const review = started ? {} : await reviewCall(run, original);
  if (review.deny) return reject("denied", formatDenial(review.deny));

  const call = { ...original, ...review.call };
  const tool = session.tools().get(call.name);
  if (!tool) {
    const offered = session.conversation.prompt?.tools.map(({ name }) => name).join(", ");
    return reject("error", `There is no tool named ${call.name}. The tools are: ${offered}.`);
  }

  const context = createToolContext(run, call.id, vision);
  let prepared: PreparedCall;
  try {
    prepared = tool.prepare(call.arguments, context);
  } catch (error) {
    return reject("error", messageOf(error));
  }

  const denial = started ? undefined : await approveCall(run, call, prepared, review.ask);
  if (denial) return reject("denied", denial);

  return { kind: "admitted", original, call, prepared, context };
}

export function createToolContext(run: TurnRun, callId: string, vision: boolean): ToolContext {
  const { session, signal, steered } = run;
  const { workspace, sessionDir } = session;
  const config = session.config.latest();

  return { callId, workspace, sessionDir, config, signal, steered, vision };
}

function reject(tool_status: string, text: string): RejectedCall {
  return { kind: "rejected", result: { tool_status, text } };
}

/** Merges the features' reviews: the first denial, or the last rewrite and the first ask. */
async function reviewCall(run: TurnRun, original: ToolCall): Promise<CallReview> {
  let call = original;
  let ask: CallReview["ask"];

  for (const feature of run.session.featuresWith("reviewCall")) {
    const review = await feature.reviewCall(run, call);
    if (review?.deny) return { deny: review.deny };

    call = { ...call, ...review?.call };
    ask ??= review?.ask;
  }
  return { call, ask };
}

/** Runs calls side by side. Even if one throws, it waits until all have ended. */
async function runBatch(run: TurnRun, batch: AdmittedCall[]): Promise<void> {
  const outcomes = await Promise.allSettled(batch.map((admitted) => runCall(run, admitted)));

  for (const outcome of outcomes) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
  run.signal.throwIfAborted();
}

async function runCall(run: TurnRun, admitted: AdmittedCall): Promise<void> {
  const { original, call, prepared, context } = admitted;
  const { session } = run;

  for (const feature of session.featuresWith("beforeTool")) {
    await feature.beforeTool(run, call, prepared);
  }
  run.signal.throwIfAborted();

  // On disk before it runs, so that no crash can make it run twice.
  const isLogged = run.turn.calls.get(call.id)?.started;
  if (!isLogged) run.commit([{ type: "tool.started", turn_id: run.id, call }]);
  await session.synced();
  run.signal.throwIfAborted();

  let result = await prepared.run().catch(createErrorResult);
  const wasCanceled = run.signal.aborted;
  if (!wasCanceled) {
    for (const feature of session.featuresWith("afterTool")) {
      result = (await feature.afterTool(run, call, result)) ?? result;
    }
  }

  // The log masks its events, but a long result is also saved whole beside it.
  result = { ...result, text: context.workspace.secretMask.maskText(result.text) };
  result = await saveLongOutput(result, context);

  const { text, error, images, diff, outputId: output_id } = cutOutput(result, context);
  let tool_status = error ? "error" : "ok";
  if (wasCanceled) tool_status = "canceled";
  const message = { tool_status, text, images, diff, output_id };
  run.commit([toolResult(run.id, original, message, result.seen)]);
}

function createErrorResult(error: unknown): ToolResult {
  return { text: messageOf(error), error: true };
}
