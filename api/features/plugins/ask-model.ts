import type { Message } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { currentRequest } from "../../engine/generate.ts";
import { newId } from "../../session/ids.ts";
import { sendSideRequest } from "../shared/side-request.ts";
import { checkObject, checkText } from "./checks.ts";

/**
 * Implements `context.askModel`. The request extends the session's own, tools included, so that the
 * host's prompt cache serves it.
 */
export async function askModel(
  session: LiveSession,
  prompt: unknown,
  options: unknown,
  signal: AbortSignal,
): Promise<string> {
  const given = checkObject("askModel's options", options ?? {}, ["conversation", "maxTokens"]);
  const maxTokens = checkMaxTokens(given.maxTokens);
  const question: Message = { id: newId("m"), role: "user", text: checkText("The prompt", prompt) };

  const { target } = await session.model();
  const own = currentRequest(session);
  const request =
    given.conversation === false
      ? { ...own, system: "", tools: [], messages: [question], rewrittenBefore: 0, maxTokens }
      : { ...own, messages: [...fillMissingResults(own.messages), question], maxTokens };

  const answer = await sendSideRequest(session, { reason: "plugin", target, request, signal });
  return answer.text;
}

function checkMaxTokens(value: unknown): number | undefined {
  if (value === undefined) return undefined;
  if (typeof value === "number" && Number.isInteger(value) && value > 0) return value;
  throw new Error("maxTokens must be a whole number above 0.");
}

/** Hosts refuse a history in which a call has no result, so running calls get a placeholder. */
function fillMissingResults(messages: readonly Message[]): Message[] {
  const replyIndex = messages.findLastIndex((message) => message.role !== "tool");
  const calls = messages[replyIndex]?.tool_calls ?? [];
  const finished = messages.slice(replyIndex + 1);

  const results = calls.map(({ id, name }): Message => {
    const result = finished.find((message) => message.tool_call_id === id);
    if (result) return result;

    const text = "[This call has not finished yet.]";
    return { id: newId("m"), role: "tool", tool_call_id: id, tool_name: name, text };
  });
  return [...messages.slice(0, replyIndex + 1), ...results];
}
