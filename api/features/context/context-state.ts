import type { EventDraft, SessionEvent } from "../../contract/events.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { applyStubs } from "../../session/conversation.ts";
import { ForgetTracker } from "./forget.ts";
import { measureMessage, TokenEstimator } from "./token-estimator.ts";
import { ToolOutputIndex } from "./tool-outputs.ts";

/** The short texts that the model gets in place of some messages, by message id. */
export type Stubs = Map<string, string>;

/** What is known of a session's context beyond its messages. All of it is folded from the log. */
export class ContextState {
  readonly estimator: TokenEstimator;
  readonly outputs: ToolOutputIndex;
  readonly forgets: ForgetTracker;

  constructor(readonly session: LiveSession) {
    this.estimator = new TokenEstimator(session);
    this.outputs = new ToolOutputIndex(session);
    this.forgets = new ForgetTracker(session, this.outputs);
  }

  fold(event: SessionEvent): void {
    this.estimator.fold(event);
    const finishedCall = this.outputs.fold(event);
    this.forgets.fold(event, finishedCall);
  }

  /** Returns the bytes that these stubs would save. */
  measureSavings(stubs: Stubs): number {
    let saved = 0;
    for (const message of this.session.conversation.messages) {
      const text = stubs.get(message.id);
      if (text === undefined) continue;
      saved += measureMessage(message) - measureMessage(applyStubs(message, text));
    }
    return saved;
  }

  /**
   * Creates the event that puts stubs in place. `droppedBytes` is what the same event removes by
   * other means, such as a summary.
   */
  createRewrite(reason: string, stubs: Stubs, droppedBytes = 0): EventDraft<"context.rewritten"> {
    const entries = [...stubs].map(([message_id, text]) => ({ message_id, text }));
    return {
      type: "context.rewritten",
      turn_id: this.session.state.turn?.id,
      reason,
      stubs: entries.length > 0 ? entries : undefined,
      used_tokens: this.estimator.estimateWithout(droppedBytes + this.measureSavings(stubs)),
    };
  }
}
