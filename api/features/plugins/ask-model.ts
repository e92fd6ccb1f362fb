import type { Message } from "../../contract/messages.ts";
import { askAside } from "../../engine/side-request.ts";
import { newId } from "../../session/ids.ts";
import { checkObject, checkText } from "./checks.ts";
import type { Engine } from "./context.ts";

/** Hosts refuse a history in which a call has no result, so calls that are still running get a stand-in. */
function withEveryResult(messages: readonly Message[]): Message[] {
  const asked = messages.findLastIndex((message) => message.role !== "tool");
  const results = (messages[asked]?.tool_calls ?? []).map(
    ({ id, name }): Message =>
      messages.slice(asked).find((message) => message.tool_call_id === id) ?? {
        id: newId("m"),
        role: "tool",
        tool_call_id: id,
        tool_name: name,
        text: "[This call has not finished yet.]",
      },
  );
  return [...messages.slice(0, asked + 1), ...results];
}

/** A side request. It extends the session's own, tools included, so that it finds the host's cache warm. */
export async function askModel(
  { session, currentRequest }: Engine,
  prompt: unknown,
  options: unknown,
  signal: AbortSignal,
): Promise<string> {
  const { conversation, maxTokens } = checkObject("askModel's options", options ?? {}, [
    "conversation",
    "maxTokens",
  ]);
  if (
    maxTokens !== undefined &&
    !(typeof maxTokens === "number" && Number.isInteger(maxTokens) && maxTokens > 0)
  ) {
    throw new Error("maxTokens must be a whole number above 0.");
  }
  const question: Message = { id: newId("m"), role: "user", text: checkText("The prompt", prompt) };
  const { target } = await session.model();
  const own = currentRequest(session);
  const request =
    conversation === false
      ? { ...own, system: "", tools: [], messages: [question], rewrittenBefore: 0 }
      : { ...own, messages: [...withEveryResult(own.messages), question] };
  return (
    await askAside(session, {
      reason: "plugin",
      target,
      request: { ...request, maxTokens },
      signal,
    })
  ).text;
}
