import type { Json } from "../../base/json.ts";
import type { HostQuirks } from "../protocols/quirks.ts";
import type { PreparedRequest, RequestContext } from "../protocols/types.ts";
import type { Diagnosis } from "./diagnose.ts";
import { matchAny } from "./error-body.ts";

/** A change to a refused request that may get it accepted. */
export interface Workaround {
  change: HostQuirks;
  /** Given where the user should know of the change. */
  notice?: { code: string; text: string };
}

/** A request, and how the host refused it. */
interface RefusedRequest extends RequestContext {
  prepared: PreparedRequest;
  hostText: string;
  status: number | undefined;
}

/** A rule applies only if it changes the request, so that a refusal cannot go round for ever. */
type Rule = (refused: RefusedRequest) => Workaround | undefined;

/** The first that applies wins. */
const RULES: readonly Rule[] = [
  useResponsesApi,
  leaveResponsesApi,
  limitImages,
  omitImages,
  signEveryCall,
  omitSignatures,
  omitThinking,
  lowerMaxTokens,
  renameMaxTokens,
  (refused) => omitField("stream_options", refused),
  (refused) => omitField("temperature", refused),
  alternateRoles,
  omitPatterns,
  requireReasoning,
  omitReasoning,
  useNextThinkingForm,
];

