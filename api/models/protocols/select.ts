import { AnthropicReader } from "./anthropic-reply.ts";
import { prepareAnthropic } from "./anthropic-request.ts";
import { OpenAiReader } from "./openai-reply.ts";
import { prepareOpenAi } from "./openai-request.ts";
import { ResponsesReader } from "./responses-reply.ts";
import { prepareResponses } from "./responses-request.ts";
import type { Ask, Prepared, ReplyReader, Sink } from "./types.ts";

export interface Protocol {
  prepare(ask: Ask): Prepared;
  reader(ask: Ask, sink: Sink): ReplyReader;
}

const MESSAGES: Protocol = {
  prepare: prepareAnthropic,
  reader: (_, sink) => new AnthropicReader(sink),
};
const CHAT: Protocol = {
  prepare: prepareOpenAi,
  reader: (ask, sink) => new OpenAiReader(ask, sink),
};
export const RESPONSES: Protocol = {
  prepare: prepareResponses,
  reader: (_, sink) => new ResponsesReader(sink),
};

/** OpenAI's current models take no tools on Chat Completions. */
export function protocolFor({ host, quirks }: Pick<Ask, "host" | "quirks">): Protocol {
  if (host.api === "anthropic") return MESSAGES;
  return (quirks.responses ?? /^https:\/\/(\w+\.)?api\.openai\.com$/.test(host.root))
    ? RESPONSES
    : CHAT;
}
