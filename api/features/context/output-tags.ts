// Outputs carry tags such as [#t7] exactly when the logged prompt offers `forget_outputs`, so both
// change in one rewrite and the prompt cache is lost only once.
import type { EventDraft } from "../../contract/events.ts";
import type { Message, ToolSpec } from "../../contract/messages.ts";
import type { ChatRequest } from "../../models/types.ts";
import { getOfferedTools } from "../toolkits/find-tools.ts";
import { getToolkit } from "../toolkits/session-tools.ts";
import type { ContextState } from "./context-state.ts";
import { FORGET_TOOL } from "./forget.ts";

/** Whether a prompt's tools include `forget_outputs`. */
export function hasForgetTool(tools: readonly ToolSpec[] = []): boolean {
  return tools.some(({ name }) => name === FORGET_TOOL);
}

/** Returns the events that add `forget_outputs` to the prompt or take it away, if any are due. */
export function syncForgetTool(context: ContextState, wanted: boolean): EventDraft[] {
  const { session } = context;
  const { prompt } = session.conversation;
  if (!prompt || hasForgetTool(prompt.tools) === wanted) return [];

  const tools = prompt.tools.filter(({ name }) => name !== FORGET_TOOL);
  if (wanted) {
    const all = [...session.tools().values()];
    const offered = getOfferedTools(session, getToolkit(session), all);
    const tool = offered.find(({ name }) => name === FORGET_TOOL);
    if (!tool) return [];
    tools.push(tool.spec());
  }

  return [
    { type: "context.prepared", system: prompt.system, tools },
    context.createRewrite("tools", new Map()),
  ];
}

/**
 * Starts each tool output of a request with its tag. `cache` keeps the tagged copies, because the
 * model layer caches a message's bytes by its identity.
 */
export function addOutputTags(
  { outputs }: ContextState,
  request: ChatRequest,
  cache: WeakMap<Message, Message>,
): ChatRequest {
  if (!hasForgetTool(request.tools)) return request;

  const messages = request.messages.map((message) => {
    const output = outputs.byId.get(message.id);
    if (!output) return message;

    const tagged = cache.get(message) ?? { ...message, text: `[#${output.tag}] ${message.text}` };
    cache.set(message, tagged);
    return tagged;
  });
  return { ...request, messages };
}
