import type { Message } from "../../contract/messages.ts";
import type { AnswerReview, Feature, LiveSession } from "../../engine/feature.ts";
import type { Reply } from "../../models/types.ts";
import { getContextPolicy } from "./policy.ts";

const EMPTY_NOTE = "Your reply was empty. Answer the user, or call a tool.";
const CUT_OFF_NOTE =
  "Your reply was cut off at the output limit. Write the rest, from exactly where it stopped.";
const OUTPUT_LIMIT_ADVICE = "Raise default.max_tokens or the model's window, or lower /thinking.";
const MAX_CONTINUATIONS = 2;
/** At a temperature of zero, a model would only be silent again. */
const RETRY_TEMPERATURE = 0.6;
const NEARLY_FULL_SHARE = 0.9;

/** Asks again for a reply that is empty, and for the rest of one that was cut off. */
export function wholeAnswers(session: LiveSession): Feature {
  /** How many times in a row the model has been asked again after an empty reply. */
  let retries = 0;
  /** The parts so far of an answer that was cut off. */
  let pieces: string[] = [];
  /** The text of the latest message, if that is a reply. The next one shows if it is a piece. */
  let lastReply: string | undefined;

  function foldMessage({ role, kind, text, tool_calls }: Message): void {
    const note = kind === "turn_note" ? text : undefined;
    const hasCalls = Boolean(tool_calls?.length);
    const isInterruption = role === "user" && (lastReply !== undefined || kind === "steer");

    if (note === EMPTY_NOTE) retries++;
    else if (note === CUT_OFF_NOTE) pieces.push(lastReply ?? "");
    else if (hasCalls || isInterruption) pieces = [];

    if (hasCalls || (role === "assistant" && text.trim())) retries = 0;
    lastReply = role === "assistant" ? text : undefined;
  }

  function endCutOff(rest: string): AnswerReview {
    const detail = `The model's answer was cut off at the output limit. ${OUTPUT_LIMIT_ADVICE}`;
    const error = { code: "output_limit", retryable: false };
    const text = pieces.join("") + rest;
    return { kind: "accept", ending: { status: "failed", text, detail, error } };
  }

  async function reviewEmpty({ message: { usage }, finish }: Reply): Promise<AnswerReview> {
    if (finish === "refusal") {
      return { kind: "accept", ending: { detail: "The model's provider declined to answer." } };
    }

    const { window } = await getContextPolicy(session);
    const usedTokens = usage ? usage.input_tokens + usage.output_tokens : 0;
    const isNearlyFull = usedTokens >= window * NEARLY_FULL_SHARE;
    // Some hosts answer an overflow with silence. Asking again lets compaction go first.
    const maxRetries = Math.max(session.config.latest().retry.empty_answer, isNearlyFull ? 1 : 0);
    if (retries < maxRetries) return { kind: "retry", note: EMPTY_NOTE };
    if (pieces.length > 0) return endCutOff("");

    let detail = "The model's reply was empty.";
    if (isNearlyFull) {
      detail += ` Its window of ${window} tokens is nearly full:`;
      detail += " use /compact, or give it a larger one.";
    } else if (finish === "length") {
      detail += ` It reached the output limit first. ${OUTPUT_LIMIT_ADVICE}`;
    }
    return { kind: "accept", ending: { detail } };
  }

  return {
    fold(event) {
      if (event.type === "message.added") foldMessage(event.message);
      if (event.type === "turn.started") {
        retries = 0;
        pieces = [];
      }
    },
    shapeRequest(request) {
      return retries > 0 ? { ...request, temperature: RETRY_TEMPERATURE } : request;
    },
    reviewAnswer(_run, reply) {
      const { text } = reply.message;
      if (!text.trim()) return reviewEmpty(reply);

      if (reply.finish === "length") {
        return pieces.length < MAX_CONTINUATIONS
          ? { kind: "retry", note: CUT_OFF_NOTE }
          : endCutOff(text);
      }

      if (pieces.length === 0) return undefined;
      return { kind: "accept", ending: { text: pieces.join("") + text } };
    },
  };
}
