import { Refusal } from "../../contract/refusal.ts";
import { ModelError, type ModelErrorKind } from "../errors.ts";
import type { ChatRequest, GenerateOptions, ModelTarget, Reply } from "../types.ts";

const OUTAGES: readonly ModelErrorKind[] = ["unreachable", "server", "timeout", "rate_limit"];
/** How long a model that was down is tried last, so that each step does not sit through its retries again. */
const REST_MS = 60_000;

export interface FallbackPlan {
  names: readonly string[];
  resolve(name: string): Promise<ModelTarget>;
  downUntil: Map<string, number>;
}

/** The target's reply, or when its host stays down, that of the first fallback model that answers. */
export async function withFallback(
  { names, resolve, downUntil }: FallbackPlan,
  target: ModelTarget,
  request: ChatRequest,
  options: GenerateOptions,
  ask: (target: ModelTarget) => Promise<Reply>,
): Promise<Reply> {
  if (names.length === 0) return ask(target);
  const resting = Date.now() < (downUntil.get(target.id) ?? 0);
  const tried = new Set([target.id]);
  const failures: string[] = [];
  let kind: ModelErrorKind = "unreachable";

  for (const choice of resting ? [...names, target] : [target, ...names]) {
    try {
      const next = typeof choice === "string" ? await resolve(choice) : choice;
      if (choice !== target && tried.has(next.id)) continue;
      tried.add(next.id);
      const goingOn =
        request.messages.findLast((message) => message.role === "assistant")?.model === next.id;
      if (next.id !== target.id && (failures.length > 0 || !goingOn)) {
        options.onNotice?.(
          "fallback",
          `${failures.at(-1) ?? `${target.id} was down just now.`} Using ${next.id} instead.`,
        );
      }
      const reply = await ask(next);
      downUntil.delete(next.id);
      return reply;
    } catch (error) {
      if (!(error instanceof ModelError || error instanceof Refusal)) throw error;
      if (error instanceof ModelError && error.kind === "overflow") throw error;
      if (choice === target) {
        if (!(error instanceof ModelError) || !OUTAGES.includes(error.kind)) throw error;
        kind = error.kind;
        downUntil.set(target.id, Date.now() + REST_MS);
      }
      failures.push(error.message);
    }
  }
  throw new ModelError(kind, failures.join(" Then: "));
}
