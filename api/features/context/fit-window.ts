import type { Message } from "../../contract/messages.ts";
import type { Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import type { ModelError } from "../../models/errors.ts";
import { contextCommands } from "./commands.ts";
import { compact } from "./compact.ts";
import { Context } from "./context.ts";
import { dropImages } from "./drop-images.ts";
import { dropOutputs } from "./drop-outputs.ts";
import { offerForget, offersForget, withTags } from "./offer-forget.ts";
import { carryPins } from "./pins.ts";
import { type Policy, policyOf } from "./policy.ts";
import { LEAST_ROOM, noRoom, roomIn, usable } from "./room.ts";

/** For each overflow in a row, the share of the room that the next try believes in. */
const OVERFLOW_SHARES = [1, 0.6, 0.3];
/** Past this share of what is usable, dropping outputs is worth a break whatever `apply` says of waiting. */
const CROWDED = { payoff: 0.85, next_request: 0, turn_end: 1 };

/** Keeps the conversation within the model's window: first by dropping outputs and images, then by compaction. */
export function fitWindow(session: LiveSession): Feature {
  const context = new Context(session);
  const { meter } = context;
  const tagged = new WeakMap<Message, Message>();
  /** Undefined until the model's settings have been looked at. */
  let forgets: boolean | undefined;
  let overflows = 0;

  async function settle(): Promise<Policy> {
    const policy = await policyOf(session);
    forgets = policy.strategy === "forget";
    return policy;
  }

  async function recover({ signal }: TurnRun, { kind, sizes }: ModelError): Promise<boolean> {
    if (kind !== "overflow") return false;
    const policy = await settle();
    const { target, budget } = policy;
    const known = sizes.window ?? policy.window;
    if (sizes.promptTokens) meter.observe(sizes.promptTokens);
    else if (sizes.window) meter.observe(Math.max(meter.used, sizes.window));
    // What was just refused is too much, whatever the window is said to be.
    const window = Math.min(known, meter.used);
    for (const share of OVERFLOW_SHARES.slice(overflows)) {
      overflows++;
      const room = roomIn(meter.fixed + (window - meter.fixed) * share, meter.fixed, budget);
      if (room.hard < LEAST_ROOM) break;
      if (await compact(context, { target, window, room, signal, overflowed: true })) return true;
    }
    throw noRoom(target.id, window, meter.fixed);
  }

  return {
    tools: () =>
      (forgets ?? offersForget(session.conversation.prompt?.tools))
        ? [context.forgetting.tool]
        : [],
    commands: () => contextCommands(context),
    fold: (event) => context.fold(event),
    shapeRequest: (request) => withTags(context, request, tagged),
    opened() {
      if (!session.conversation.prompt) session.commit(carryPins(session, context.outputs));
    },
    async beforeTurn() {
      overflows = 0;
      if (!session.conversation.prompt) await settle();
    },
    async beforeStep(run) {
      const policy = await settle();
      const { target, window, budget } = policy;
      run.commit(offerForget(context, policy.strategy === "forget"));
      run.commit(dropImages(context, policy.maxImages));
      const { fixed } = meter;
      const room = roomIn(window, fixed, budget);
      const filled = (): number => (meter.used - fixed) / usable(room.soft);
      run.commit(dropOutputs(context, policy, filled() > CROWDED[policy.apply]));
      // With no room by this estimate, the host has the last word.
      if (room.hard >= LEAST_ROOM && filled() > 1)
        await compact(context, { target, window, room, signal: run.signal });
    },
    afterReply() {
      overflows = 0;
    },
    recover,
  };
}
