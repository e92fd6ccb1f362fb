// Outputs carry tags exactly when the logged prompt offers `forget_outputs`, so both change at one break.
import type { Draft } from "../../contract/events.ts";
import type { Message, ToolSpec } from "../../contract/messages.ts";
import type { ChatRequest } from "../../models/types.ts";
import { offeredTools } from "../toolkits/offer.ts";
import { toolkitOf } from "../toolkits/session-tools.ts";
import type { Context } from "./context.ts";
import { FORGET_TOOL } from "./forget.ts";

export function offersForget(tools: readonly ToolSpec[] | undefined): boolean {
  return tools?.some(({ name }) => name === FORGET_TOOL) ?? false;
}

/** The new prompt and its break, when the strategy has changed to `forget` or from it. */
export function offerForget(context: Context, wanted: boolean): Draft[] {
  const { session } = context;
  const { prompt } = session.conversation;
  if (!prompt || offersForget(prompt.tools) === wanted) return [];
  const tools = prompt.tools.filter(({ name }) => name !== FORGET_TOOL);
  if (wanted) {
    const offered = offeredTools(session.config.latest(), toolkitOf(session), [
      ...session.tools().values(),
    ]);
    const tool = offered.find(({ name }) => name === FORGET_TOOL);
    if (!tool) return [];
    tools.push(tool.spec());
  }
  return [
    { type: "context.prepared", system: prompt.system, tools },
    context.rewrite("tools", new Map()),
  ];
}

/** `made` keeps each tagged message, because the model layer caches a message's bytes by its identity. */
export function withTags(
  { outputs }: Context,
  request: ChatRequest,
  made: WeakMap<Message, Message>,
): ChatRequest {
  if (!offersForget(request.tools)) return request;
  const messages = request.messages.map((message) => {
    const output = outputs.byId.get(message.id);
    if (!output) return message;
    const tagged = made.get(message) ?? { ...message, text: `[#${output.tag}] ${message.text}` };
    made.set(message, tagged);
    return tagged;
  });
  return { ...request, messages };
}
