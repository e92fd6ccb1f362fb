import type { MockModel, MockReply, MockRequest } from "../../support/mock-model.ts";
import { assertValidOpenAi } from "../../support/wire-checks.ts";

export const textOf = (request: MockRequest): string => JSON.stringify(request.messages);
export const lastText = (request: MockRequest): string => request.messages.at(-1).content;
export const asksForSummary = (request: MockRequest): boolean =>
  JSON.stringify((request.messages ?? request.input).at(-1)).includes(
    "Summarise the conversation above",
  );

/** As the mock counts: four bytes of the body make a token. */
export const tokensOf = (request: MockRequest): number =>
  Math.ceil(Buffer.byteLength(JSON.stringify(request)) / 4);

/** Makes the mock refuse what is over a window, as llama.cpp does or without saying any size. Returns those requests. */
export function limitWindow(
  model: MockModel,
  window: number,
  reply: (request: MockRequest) => MockReply,
  { sizes = true } = {},
): MockRequest[] {
  const refused: MockRequest[] = [];
  model.respond((request) => {
    assertValidOpenAi(request);
    const tokens = tokensOf(request);
    if (tokens <= window) return reply(request);
    refused.push(request);
    const error = { message: "the request exceeds the available context size" };
    return {
      status: 400,
      body: { error: sizes ? { ...error, n_ctx: window, n_prompt_tokens: tokens } : error },
    };
  });
  return refused;
}

/** A file's text: numbered lines that hold a word. */
export const linesOf = (word: string, count: number): string =>
  Array.from({ length: count }, (_, index) => `${word} line ${index + 1} of this file\n`).join("");
