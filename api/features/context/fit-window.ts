import type { Message } from "../../contract/messages.ts";
import type { Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import type { ModelError } from "../../models/errors.ts";
import {
  createOverflowError,
  getCapacity,
  MIN_CAPACITY_TOKENS,
  subtractReserve,
} from "./capacity.ts";
import { createContextCommands } from "./commands.ts";
import { compact } from "./compact.ts";
import { ContextState } from "./context-state.ts";
import { addOutputTags, hasForgetTool, syncForgetTool } from "./output-tags.ts";
import { carryPins } from "./pins.ts";
import { type ContextPolicy, getContextPolicy } from "./policy.ts";
import { pruneImages, pruneOutputs } from "./prune.ts";

/** For each overflow in a row, the share of the capacity that the next try relies on. */
const OVERFLOW_SHARES = [1, 0.6, 0.3];
/** For each `llm_context.apply`, how full the context may get before dropping outputs is urgent. */
const PRUNE_THRESHOLDS = { payoff: 0.85, next_request: 0, turn_end: 1 };

/**
 * Keeps the conversation within the model's window: first by dropping images and outputs, and then
 * by compaction.
 */
export function fitWindow(session: LiveSession): Feature {
  const context = new ContextState(session);
  const { estimator } = context;
  const taggedMessages = new WeakMap<Message, Message>();
  /** Undefined until the policy has been loaded. */
  let canForget: boolean | undefined;
  let overflowsInARow = 0;

  async function loadPolicy(): Promise<ContextPolicy> {
    const policy = await getContextPolicy(session);
    canForget = policy.strategy === "forget";
    return policy;
  }

  async function beforeStep(run: TurnRun): Promise<void> {
    const policy = await loadPolicy();
    run.commit(syncForgetTool(context, policy.strategy === "forget"));
    run.commit(pruneImages(context, policy.maxImages));

    const { target, window, budget } = policy;
    const { promptTokens } = estimator;
    const capacity = getCapacity(window, promptTokens, budget);
    const getFilledShare = (): number =>
      (estimator.totalTokens - promptTokens) / subtractReserve(capacity.target);
    run.commit(pruneOutputs(context, policy, getFilledShare() > PRUNE_THRESHOLDS[policy.apply]));

    // With no capacity by this estimate, the request is sent and the host has the last word.
    if (capacity.limit < MIN_CAPACITY_TOKENS || getFilledShare() <= 1) return;
    await compact(context, { trigger: "threshold", target, window, capacity, signal: run.signal });
  }

  async function recover({ signal }: TurnRun, { kind, sizes }: ModelError): Promise<boolean> {
    if (kind !== "overflow") return false;

    const { target, budget, window: knownWindow } = await loadPolicy();
    if (sizes.promptTokens) estimator.recordCount(sizes.promptTokens);
    else if (sizes.window) estimator.recordCount(Math.max(estimator.totalTokens, sizes.window));

    // What was just refused is too much, whatever the window is said to be.
    const window = Math.min(sizes.window ?? knownWindow, estimator.totalTokens);
    const { promptTokens } = estimator;
    for (const share of OVERFLOW_SHARES.slice(overflowsInARow)) {
      overflowsInARow++;
      const assumedWindow = promptTokens + (window - promptTokens) * share;
      const capacity = getCapacity(assumedWindow, promptTokens, budget);
      if (capacity.limit < MIN_CAPACITY_TOKENS) break;

      const options = { trigger: "overflow", target, window, capacity, signal } as const;
      if (await compact(context, options)) return true;
    }

    // A refusal that names no window, of a prompt that fits the known one, is about something else.
    if (!sizes.window && estimator.totalTokens < subtractReserve(knownWindow)) return false;
    throw createOverflowError(target, sizes.window ?? knownWindow, promptTokens);
  }

  return {
    tools() {
      const isOffered = canForget ?? hasForgetTool(session.conversation.prompt?.tools);
      return isOffered ? [context.forgets.tool] : [];
    },
    commands: () => createContextCommands(context),
    fold: (event) => context.fold(event),
    shapeRequest: (request) => addOutputTags(context, request, taggedMessages),
    opened() {
      if (!session.conversation.prompt) session.commit(carryPins(session, context.outputs));
    },
    async beforeTurn() {
      overflowsInARow = 0;
      // The first prompt is about to be made, and must know whether to offer `forget_outputs`.
      if (!session.conversation.prompt) await loadPolicy();
    },
    beforeStep,
    afterReply() {
      overflowsInARow = 0;
    },
    recover,
  };
}
