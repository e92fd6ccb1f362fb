import type { Draft, SessionEvent } from "../../contract/events.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { stubbed } from "../../session/conversation.ts";
import { Forgetting } from "./forget.ts";
import { Meter, weigh } from "./meter.ts";
import { Outputs } from "./outputs.ts";

/** The text that replaces a message's, by message id. */
export type Stubs = Map<string, string>;

/** What is known of a session's context beyond its messages. All of it is folded from the log. */
export class Context {
  readonly meter: Meter;
  readonly outputs: Outputs;
  readonly forgetting: Forgetting;

  constructor(readonly session: LiveSession) {
    this.meter = new Meter(session);
    this.outputs = new Outputs(session);
    this.forgetting = new Forgetting(session, this.outputs);
  }

  fold(event: SessionEvent): void {
    this.meter.fold(event);
    this.forgetting.fold(event, this.outputs.fold(event));
  }

  /** The bytes that these stubs would save. */
  freedBy(stubs: Stubs): number {
    return this.session.conversation.messages.reduce((sum, message) => {
      const text = stubs.get(message.id);
      return text === undefined ? sum : sum + weigh(message) - weigh(stubbed(message, text));
    }, 0);
  }

  /** The break that puts stubs in place, after `dropped` bytes have gone by other means. */
  rewrite(reason: string, stubs: Stubs, dropped = 0): Draft<"context.rewritten"> {
    return {
      type: "context.rewritten",
      turn_id: this.session.state.turn?.id,
      reason,
      stubs:
        stubs.size > 0 ? [...stubs].map(([message_id, text]) => ({ message_id, text })) : undefined,
      used_tokens: this.meter.usedAfter(dropped + this.freedBy(stubs)),
    };
  }
}
