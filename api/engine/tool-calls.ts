import { messageOf } from "../base/errors.ts";
import type { Message, ToolCall } from "../contract/messages.ts";
import { toolResult, UNKNOWN_RESULT } from "../session/turn-events.ts";
import { cutOutput } from "../tools/cut-output.ts";
import type { PreparedCall, ToolContext, ToolResult } from "../tools/tool.ts";
import { approveCall, denial } from "./approval.ts";
import type { CallReview } from "./feature.ts";
import type { Run } from "./run.ts";

const SIDE_BY_SIDE = 8;

export interface Admitted {
  /** As the model made it; its result goes by this name. */
  made: ToolCall;
  /** As it runs, after any rewriting. */
  call: ToolCall;
  prepared: PreparedCall;
  context: ToolContext;
}

export function toolContext(run: Run, callId: string, vision: boolean): ToolContext {
  const { session, signal, steered } = run;
  const { workspace, sessionDir } = session;
  const config = session.config.latest();
  return {
    callId,
    workspace,
    sessionDir,
    config,
    signal,
    steered,
    vision,
  };
}

/** Gives each open call of the last reply its result: in order, but side by side where the tools allow. */
export async function runOpenCalls(run: Run): Promise<void> {
  if (run.turn.calls.size === 0) return;
  const vision = (await run.session.model()).facts.vision !== false;
  let group: Admitted[] = [];
  const flush = async (): Promise<void> => {
    const outcomes = await Promise.allSettled(group.map((admitted) => execute(run, admitted)));
    group = [];
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    run.signal.throwIfAborted();
  };
  for (const { call, started } of [...run.turn.calls.values()]) {
    const parallel = run.session.tools().get(call.name)?.parallel === true;
    if (!parallel || group.length === SIDE_BY_SIDE) await flush();
    const admitted = await admit(run, call, started, vision);
    if ("prepared" in admitted) group.push(admitted);
    else run.commit([toolResult(run.id, call, admitted)]);
    if (!parallel) await flush();
  }
  await flush();
}

type Result = Omit<Message, "id" | "role">;

/** A call that is ready to run, or the result that it gets instead. */
export async function admit(
  run: Run,
  made: ToolCall,
  started: boolean,
  vision: boolean,
): Promise<Admitted | Result> {
  const { session } = run;
  const failure = (text: string): Result => ({ tool_status: "error", text });
  if (made.error) return failure(`This call was not run. ${made.error}`);
  if (started && !session.tools().get(made.name)?.resumable)
    return { tool_status: "unknown", text: UNKNOWN_RESULT };

  let call = made;
  let ask: CallReview["ask"];
  for (const feature of started ? [] : session.features) {
    const review = await feature.reviewCall?.(run, call);
    if (review?.deny) return { tool_status: "denied", text: denial(review.deny) };
    call = { ...call, ...review?.call };
    ask ??= review?.ask;
  }
  const tool = session.tools().get(call.name);
  if (!tool) {
    const offered = session.conversation.prompt?.tools.map(({ name }) => name).join(", ");
    return failure(`There is no tool named ${call.name}. The tools are: ${offered}.`);
  }
  const context = toolContext(run, call.id, vision);
  let prepared: PreparedCall;
  try {
    prepared = tool.prepare(call.arguments, context);
  } catch (error) {
    return failure(messageOf(error));
  }
  const refusal = started ? undefined : await approveCall(run, call, prepared, ask);
  return refusal ? { tool_status: "denied", text: refusal } : { made, call, prepared, context };
}

async function execute(run: Run, { made, call, prepared, context }: Admitted): Promise<void> {
  const { features } = run.session;
  for (const feature of features) await feature.beforeTool?.(run, call, prepared);
  run.signal.throwIfAborted();
  // On disk before it runs, so that no crash can make it run twice.
  if (!run.turn.calls.get(call.id)?.started)
    run.commit([{ type: "tool.started", turn_id: run.id, call }]);
  let result = await prepared
    .run()
    .catch((error): ToolResult => ({ text: messageOf(error), error: true }));
  const canceled = run.signal.aborted;
  for (const feature of canceled ? [] : features)
    result = (await feature.afterTool?.(run, call, result)) ?? result;
  const { text, error, images, diff, outputId } = await cutOutput(result, context);
  const tool_status = canceled ? "canceled" : error ? "error" : "ok";
  run.commit([toolResult(run.id, made, { tool_status, text, images, diff, output_id: outputId })]);
}
