import { Refusal } from "../../contract/refusal.ts";
import { ModelError, type ModelErrorKind } from "../errors.ts";
import type { ChatRequest, GenerateOptions, ModelTarget, Reply } from "../types.ts";

const OUTAGES: readonly ModelErrorKind[] = ["unreachable", "server", "timeout", "rate_limit"];

/** How long a model that was down is tried last, so that steps do not sit through its retries. */
const COOLDOWN_MS = 60_000;

/** Turns to other models when a session's own is down, and remembers which were down. */
export class FallbackPolicy {
  /** By model id. */
  private readonly downUntil = new Map<string, number>();

  constructor(private readonly resolve: (name: string) => Promise<ModelTarget>) {}

  /** Returns the target's reply or, if its host stays down, the first working fallback's. */
  async run(
    target: ModelTarget,
    fallbacks: readonly string[],
    request: ChatRequest,
    options: GenerateOptions,
    generate: (model: ModelTarget) => Promise<Reply>,
  ): Promise<Reply> {
    if (fallbacks.length === 0) return generate(target);

    const isCoolingDown = Date.now() < (this.downUntil.get(target.id) ?? 0);
    const choices = isCoolingDown ? [...fallbacks, target] : [target, ...fallbacks];
    const tried = new Set([target.id]);
    const failures: (ModelError | Refusal)[] = [];
    let ownFailure: ModelError | undefined;

    for (const choice of choices) {
      try {
        const model = typeof choice === "string" ? await this.resolve(choice) : choice;
        if (choice !== target) {
          if (tried.has(model.id)) continue;
          tried.add(model.id);

          const notice = describeSwitch(target, model, request, failures.at(-1)?.message);
          if (notice) options.onNotice?.("fallback", notice);
        }

        const reply = await generate(model);
        this.downUntil.delete(model.id);
        return reply;
      } catch (error) {
        if (choice === target && isOutage(error)) {
          ownFailure = error;
          this.downUntil.set(target.id, Date.now() + COOLDOWN_MS);
        } else if (choice === target || !canSkipFallback(error)) {
          throw error;
        }
        failures.push(error);
      }
    }

    const message = failures.map((failure) => failure.message).join(" Then: ");
    const cause = findSoonestToPass([ownFailure, ...failures]) ?? ownFailure;
    throw cause?.withMessage(message) ?? new ModelError("unreachable", message);
  }
}

/** A caller that waits needs only one of the models back. Of equals, the first wins. */
function findSoonestToPass(failures: readonly unknown[]): ModelError | undefined {
  return failures
    .filter((failure) => failure instanceof ModelError)
    .filter((failure) => failure.isTemporary)
    .sort((a, b) => (a.retryAt ?? 0) - (b.retryAt ?? 0))[0];
}

function isOutage(error: unknown): error is ModelError {
  return error instanceof ModelError && OUTAGES.includes(error.kind);
}

/** A fallback that fails in any way gives way to the next, but an overflow needs a compaction. */
function canSkipFallback(error: unknown): error is ModelError | Refusal {
  if (error instanceof ModelError) return error.kind !== "overflow";
  return error instanceof Refusal;
}

/** Returns nothing when the conversation is on that fallback already, and nothing new failed. */
function describeSwitch(
  target: ModelTarget,
  fallback: ModelTarget,
  request: ChatRequest,
  failure: string | undefined,
): string | undefined {
  if (failure !== undefined) return `${failure} Using ${fallback.id} instead.`;

  const lastReply = request.messages.findLast((message) => message.role === "assistant");
  if (lastReply?.model === fallback.id) return undefined;
  return `${target.id} was down just now. Using ${fallback.id} instead.`;
}
