import { THINKING_LEVELS } from "../contract/common.ts";
import type { EventDraft } from "../contract/events.ts";
import type { Message } from "../contract/messages.ts";
import { imageBytes } from "../images/stored.ts";
import { ModelError } from "../models/errors.ts";
import type { ChatRequest, Reply } from "../models/types.ts";
import { newId } from "../session/ids.ts";
import type { LiveSession } from "./feature.ts";
import type { Run } from "./run.ts";
import { settingsChanged, settingsHash } from "./settings-hash.ts";

/** The model layer's notices that mean its request no longer extends the one before. */
const PREFIX_BREAKS: Record<string, string> = { fallback: "model", image_refused: "images" };

export interface Step {
  reply: Reply;
  /** The reply as an event, not logged yet. */
  added: EventDraft<"message.added">;
}

/** The request that the session would send now. A side request that extends it finds the host's cache warm. */
export function currentRequest(session: LiveSession): ChatRequest {
  const { prompt, messages, rewrittenBefore } = session.conversation;
  const request: ChatRequest = {
    system: prompt?.system ?? "",
    tools: prompt?.tools ?? [],
    messages: [...messages],
    rewrittenBefore,
    thinking: THINKING_LEVELS.find((level) => level === session.state.setup.thinking),
    readImage: (image) => imageBytes(session.sessionDir, image.id),
  };
  return session.features.reduce(
    (shaped, feature) => feature.shapeRequest?.(shaped) ?? shaped,
    request,
  );
}

/** Asks the model for one reply. Undefined means that the step must start again: it was cut, or its error was cured. */
export async function generate(run: Run): Promise<Step | undefined> {
  const { session, id: turn_id, generation: signal } = run;
  const { target, facts } = await session.model();
  const settings_hash = settingsHash(session.config.latest(), target, session.state.setup.thinking);
  const id = newId("m");
  const written = { text: "", reasoning: "" };
  const emit = (channel: keyof typeof written, offset: number, text: string): void =>
    run.emit({ turn_id, message_id: id, channel, offset, text });
  try {
    signal.throwIfAborted();
    if (settingsChanged(session.conversation, target.id, settings_hash)) {
      run.commit([{ type: "context.rewritten", turn_id, reason: "config" }]);
    }
    const reply = await session.models.generate(target, currentRequest(session), {
      signal,
      onDelta(channel, text) {
        emit(channel, written[channel].length, text);
        written[channel] += text;
      },
      onReset() {
        for (const channel of ["text", "reasoning"] as const) {
          if (written[channel]) emit(channel, 0, "");
          written[channel] = "";
        }
      },
      onReshaped() {
        if (session.state.totals.steps > 0)
          run.commit([{ type: "context.rewritten", turn_id, reason: "host" }]);
      },
      onNotice(code, text) {
        const reason = PREFIX_BREAKS[code];
        const notice = { type: "notice", turn_id, code, text, level: "warn" } as const;
        run.commit(reason ? [notice, { type: "context.rewritten", turn_id, reason }] : [notice]);
      },
    });
    const message: Message = { id, role: "assistant", ...reply.message, settings_hash };
    const added: Step["added"] = {
      type: "message.added",
      turn_id,
      message,
      window_tokens: facts.window,
    };
    return { reply, added };
  } catch (error) {
    if (!signal.aborted) return recover(run, error);
    const { text, reasoning } = written;
    const message = {
      id,
      role: "assistant",
      text,
      reasoning: reasoning || undefined,
      model: target.id,
      settings_hash,
      interrupted: true,
    };
    const partial =
      text || reasoning ? ({ type: "message.added", turn_id, message } as const) : undefined;
    if (run.signal.aborted) run.partial = partial;
    run.signal.throwIfAborted();
    if (partial) run.commit([partial]);
    return undefined;
  }
}

async function recover(run: Run, error: unknown): Promise<undefined> {
  if (error instanceof ModelError) {
    for (const feature of run.session.features)
      if (await feature.recover?.(run, error)) return undefined;
  }
  throw error;
}
