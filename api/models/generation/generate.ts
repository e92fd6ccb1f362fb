import type { Logger } from "../../base/logger.ts";
import type { Paths } from "../../config/paths.ts";
import { attempt } from "../attempt.ts";
import type { Scene } from "../discovery/resolve.ts";
import { ModelError } from "../errors.ts";
import { HostFault } from "../host-fault.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import { thinkingLevel } from "../hosts/target.ts";
import type { Encoded } from "../protocols/json-body.ts";
import type { Lessons } from "../protocols/quirks.ts";
import { protocolFor, RESPONSES } from "../protocols/select.ts";
import type { Ask, Draft } from "../protocols/types.ts";
import { diagnose } from "../recovery/diagnose.ts";
import { Patience } from "../recovery/retry-policy.ts";
import { changesPrefix, remedyFor } from "../recovery/workarounds.ts";
import { playScript } from "../script/play.ts";
import type { ChatRequest, GenerateOptions, ModelTarget, Reply } from "../types.ts";
import { promptChars, replyOf } from "./reply.ts";
import { Display } from "./reply-stream.ts";

export interface Context extends Scene {
  paths: Paths;
  log: Logger;
  lessons: Lessons;
  encoded: Encoded;
}

const lessonKey = ({ base, api }: Endpoint, { name }: ModelTarget): string =>
  `${api} ${base} ${name}`;

/** One model's reply. A request that the host refuses is adapted where that can help; an outage is waited out. */
export async function generate(
  context: Context,
  target: ModelTarget,
  request: ChatRequest,
  options: GenerateOptions,
): Promise<Reply> {
  const { config, network, survey, log } = context;
  const ask = await askFor(context, target, request);
  const { host } = ask;
  const patience = new Patience(config.retry, options);
  let reshaped = false;
  for (;;) {
    options.signal.throwIfAborted();
    const sent = host.api === "script" ? undefined : protocolFor(ask).prepare(ask);
    const display = new Display(options);
    try {
      const draft = await (sent
        ? attempt(context, ask, sent, display, options.signal)
        : playScript(ask, context.paths, display, options.signal));
      display.settle(draft);
      remember(context, ask);
      if (reshaped || changedApi(ask)) options.onReshaped?.();
      const cut = sent && (await checkFit(context, ask, draft, options));
      await checkTools(context, ask, draft, options);
      // The count of what was left would hide from the session that it must compact.
      if (cut)
        draft.counts.input = Math.max(draft.counts.input ?? 0, estimatedTokens(context, ask));
      return replyOf(draft, ask, display, config.context.chars_per_token);
    } catch (error) {
      options.signal.throwIfAborted();
      if (!(error instanceof HostFault)) throw error;
      const { status, code, retryAfter } = error.details;
      const diagnosis = diagnose(error.details, host, network.keyOf(host));
      const { kind, sizes } = diagnosis.error;
      log.warn({ model: target.id, kind, status, code }, "model request failed");
      display.clear();
      if (sizes.window) survey.learn(host, target.name, { window: sizes.window });
      if (code === "CUT" && display.firstTokenAt === undefined) await suspectOverflow(context, ask);

      const remedy = sent && remedyFor(diagnosis, ask, sent);
      if (remedy) {
        ask.quirks = { ...ask.quirks, ...remedy.change };
        if (remedy.change.blind) ask.maxImages = 0;
        reshaped ||= changesPrefix(remedy.change);
        if (remedy.notice) options.onNotice?.(...remedy.notice);
      } else await patience.wait(diagnosis, retryAfter, display.firstTokenAt !== undefined);
    }
  }
}

async function askFor(context: Context, target: ModelTarget, request: ChatRequest): Promise<Ask> {
  const { config, endpoints, survey, lessons, encoded } = context;
  const host = endpoints.byName.get(target.host);
  if (!host)
    throw new ModelError(
      "unreachable",
      `The host ${target.host} is no longer in config.yml. Pick another with /model.`,
    );
  const hasImages = request.messages.some((message) => message.images?.length);
  const blind = hasImages && (await survey.facts(host, target)).vision === false;
  // A conversation stays with the Responses API, also in a worker that has yet to learn why it went there.
  const responses = request.messages.some(
    ({ model, host_data }) => model === target.id && host_data?.items,
  );

  return {
    host,
    target,
    request,
    level: thinkingLevel(config, target, request.thinking),
    cap: request.maxTokens ?? config.default.max_tokens,
    maxImages: blind ? 0 : config.image.max_per_request,
    quirks: { ...(responses && { responses }), ...lessons.quirks.get(lessonKey(host, target)) },
    staleSignatures: lessons.staleSignatures,
    encoded,
  };
}

