import { AnthropicReader } from "./anthropic-reply.ts";
import { prepareAnthropicRequest } from "./anthropic-request.ts";
import { OpenAiReader } from "./openai-reply.ts";
import { prepareOpenAiRequest } from "./openai-request.ts";
import { ResponsesReader } from "./responses-reply.ts";
import { prepareResponsesRequest } from "./responses-request.ts";
import type { Protocol, RequestContext } from "./types.ts";

/** Anthropic's Messages API. */
const MESSAGES: Protocol = {
  prepareRequest: prepareAnthropicRequest,
  createReader: (_, listener) => new AnthropicReader(listener),
};

/** OpenAI's Chat Completions API, which most other servers imitate. */
const CHAT_COMPLETIONS: Protocol = {
  prepareRequest: prepareOpenAiRequest,
  createReader: (context, listener) => new OpenAiReader(context, listener),
};

/** OpenAI's Responses API. */
export const RESPONSES: Protocol = {
  prepareRequest: prepareResponsesRequest,
  createReader: (_, listener) => new ResponsesReader(listener),
};

const OPENAI_ORIGIN = /^https:\/\/(\w+\.)?api\.openai\.com$/;

/** Returns the wire format in which to talk to a host. */
export function selectProtocol({
  host,
  quirks,
}: Pick<RequestContext, "host" | "quirks">): Protocol {
  if (host.api === "anthropic") return MESSAGES;

  // OpenAI's current models take no tools on Chat Completions.
  const useResponses = quirks.responsesApi ?? OPENAI_ORIGIN.test(host.root);
  return useResponses ? RESPONSES : CHAT_COMPLETIONS;
}
