import type { Json } from "../../base/json.ts";
import type { Quirks } from "../protocols/quirks.ts";
import type { Ask, Prepared } from "../protocols/types.ts";
import type { Diagnosis } from "./diagnose.ts";

export interface Remedy {
  change: Quirks;
  /** A code and a sentence, where the user should know. */
  notice?: [string, string];
}

interface Refused {
  said: string;
  status: number | undefined;
  ask: Ask;
  sent: Prepared;
}

const NO_VISION =
  /image input is not supported|mmproj|(not|n't) support (image|vision|multimodal)|support image input|not a multimodal|at most 0 image|only supported by certain models|missing data required for image|unknown variant `image_url`/i;

const capIn = (fields: Json): number =>
  Number(fields.max_tokens ?? fields.max_completion_tokens ?? fields.max_output_tokens);

/** Whether a change makes a request say in another way what earlier ones have said. */
export function changesPrefix({
  alternate,
  noReasoningBack,
  reasoningAlways,
  noPatterns,
  once,
  responses,
}: Quirks): boolean {
  return Boolean(
    responses || alternate || noReasoningBack || reasoningAlways || noPatterns || once?.unsigned,
  );
}

function omitting(field: string): (refused: Refused) => Remedy | false {
  return ({ said, ask, sent }) =>
    said.includes(field) &&
    field in sent.fields &&
    // What the user set is theirs to change.
    ask.target.settings.sampling?.[field] === undefined && {
      change: { omitted: [...(ask.quirks.omitted ?? []), field] },
    };
}

/** Each applies only if it would change the request, so a refusal cannot go round for ever. */
const REMEDIES: readonly ((refused: Refused) => Remedy | false)[] = [
  ({ said, ask: { host, quirks }, sent }) =>
    host.api !== "anthropic" &&
    quirks.responses === undefined &&
    !sent.url.endsWith("/responses") &&
    said.includes("v1/responses") && { change: { responses: true, thinkingRefusals: {} } },
  // A gateway can pass that advice on without having the route.
  ({ status, ask }) =>
    ask.quirks.responses === true && status === 404 && { change: { responses: false } },
  ({ said, ask: { target }, sent }) => {
    const most = Number(/at most (\d+) image/i.exec(said)?.[1]);
    if (!(most > 0 && most < sent.images.length)) return false;
    const limit = `${target.id} takes at most ${most} image${most > 1 ? "s" : ""} at once`;
    return {
      change: { maxImages: most },
      notice: ["image_refused", `${limit}, so older ones become placeholders.`],
    };
  },
  ({ said, ask: { target, quirks }, sent }) => {
    if (sent.images.length === 0 || !/image|vision|multimodal|mmproj/i.test(said)) return false;
    const blind = NO_VISION.test(said);
    const why = blind ? "cannot see images" : `refused an image (${said.slice(0, 200).trim()})`;
    // The newest is the likely cause: the others have been accepted before.
    const suspects = quirks.once?.imagesTried ? sent.images : sent.images.slice(-1);
    return {
      change: blind
        ? { blind }
        : {
            refusedImages: new Set([...(quirks.refusedImages ?? []), ...suspects]),
            once: { ...quirks.once, imagesTried: true },
          },
      notice: ["image_refused", `${target.id} ${why}, so it gets a placeholder instead.`],
    };
  },
  ({ said, ask, sent }) =>
    sent.signed &&
    /signature|encrypted.content|prefix.?(binding.)?mismatch|block_binding|cannot be modified/i.test(
      said,
    ) && {
      change: { once: { ...ask.quirks.once, unsigned: true } },
    },
  ({ said, ask: { quirks } }) =>
    !quirks.once?.noThinking &&
    /expected .?thinking.? or|must start with a thinking block/i.test(said) && {
      change: { once: { ...quirks.once, noThinking: true } },
    },
  ({ said, sent: { fields } }) => {
    const most = Number(
      /max_(?:completion_|output_)?tokens(?:: \d+ >| is too large: \d+\D+at most) (\d+)/.exec(
        said,
      )?.[1],
    );
    return most < capIn(fields) && { change: { maxCap: most } };
  },
  ({ said, ask, sent }) =>
    ask.host.api !== "anthropic" &&
    !ask.quirks.capField &&
    ("max_tokens" in sent.fields || "max_completion_tokens" in sent.fields) &&
    said.includes("max_completion_tokens") && {
      change: { capField: "max_tokens" in sent.fields ? "max_completion_tokens" : "max_tokens" },
    },
  omitting("stream_options"),
  omitting("temperature"),
  ({ said, ask: { quirks } }) =>
    !quirks.alternate &&
    /alternate|role 'user' after role 'tool'/i.test(said) && { change: { alternate: true } },
  ({ said, ask: { quirks } }) =>
    !quirks.noPatterns &&
    /pattern must start|regex|schema conversion|parse grammar/i.test(said) && {
      change: { noPatterns: true },
    },
  ({ said, ask: { quirks } }) =>
    !quirks.reasoningAlways &&
    /reasoning.content.*(must be passed back|is missing)/i.test(said) && {
      change: { reasoningAlways: true },
    },
  ({ said, ask: { quirks } }) =>
    !quirks.noReasoningBack &&
    /messages.*\breasoning(_content)?\b/i.test(said) &&
    /unsupported|not permitted|unknown|unrecognized|extra|additional/i.test(said) && {
      change: { noReasoningBack: true },
    },
  ({ said, ask: { level, quirks, target }, sent }) =>
    sent.thinkingForms > 0 &&
    /think|reasoning|effort|chat_template_kwargs|output_config|adaptive/i.test(said) && {
      change: {
        thinkingRefusals: {
          ...quirks.thinkingRefusals,
          [level]: (quirks.thinkingRefusals?.[level] ?? 0) + 1,
        },
      },
      notice:
        sent.thinkingForms === 1
          ? [
              "thinking_unsupported",
              `${target.id} does not take the thinking level "${level}", so it uses its own default.`,
            ]
          : undefined,
    },
];

/** The least output worth asking for; with less room than this the conversation must shrink. */
const LEAST_CAP = 1024;

/** vLLM and Anthropic count the output cap against the window, so a prompt that fits can still overflow. */
function smallerCap(
  { error, said }: Diagnosis,
  { quirks }: Ask,
  { fields }: Prepared,
): Remedy | undefined {
  const cap = capIn(fields);
  const { window, promptTokens } = error.sizes;
  if (!cap || quirks.once?.cap !== undefined || !window) return undefined;
  if (promptTokens === undefined) {
    return /completion|output|max_tokens/.test(said)
      ? { change: { once: { ...quirks.once, cap: 0 } } }
      : undefined;
  }
  const room = window - promptTokens;
  // Some versions of vLLM report only a lower bound for the prompt, so the cap is left to them.
  const next = /at least|You passed/.test(said) ? 0 : room;
  return room >= Math.min(LEAST_CAP, cap / 2) && room < cap
    ? { change: { once: { ...quirks.once, cap: next } } }
    : undefined;
}

/** A change to the request that may get it accepted. */
export function remedyFor(diagnosis: Diagnosis, ask: Ask, sent: Prepared): Remedy | undefined {
  const { error, said, status } = diagnosis;
  if (error.kind === "overflow") return smallerCap(diagnosis, ask, sent);
  // Local servers report some refusals as 500.
  const disguised = error.kind === "server" && /image|alternate/i.test(said);
  if (error.kind !== "bad_request" && !disguised) return undefined;
  for (const remedy of REMEDIES) {
    const found = remedy({ said, status, ask, sent });
    if (found) return found;
  }
  return undefined;
}