/** What a worker has learned in one session can move another between Chat Completions and the Responses API. */
function changedApi(ask: Ask): boolean {
  const last = ask.request.messages.findLast(({ usage }) => usage);
  if (last?.model !== ask.target.id) return false;
  return (last.host_data?.items !== undefined) !== (protocolFor(ask) === RESPONSES);
}

/** Called only once a request has worked, so that a wrong guess at a refusal's cause is not kept. */
function remember({ lessons, survey }: Context, { host, target, request, quirks }: Ask): void {
  const { once, blind, ...lasting } = quirks;
  const key = lessonKey(host, target);
  lessons.quirks.set(key, { ...lessons.quirks.get(key), ...lasting });
  if (blind) survey.learn(host, target.name, { vision: false });
  if (quirks.maxImages) survey.learn(host, target.name, { maxImages: quirks.maxImages });
  if (once?.unsigned)
    for (const { host_data } of request.messages)
      if (host_data) lessons.staleSignatures.add(host_data);
}

function estimatedTokens({ config }: Context, { request }: Ask): number {
  return Math.ceil(promptChars(request) / config.context.chars_per_token);
}

/** LM Studio answers a prompt that is too long with no words, and with or without a count of its tokens. */
async function suspectOverflow(context: Context, ask: Ask, counted?: number): Promise<void> {
  const { host, target } = ask;
  const { window } = await context.survey.facts(host, target);
  const promptTokens = counted || estimatedTokens(context, ask);
  if (!window || promptTokens < window) return;
  const problem = `Model host ${host.name} sent nothing for a prompt of about ${promptTokens} tokens, and its window is ${window}.`;
  throw new ModelError("overflow", `${problem} Use /compact, or give the model a larger window.`, {
    window,
    promptTokens,
  });
}

/** llama.cpp answers without a word when a template has no place for tools. */
async function checkTools(
  context: Context,
  ask: Ask,
  draft: Draft,
  options: GenerateOptions,
): Promise<void> {
  const { host, target, request } = ask;
  const { toolless } = context.lessons;
  if (request.tools.length === 0 || draft.calls.length > 0 || toolless.has(target.id)) return;
  if (!(await context.survey.dropsTools(host, target.name))) return;
  toolless.add(target.id);
  options.onNotice?.(
    "tools_unsupported",
    `${target.id} cannot read or change anything, because its chat template leaves the tools out. Pick another model, or start llama-server with a --chat-template-file that has tools.`,
  );
}

/** No tokenizer gets this many characters into an average token. */
const MOST_CHARS_PER_TOKEN = 8;

/** Looks for the overflows that hosts do not report, and returns whether the host cut the prompt. */
async function checkFit(
  context: Context,
  ask: Ask,
  draft: Draft,
  options: GenerateOptions,
): Promise<boolean> {
  const { survey, lessons } = context;
  const { host, target, request } = ask;
  const { text, reasoning, calls, counts } = draft;
  if (!text && !reasoning && calls.length === 0) await suspectOverflow(context, ask, counts.input);
  if (!draft.mayTruncate || !counts.input) return false;
  // Ollama has a window only once the model is loaded, which this reply has just done.
  const window =
    (await survey.facts(host, target)).window ?? (await survey.recheck(host, target.name)).window;
  const [first] = request.messages;
  const cut =
    counts.input >= (window ?? Number.POSITIVE_INFINITY) ||
    promptChars(request) > counts.input * MOST_CHARS_PER_TOKEN;
  if (!cut || !first || lessons.warned.has(first)) return cut;
  lessons.warned.add(first);
  options.onNotice?.(
    "prompt_truncated",
    `${host.name} read only ${counts.input} tokens of the conversation and dropped the rest. Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, such as 32768.`,
  );
  return true;
}
