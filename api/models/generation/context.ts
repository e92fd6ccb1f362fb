import type { Logger } from "../../base/logger.ts";
import type { Paths } from "../../config/paths.ts";
import type { Message } from "../../contract/messages.ts";
import type { DiscoveryContext } from "../discovery/resolve.ts";
import { ModelError } from "../errors.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import { thinkingLevel } from "../hosts/target.ts";
import type { EncodingCache } from "../protocols/json-body.ts";
import type { HostQuirks } from "../protocols/quirks.ts";
import type { RequestContext } from "../protocols/types.ts";
import type { HostQueue } from "../transport/host-queue.ts";
import type { ChatRequest, ModelTarget } from "../types.ts";

/** What a catalog keeps from one request to the next. */
export interface GenerationState {
  /** By `getQuirksKey`. */
  quirks: Map<string, HostQuirks>;
  /** The `host_data` of messages whose signatures a host has stopped accepting. */
  staleSignatures: WeakSet<object>;
  /** By the host's address. */
  queues: Map<string, HostQueue>;
  /** By the address of a host that ran out of room: until when its requests go one at a time. */
  crowdedUntil: Map<string, number>;
  /** What the user of each conversation has been told once. The key is its first message. */
  warnings: WeakMap<Message, Set<string>>;
  /** The ids of the models whose user has been told that they get no tools. */
  warnedOfNoTools: Set<string>;
  encodingCache: EncodingCache;
}

/** The parts of a catalog that getting a reply needs. */
export interface GenerationContext extends DiscoveryContext {
  paths: Paths;
  log: Logger;
  state: GenerationState;
}

export function createGenerationState(): GenerationState {
  return {
    quirks: new Map(),
    staleSignatures: new WeakSet(),
    queues: new Map(),
    crowdedUntil: new Map(),
    warnings: new WeakMap(),
    warnedOfNoTools: new Set(),
    encodingCache: new WeakMap(),
  };
}

/** Joins a request with the config, and with what is known of its host. */
export async function createRequestContext(
  { config, endpoints, inspector, state }: GenerationContext,
  target: ModelTarget,
  request: ChatRequest,
): Promise<RequestContext> {
  const host = endpoints.byName.get(target.host);
  if (!host) {
    throw new ModelError(
      "unreachable",
      `The host ${target.host} is no longer in config.yml. Pick another with /model.`,
      { code: "host_misconfigured", host: target.host },
    );
  }

  const hasImages = request.messages.some((message) => message.images?.length);
  const hidesImages = hasImages && (await inspector.getFacts(host, target)).vision === false;

  // A conversation stays on the Responses API, even in a worker that has yet to learn why.
  const quirks = { ...state.quirks.get(getQuirksKey(host, target)) };
  const usedResponsesApi = request.messages.some(
    ({ model, host_data }) => model === target.id && host_data?.items,
  );
  if (usedResponsesApi) quirks.responsesApi ??= true;

  return {
    host,
    target,
    request,
    level: thinkingLevel(config, target, request.thinking),
    maxTokens: request.maxTokens ?? config.default.max_tokens,
    maxImages: hidesImages ? 0 : config.image.max_per_request,
    quirks,
    staleSignatures: state.staleSignatures,
    encodingCache: state.encodingCache,
  };
}

/**
 * Keeps a request's quirks for later requests. Call it only once the request has worked, so that
 * a wrong guess at the cause of a refusal is not kept.
 */
export function rememberQuirks(
  { state, inspector }: GenerationContext,
  { host, target, request, quirks }: RequestContext,
): void {
  const { once, noVision, ...lasting } = quirks;
  const key = getQuirksKey(host, target);
  state.quirks.set(key, { ...state.quirks.get(key), ...lasting });

  if (noVision) inspector.recordFacts(host, target.name, { vision: false });
  if (quirks.maxImages) inspector.recordFacts(host, target.name, { maxImages: quirks.maxImages });

  if (!once?.omitSignatures) return;
  for (const { host_data: data } of request.messages) {
    if (data) state.staleSignatures.add(data);
  }
}

function getQuirksKey(host: Endpoint, target: ModelTarget): string {
  return `${host.api} ${host.base} ${target.name}`;
}