const NO_VISION = matchAny(
  /image input is not supported|mmproj/,
  /(not|n't) support (image|vision|multimodal)|support image input|not a multimodal/,
  /at most 0 image|only supported by certain models/,
  /missing data required for image|unknown variant `image_url`/,
);
const BAD_SIGNATURE =
  /signature|encrypted.content|prefix.?(binding.)?mismatch|block_binding|cannot be modified/i;
const MAX_TOKENS_TOO_HIGH =
  /max_(?:completion_|output_)?tokens(?:: \d+ >| is too large: \d+\D+at most) (\d+)/;

/** The least output worth asking for. With less room than this, the conversation must shrink. */
const MIN_USEFUL_OUTPUT = 1024;

/** Returns a change that may get a refused request accepted, if one is known. */
export function findWorkaround(
  diagnosis: Diagnosis,
  context: RequestContext,
  prepared: PreparedRequest,
): Workaround | undefined {
  const { error, hostText, status } = diagnosis;
  if (error.kind === "overflow") return fitOutputInWindow(diagnosis, context, prepared);
  if (error.code === "quota") return fitOutputInCredit(diagnosis, context);
  if (error.code === "bad_reply") return undefined;

  // Local servers report some refusals as 500.
  const isDisguisedRefusal = error.kind === "server" && /image|alternate/i.test(hostText);
  if (error.kind !== "bad_request" && !isDisguisedRefusal) return undefined;

  const refused = { ...context, prepared, hostText, status };
  for (const rule of RULES) {
    const workaround = rule(refused);
    if (workaround) return workaround;
  }
  return undefined;
}

/** Returns NaN when the request had no output limit. */
function getSentMaxTokens(fields: Json): number {
  return Number(fields.max_tokens ?? fields.max_completion_tokens ?? fields.max_output_tokens);
}

/** vLLM and Anthropic count the output limit against the window, beside the prompt. */
function fitOutputInWindow(
  { error, hostText }: Diagnosis,
  { quirks }: RequestContext,
  { fields }: PreparedRequest,
): Workaround | undefined {
  const sentLimit = getSentMaxTokens(fields);
  const { window, promptTokens } = error.sizes;
  if (!sentLimit || !window || quirks.once?.maxTokens !== undefined) return undefined;

  const noLimit = { change: { once: { ...quirks.once, maxTokens: 0 } } };
  if (promptTokens === undefined) {
    return /completion|output|max_tokens/.test(hostText) ? noLimit : undefined;
  }

  const room = window - promptTokens;
  if (room >= sentLimit || room < Math.min(MIN_USEFUL_OUTPUT, sentLimit / 2)) return undefined;

  // Some versions of vLLM report only a lower bound for the prompt, so the limit is left to them.
  if (/at least|You passed/.test(hostText)) return noLimit;
  return { change: { once: { ...quirks.once, maxTokens: room } } };
}

/** OpenRouter sets credit aside for the longest reply allowed, which the account may not cover. */
function fitOutputInCredit(
  { hostText }: Diagnosis,
  { quirks }: RequestContext,
): Workaround | undefined {
  const digits = /can only afford (\d[\d,]*)/i.exec(hostText)?.[1];
  const affordable = Number(digits?.replaceAll(",", "") ?? 0);
  const lastLimit = quirks.once?.maxTokens || Number.POSITIVE_INFINITY;
  if (affordable < MIN_USEFUL_OUTPUT || affordable >= lastLimit) return undefined;

  return { change: { once: { ...quirks.once, maxTokens: affordable } } };
}

function useResponsesApi({
  hostText,
  host,
  quirks,
  prepared,
}: RefusedRequest): Workaround | undefined {
  if (host.api === "anthropic" || quirks.responsesApi !== undefined) return undefined;
  if (prepared.url.endsWith("/responses") || !hostText.includes("v1/responses")) return undefined;
  return { change: { responsesApi: true, thinkingRefusals: {} } };
}

/** A gateway can pass on the advice to use the Responses API without having that route. */
function leaveResponsesApi({ status, quirks }: RefusedRequest): Workaround | undefined {
  if (!quirks.responsesApi || status !== 404) return undefined;
  return { change: { responsesApi: false } };
}

function limitImages({ hostText, target, prepared }: RefusedRequest): Workaround | undefined {
  const limit = Number(/at most (\d+) image/i.exec(hostText)?.[1] ?? 0);
  if (limit === 0 || limit >= prepared.imageIds.length) return undefined;

  const images = limit === 1 ? "1 image" : `${limit} images`;
  const text = `${target.id} takes at most ${images} at once, so older ones become placeholders.`;
  return { change: { maxImages: limit }, notice: { code: "image_refused", text } };
}

function omitImages({
  hostText,
  target,
  quirks,
  prepared,
}: RefusedRequest): Workaround | undefined {
  const { imageIds } = prepared;
  if (imageIds.length === 0 || !/image|vision|multimodal|mmproj/i.test(hostText)) return undefined;

  const createNotice = (reason: string): Workaround["notice"] => ({
    code: "image_refused",
    text: `${target.id} ${reason}, so it gets a placeholder instead.`,
  });
  if (NO_VISION.test(hostText)) {
    return { change: { noVision: true }, notice: createNotice("cannot see images") };
  }

  // The newest is the likely cause, since the others have been accepted before.
  const suspects = quirks.once?.newestImageOmitted ? imageIds : imageIds.slice(-1);
  return {
    change: {
      refusedImageIds: new Set([...(quirks.refusedImageIds ?? []), ...suspects]),
      once: { ...quirks.once, newestImageOmitted: true },
    },
    notice: createNotice(`refused an image (${hostText.slice(0, 200).trim()})`),
  };
}

function signEveryCall({ hostText, request, quirks }: RefusedRequest): Workaround | undefined {
  if (quirks.signEveryCall || !/missing a .?thought.signature/i.test(hostText)) return undefined;
  if (!request.messages.some(({ tool_calls: calls }) => calls?.length)) return undefined;
  return { change: { signEveryCall: true } };
}

function omitSignatures({ hostText, quirks, prepared }: RefusedRequest): Workaround | undefined {
  if (!prepared.hasSignedThinking || !BAD_SIGNATURE.test(hostText)) return undefined;
  return { change: { once: { ...quirks.once, omitSignatures: true } } };
}

/** With thinking on, Claude refuses to go on from tool calls that have no thinking before them. */
function omitThinking({ hostText, quirks }: RefusedRequest): Workaround | undefined {
  if (quirks.once?.omitThinking) return undefined;
  if (!/expected .?thinking.? or|must start with a thinking block/i.test(hostText)) {
    return undefined;
  }
  return { change: { once: { ...quirks.once, omitThinking: true } } };
}

function lowerMaxTokens({ hostText, prepared }: RefusedRequest): Workaround | undefined {
  const limit = Number(MAX_TOKENS_TOO_HIGH.exec(hostText)?.[1]);
  return limit < getSentMaxTokens(prepared.fields) ? { change: { maxTokens: limit } } : undefined;
}

function renameMaxTokens({
  hostText,
  host,
  quirks,
  prepared,
}: RefusedRequest): Workaround | undefined {
  if (host.api === "anthropic" || quirks.maxTokensField) return undefined;
  if (!hostText.includes("max_completion_tokens")) return undefined;

  const { fields } = prepared;
  if ("max_tokens" in fields) return { change: { maxTokensField: "max_completion_tokens" } };
  if ("max_completion_tokens" in fields) return { change: { maxTokensField: "max_tokens" } };
  return undefined;
}

function omitField(
  field: string,
  { hostText, target, quirks, prepared }: RefusedRequest,
): Workaround | undefined {
  if (!hostText.includes(field) || !(field in prepared.fields)) return undefined;
  // What the user set is theirs to change.
  if (target.settings.sampling?.[field] !== undefined) return undefined;
  return { change: { omittedFields: [...(quirks.omittedFields ?? []), field] } };
}

function alternateRoles({ hostText, quirks }: RefusedRequest): Workaround | undefined {
  if (quirks.alternateRoles) return undefined;
  if (!/alternate|role 'user' after role 'tool'/i.test(hostText)) return undefined;
  return { change: { alternateRoles: true } };
}

function omitPatterns({ hostText, quirks }: RefusedRequest): Workaround | undefined {
  if (quirks.omitPatterns) return undefined;
  if (!/pattern must start|regex|schema conversion|parse grammar/i.test(hostText)) return undefined;
  return { change: { omitPatterns: true } };
}

function requireReasoning({ hostText, quirks }: RefusedRequest): Workaround | undefined {
  if (quirks.requireReasoning) return undefined;
  if (!/reasoning.content.*(must be passed back|is missing)/i.test(hostText)) return undefined;
  return { change: { requireReasoning: true } };
}

function omitReasoning({ hostText, quirks }: RefusedRequest): Workaround | undefined {
  const namesField = /messages.*\breasoning(_content)?\b/i.test(hostText);
  const rejects = /unsupported|not permitted|unknown|unrecognized|extra|additional/i.test(hostText);
  if (quirks.omitReasoning || !namesField || !rejects) return undefined;
  return { change: { omitReasoning: true } };
}

function useNextThinkingForm(refused: RefusedRequest): Workaround | undefined {
  const { hostText, level, quirks, target, prepared } = refused;
  const aboutThinking = /think|reasoning|effort|chat_template_kwargs|output_config|adaptive/i;
  if (prepared.thinkingFormsLeft === 0 || !aboutThinking.test(hostText)) return undefined;

  const refusals = (quirks.thinkingRefusals?.[level] ?? 0) + 1;
  const change = { thinkingRefusals: { ...quirks.thinkingRefusals, [level]: refusals } };
  if (prepared.thinkingFormsLeft > 1) return { change };

  const problem = `${target.id} does not take the thinking level "${level}"`;
  const text = `${problem}, so it uses its own default.`;
  return { change, notice: { code: "thinking_unsupported", text } };
}
