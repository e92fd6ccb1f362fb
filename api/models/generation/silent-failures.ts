// Some hosts fail without reporting an error. These checks find that out from the reply.

import { ModelError } from "../errors.ts";
import type { RawReply, RequestContext } from "../protocols/types.ts";
import type { GenerateOptions } from "../types.ts";
import type { GenerationContext } from "./context.ts";
import { countPromptChars, estimatePromptTokens } from "./reply.ts";

/** No tokenizer gets this many characters into an average token. */
const MAX_CHARS_PER_TOKEN = 8;

/**
 * Throws an overflow if the prompt of an empty reply is past the window. LM Studio answers such a
 * prompt with no words, and with or without a count of its tokens.
 */
export async function checkSilentOverflow(
  { inspector, config }: GenerationContext,
  { host, target, request }: RequestContext,
  countedTokens?: number,
): Promise<void> {
  const { window } = await inspector.getFacts(host, target);
  const promptTokens =
    countedTokens || estimatePromptTokens(request, config.context.chars_per_token);
  if (!window || promptTokens < window) return;

  const message =
    `Model host ${host.name} sent nothing for a prompt of about ${promptTokens} tokens, and its ` +
    `window is ${window}. Use /compact, or give the model a larger window.`;
  throw new ModelError("overflow", message, { host: host.name, sizes: { window, promptTokens } });
}

/**
 * Looks for the overflows that hosts do not report. When the host cut the prompt, this corrects
 * the reply's count of input tokens and tells the user, once in a conversation.
 */
export async function checkPromptFit(
  catalog: GenerationContext,
  context: RequestContext,
  reply: RawReply,
  options: GenerateOptions,
): Promise<void> {
  const { host, request } = context;
  const tokensRead = reply.counts.input;

  const isEmpty = !reply.text && !reply.reasoning && reply.calls.length === 0;
  if (isEmpty) await checkSilentOverflow(catalog, context, tokensRead);

  if (!reply.mayTruncate || !tokensRead) return;
  if (!(await wasTruncated(catalog, context, tokensRead))) return;

  // The count of what was left would hide from the session that it must compact.
  const estimate = estimatePromptTokens(request, catalog.config.context.chars_per_token);
  reply.counts.input = Math.max(tokensRead, estimate);

  if (!isFirstWarning(catalog, context, "truncation")) return;
  options.onNotice?.(
    "prompt_truncated",
    `${host.name} read only ${tokensRead} tokens of the conversation and dropped the rest. ` +
      "Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, such as 32768.",
  );
}

async function wasTruncated(
  { inspector }: GenerationContext,
  { host, target, request }: RequestContext,
  tokensRead: number,
): Promise<boolean> {
  let { window } = await inspector.getFacts(host, target);
  // Ollama has a window only once the model is loaded, which this reply has just done.
  window ??= (await inspector.refreshFacts(host, target.name)).window;

  if (window !== undefined && tokensRead >= window) return true;
  return countPromptChars(request) > tokensRead * MAX_CHARS_PER_TOKEN;
}

/** Tells the user once that llama.cpp leaves the tools out, for want of a place in the template. */
export async function checkDroppedTools(
  { inspector, state }: GenerationContext,
  { host, target, request }: RequestContext,
  reply: RawReply,
  options: GenerateOptions,
): Promise<void> {
  if (request.tools.length === 0 || reply.calls.length > 0) return;
  if (state.warnedOfNoTools.has(target.id)) return;
  if (!(await inspector.getTemplateGaps(host, target.name))?.tools) return;

  state.warnedOfNoTools.add(target.id);
  options.onNotice?.(
    "tools_unsupported",
    `${target.id} cannot read or change anything, because its chat template leaves the tools ` +
      "out. Pick another model, or start llama-server with a --chat-template-file that has tools.",
  );
}

/** Tells the user, once in a conversation, that llama.cpp's template ignores the thinking level. */
export async function checkIgnoredThinking(
  catalog: GenerationContext,
  context: RequestContext,
  reply: RawReply,
  options: GenerateOptions,
): Promise<void> {
  const { host, target, level } = context;
  if (level === "default" || !options.onNotice) return;

  const gaps = await catalog.inspector.getTemplateGaps(host, target.name);
  if (!gaps) return;

  const isIgnored = level === "off" ? reply.reasoning.trim() !== "" : gaps.effort;
  if (!isIgnored || !isFirstWarning(catalog, context, `${target.id} ${level}`)) return;

  options.onNotice(
    "thinking_unsupported",
    `The chat template of ${target.id} ignores the thinking level "${level}", so the model ` +
      "thinks as much as it likes. llama-server's --reasoning-budget sets a limit.",
  );
}

/** Records a warning on some topic, and returns whether it is the conversation's first on that. */
function isFirstWarning(
  { state }: GenerationContext,
  { request }: RequestContext,
  topic: string,
): boolean {
  const [firstMessage] = request.messages;
  if (!firstMessage) return false;

  const topics = state.warnings.get(firstMessage) ?? new Set();
  if (topics.has(topic)) return false;

  state.warnings.set(firstMessage, topics.add(topic));
  return true;
}
