// llama.cpp keeps the requests that it works on in one cache the size of one window. When together
// they outgrow it, it fails them all in words that sound like an overflow, although each would fit.

import type { RequestContext } from "../protocols/types.ts";
import type { Diagnosis } from "../recovery/diagnose.ts";
import { matchAny } from "../recovery/error-body.ts";
import type { GenerationContext } from "./context.ts";
import { estimatePromptTokens } from "./reply.ts";

const CACHE_FULL = matchAny(/context size has been exceeded/, /too big compared to KV size/);
/** Estimates are rough, so only a prompt under this share of the window is sure to fit. */
const SURE_SHARE = 0.75;

/**
 * Whether an overflow is more likely the work of other requests than of this one's size.
 * `wasAlone` says that no other request of chi's was under way, which leaves other programs'.
 */
export async function isCrowdedOut(
  { inspector, config }: GenerationContext,
  { host, target, request }: RequestContext,
  { error, hostText }: Diagnosis,
  wasAlone: boolean,
): Promise<boolean> {
  if (error.kind !== "overflow" || !CACHE_FULL.test(hostText)) return false;

  // LM Studio has the same words for a true overflow, but only llama.cpp adds this type.
  const { window } = await inspector.getFacts(host, target);
  if (!window) return hostText.includes("server_error");

  const promptTokens = estimatePromptTokens(request, config.context.chars_per_token);
  return promptTokens < window * (wasAlone ? SURE_SHARE : 1);
}
