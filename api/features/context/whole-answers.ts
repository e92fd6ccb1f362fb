import type { Message } from "../../contract/messages.ts";
import type { AnswerReview, Feature, LiveSession } from "../../engine/feature.ts";
import type { Reply } from "../../models/types.ts";
import { policyOf } from "./policy.ts";

const EMPTY_NOTE = "Your reply was empty. Answer the user, or call a tool.";
const CUT_NOTE =
  "Your reply was cut off at the output limit. Write the rest, from exactly where it stopped.";
const MOST_CONTINUATIONS = 2;
/** A greedy model would only be silent again. */
const RETRY_TEMPERATURE = 0.6;
const NEARLY_FULL = 0.9;
const MORE_ROOM = "Raise default.max_tokens or the model's window, or lower /thinking.";

/** Asks again for a reply that is empty, and for the rest of one that was cut off. */
export function wholeAnswers(session: LiveSession): Feature {
  /** Times in a row that the model has been asked again for an empty reply. */
  let retries = 0;
  /** The start of an answer that was cut off. */
  let pieces: string[] = [];
  /** The last reply's text, until the next message shows whether it is such a piece. */
  let latest: string | undefined;

  function see({ role, kind, text, tool_calls }: Message): void {
    const note = kind === "turn_note" ? text : undefined;
    if (note === EMPTY_NOTE) retries++;
    else if (note === CUT_NOTE) pieces.push(latest ?? "");
    else if (tool_calls?.length || (role === "user" && (latest !== undefined || kind === "steer")))
      pieces = [];
    if (tool_calls?.length || (role === "assistant" && text.trim())) retries = 0;
    latest = role === "assistant" ? text : undefined;
  }

  async function reviewEmpty({ message: { usage }, finish }: Reply): Promise<AnswerReview> {
    const { window } = await policyOf(session);
    // Some hosts answer an overflow with silence. Asking again lets compaction go first.
    const full =
      usage !== undefined && usage.input_tokens + usage.output_tokens >= window * NEARLY_FULL;
    if (retries < Math.max(session.config.latest().retry.empty_answer, full ? 1 : 0))
      return { again: EMPTY_NOTE };
    if (pieces.length > 0) return cutOff("");
    let why = "";
    if (full)
      why = ` Its window of ${window} tokens is nearly full: use /compact, or give it a larger one.`;
    else if (finish === "length") why = ` It reached the output limit first. ${MORE_ROOM}`;
    return { ending: { detail: `The model's reply was empty.${why}` } };
  }

  function cutOff(rest: string): AnswerReview {
    const detail = `The model's answer was cut off at the output limit. ${MORE_ROOM}`;
    return { ending: { status: "failed", text: pieces.join("") + rest, detail } };
  }

  return {
    fold(event) {
      if (event.type === "message.added") see(event.message);
      else if (event.type === "turn.started") [retries, pieces] = [0, []];
    },
    shapeRequest: (request) =>
      retries > 0 ? { ...request, temperature: RETRY_TEMPERATURE } : request,
    reviewAnswer(_run, reply) {
      const { text } = reply.message;
      if (!text.trim()) {
        const declined = { ending: { detail: "The model's provider declined to answer." } };
        return reply.finish === "refusal" ? declined : reviewEmpty(reply);
      }
      if (reply.finish === "length")
        return pieces.length < MOST_CONTINUATIONS ? { again: CUT_NOTE } : cutOff(text);
      return pieces.length > 0 ? { ending: { text: pieces.join("") + text } } : undefined;
    },
  };
}
