import type { Release } from "../../store/file-lock.ts";
import { HostError, type HostErrorDetails } from "../errors.ts";
import { changesPrefix } from "../protocols/quirks.ts";
import { RESPONSES, selectProtocol } from "../protocols/select.ts";
import type { PreparedRequest, RawReply, RequestContext } from "../protocols/types.ts";
import { type Diagnosis, diagnose } from "../recovery/diagnose.ts";
import { RetryPolicy } from "../recovery/retry-policy.ts";
import { findWorkaround, type Workaround } from "../recovery/workarounds.ts";
import { playScript } from "../script/play.ts";
import { fetchReply } from "../transport/fetch-reply.ts";
import { HostQueue } from "../transport/host-queue.ts";
import type { ChatRequest, GenerateOptions, ModelTarget, Reply } from "../types.ts";
import { createRequestContext, type GenerationContext, rememberQuirks } from "./context.ts";
import { isCrowdedOut } from "./crowding.ts";
import { createReply } from "./reply.ts";
import { ReplyStream } from "./reply-stream.ts";
import {
  checkDroppedTools,
  checkIgnoredThinking,
  checkPromptFit,
  checkSilentOverflow,
} from "./silent-failures.ts";
import { watchOutput } from "./watchdog.ts";

/** After a host has run out of room, it would do so again at the same sessions' next steps. */
const CROWDED_MS = 600_000;

/**
 * Gets one reply from one model. A request that the host refuses is changed where that can help,
 * and an outage is waited out. Throws a ModelError, or the signal's reason.
 */
export async function generateReply(
  catalog: GenerationContext,
  target: ModelTarget,
  request: ChatRequest,
  options: GenerateOptions,
): Promise<Reply> {
  const context = await createRequestContext(catalog, target, request);
  return new Generation(catalog, context, options).run();
}

/** The attempts at one reply. */
class Generation {
  private readonly retries: RetryPolicy;
  /** Whether a workaround has changed the form in which the history is sent. */
  private isReshaped = false;
  /** Whether the latest attempt had the host to itself. */
  private isAlone = false;

  constructor(
    private readonly catalog: GenerationContext,
    private readonly context: RequestContext,
    private readonly options: GenerateOptions,
  ) {
    this.retries = new RetryPolicy(catalog.config.retry, options);
  }

  async run(): Promise<Reply> {
    const { catalog, context } = this;
    const { signal } = this.options;
    const isScript = context.host.api === "script";

    for (;;) {
      signal.throwIfAborted();
      const prepared = isScript ? undefined : selectProtocol(context).prepareRequest(context);
      const release = await this.waitToSend();
      const stream = new ReplyStream(this.options);

      try {
        const pending = prepared
          ? this.send(prepared, stream)
          : playScript(context, catalog.paths, stream, signal);
        return await this.finish(await pending.finally(release), stream);
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof HostError)) throw error;
        await this.recover(error, prepared, stream);
      }
    }
  }

  /** Waits until both the host and the caller are ready. That time counts against no limit. */
  private async waitToSend(): Promise<Release | undefined> {
    const { sendAfter, signal } = this.options;
    const release = await this.waitForPlace();

    try {
      await sendAfter;
      signal.throwIfAborted();
      return release;
    } catch (error) {
      release?.();
      throw error;
    }
  }

  /** Waits until the host may have another request. */
  private async waitForPlace(): Promise<Release | undefined> {
    const { paths, state } = this.catalog;
    const { api, name, root, config } = this.context.host;
    const limit = config.max_concurrent_requests;
    if (api === "script" && limit === undefined) return undefined;

    const address = root || name;
    const queue = state.queues.get(address) ?? new HostQueue(paths.state, address);
    state.queues.set(address, queue);

    this.isAlone = Date.now() < (state.crowdedUntil.get(address) ?? 0);
    return queue.enter({ limit, alone: this.isAlone }, this.options.signal);
  }

  private async send(prepared: PreparedRequest, stream: ReplyStream): Promise<RawReply> {
    const { catalog, context } = this;
    const { signal } = this.options;
    signal.throwIfAborted();

    const controller = new AbortController();
    const cancel = (): void => controller.abort(signal.reason);
    signal.addEventListener("abort", cancel);
    const stopWatching = watchOutput(stream, controller, context.host, catalog.config.server);

    try {
      const reader = selectProtocol(context).createReader(context, stream);
      return await fetchReply(catalog.network, context.host, prepared, reader, controller);
    } finally {
      stopWatching();
      signal.removeEventListener("abort", cancel);
    }
  }

  private async finish(raw: RawReply, stream: ReplyStream): Promise<Reply> {
    const { catalog, context, options } = this;
    stream.complete(raw);
    rememberQuirks(catalog, context);
    if (this.isReshaped || hasChangedApi(context)) options.onReshaped?.();

    if (context.host.api !== "script") await checkPromptFit(catalog, context, raw, options);
    await checkDroppedTools(catalog, context, raw, options);
    await checkIgnoredThinking(catalog, context, raw, options);

    return createReply(raw, context, stream.getTiming(), catalog.config.context.chars_per_token);
  }

  /** Returns when the next attempt should be made, or throws when none should. */
  private async recover(
    { details }: HostError,
    prepared: PreparedRequest | undefined,
    stream: ReplyStream,
  ): Promise<void> {
    const { inspector, log } = this.catalog;
    const { host, target } = this.context;
    const { status, code } = details;

    const diagnosis = await this.diagnose(details);
    const { kind, sizes } = diagnosis.error;
    log.warn({ model: target.id, kind, status, code }, "model request failed");
    stream.reset();

    if (sizes.window) inspector.recordFacts(host, target.name, { window: sizes.window });
    if (code === "CUT" && !stream.hasStarted) await checkSilentOverflow(this.catalog, this.context);

    const workaround = prepared && findWorkaround(diagnosis, this.context, prepared);
    if (workaround) this.applyWorkaround(workaround);
    else await this.retries.wait(diagnosis, stream.hasStarted);
  }

  private async diagnose(details: HostErrorDetails): Promise<Diagnosis> {
    const { catalog, context } = this;
    const { host } = context;
    const diagnosis = diagnose(details, host, catalog.network.getApiKey(host));
    if (!(await isCrowdedOut(catalog, context, diagnosis, this.isAlone))) return diagnosis;

    catalog.state.crowdedUntil.set(host.root, Date.now() + CROWDED_MS);
    return diagnose({ code: "CROWDED" }, host);
  }

  private applyWorkaround({ change, notice }: Workaround): void {
    this.context.quirks = { ...this.context.quirks, ...change };
    if (change.noVision) this.context.maxImages = 0;
    this.isReshaped ||= changesPrefix(change);

    if (notice) this.options.onNotice?.(notice.code, notice.text);
  }
}

/** What a worker learns in one session can move another to or from the Responses API. */
function hasChangedApi(context: RequestContext): boolean {
  const lastReply = context.request.messages.findLast(({ usage }) => usage);
  if (lastReply?.model !== context.target.id) return false;

  const usedResponses = lastReply.host_data?.items !== undefined;
  const usesResponses = selectProtocol(context) === RESPONSES;
  return usedResponses !== usesResponses;
}
