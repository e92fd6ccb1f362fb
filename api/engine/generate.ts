// One step of a turn: the request to the model, its streamed reply, and what a failure leads to.
import { THINKING_LEVELS } from "../contract/common.ts";
import type { EventDraft } from "../contract/events.ts";
import type { Message } from "../contract/messages.ts";
import { imageBytes } from "../images/stored.ts";
import { ModelError } from "../models/errors.ts";
import type { ChatRequest, Reply } from "../models/types.ts";
import { newId } from "../session/ids.ts";
import type { LiveSession } from "./feature.ts";
import { hashPrefixSettings, havePrefixSettingsChanged } from "./prompt.ts";
import type { Run } from "./run.ts";

/** The notices after which a request no longer extends the one before, with the reason to log. */
const PREFIX_BREAKS: Record<string, string> = { fallback: "model", image_refused: "images" };

const CHANNELS = ["text", "reasoning"] as const;
type Channel = (typeof CHANNELS)[number];

export interface Step {
  reply: Reply;
  /** The reply as an event, not logged yet. */
  added: EventDraft<"message.added">;
}

/** What the model has written of one reply so far. Each piece is streamed as it is added. */
class StreamedReply {
  readonly id = newId("m");
  readonly written: Record<Channel, string> = { text: "", reasoning: "" };

  constructor(private readonly run: Run) {}

  append(channel: Channel, text: string): void {
    this.emit(channel, this.written[channel].length, text);
    this.written[channel] += text;
  }

  /** Takes all of it back, because the request is being tried again. */
  reset(): void {
    for (const channel of CHANNELS) {
      if (this.written[channel]) this.emit(channel, 0, "");
      this.written[channel] = "";
    }
  }

  private emit(channel: Channel, offset: number, text: string): void {
    this.run.emit({ turn_id: this.run.id, message_id: this.id, channel, offset, text });
  }
}

/**
 * Returns the request that the session would send now. A side request that extends it finds the
 * host's cache warm.
 */
export function currentRequest(session: LiveSession): ChatRequest {
  const { prompt, messages, rewrittenBefore } = session.conversation;

  let request: ChatRequest = {
    system: prompt?.system ?? "",
    tools: prompt?.tools ?? [],
    messages: [...messages],
    rewrittenBefore,
    thinking: THINKING_LEVELS.find((level) => level === session.state.setup.thinking),
    readImage: (image) => imageBytes(session.sessionDir, image.id),
  };
  for (const feature of session.featuresWith("shapeRequest")) {
    request = feature.shapeRequest(request);
  }
  return request;
}

/**
 * Asks the model for one reply. Returns nothing when the step must start again, because a message
 * cut it short or a feature has removed the cause of its error.
 */
export async function generate(run: Run): Promise<Step | undefined> {
  const { session, id: turn_id, generationSignal: signal } = run;
  const { target, facts } = await session.model();
  const settings_hash = hashPrefixSettings(session, target);
  const streamed = new StreamedReply(run);

  try {
    signal.throwIfAborted();
    if (havePrefixSettingsChanged(session.conversation, target.id, settings_hash)) {
      run.commit([{ type: "context.rewritten", turn_id, reason: "config" }]);
    }

    const reply = await session.models.generate(target, currentRequest(session), {
      signal,
      onDelta: (channel, text) => streamed.append(channel, text),
      onReset: () => streamed.reset(),
      onReshaped: () => logReshapedRequest(run),
      onNotice: (code, text) => logNotice(run, code, text),
      willWaitOut: (error) =>
        session.featuresWith("willWaitOut").some((each) => each.willWaitOut(run, error)),
    });

    const message = { id: streamed.id, role: "assistant", ...reply.message, settings_hash };
    return {
      reply,
      added: { type: "message.added", turn_id, message, window_tokens: facts.window },
    };
  } catch (error) {
    if (signal.aborted) keepInterruptedReply(run, streamed, { model: target.id, settings_hash });
    else await recoverOrThrow(run, error);
    return undefined;
  }
}

function logReshapedRequest(run: Run): void {
  if (run.session.state.totals.steps === 0) return;
  run.commit([{ type: "context.rewritten", turn_id: run.id, reason: "host" }]);
}

function logNotice(run: Run, code: string, text: string): void {
  const drafts: EventDraft[] = [{ type: "notice", turn_id: run.id, code, text, level: "warn" }];

  const reason = PREFIX_BREAKS[code];
  if (reason) drafts.push({ type: "context.rewritten", turn_id: run.id, reason });
  run.commit(drafts);
}

/** Logs what a cut left of a reply. If the whole run was interrupted, its ending logs that. */
function keepInterruptedReply(
  run: Run,
  { id, written: { text, reasoning } }: StreamedReply,
  origin: Pick<Message, "model" | "settings_hash">,
): void {
  if (text || reasoning) {
    const content = { text, reasoning: reasoning || undefined };
    const message = { id, role: "assistant", ...content, ...origin, interrupted: true };
    const added = { type: "message.added", turn_id: run.id, message } as const;

    if (run.signal.aborted) run.unloggedReply = added;
    else run.commit([added]);
  }
  run.signal.throwIfAborted();
}

/** Returns when a feature has removed the cause of a model's error. Any other error is thrown. */
export async function recoverOrThrow(run: Run, error: unknown): Promise<void> {
  let failure = error;

  for (const feature of run.session.featuresWith("recover")) {
    if (!(failure instanceof ModelError)) break;

    try {
      if (await feature.recover(run, failure)) return;
    } catch (thrown) {
      failure = thrown;
    }
  }
  throw failure;
}
