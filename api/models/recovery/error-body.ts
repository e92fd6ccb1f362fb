import { countOf, isObject, type Json, objectOf, parseJson, textOf } from "../../base/json.ts";
import type { ModelError } from "../errors.ts";

/** What a host said in a failure, whichever of the many shapes it came in. */
export interface ErrorBody {
  /** The error object, or an empty one when the body is not JSON. */
  fields: Json;
  /** The host's own words, on one line. */
  message: string;
}

const MAX_MESSAGE_CHARS = 4000;

/** The HTTP status that an error inside a stream stands for, by its type or code. */
const STATUS_BY_TYPE: Readonly<Record<string, number>> = {
  invalid_request_error: 400,
  invalid_prompt: 400,
  data_residency_mismatch: 400,
  authentication_error: 401,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
  rate_limit_exceeded: 429,
  overloaded_error: 529,
};

/** How hosts name their window in an overflow. The first pattern that matches wins. */
const WINDOW_PATTERNS = [
  /maximum (?:context|model|prompt) length (?:is|of) ?(\d+)/i,
  /context length (?:of only|is only|only supports) ?(\d+)/i,
  /context (?:size|length) \( ?(\d+)/i,
  /\d+(?: tokens)? > (\d+)/,
  /n_ctx: (\d+)/,
  /model with (\d+) maximum context length/,
  /number of tokens allowed \(?(\d+)/,
  /max_model_len=(?:max_total_tokens=)?(\d+)/,
];

/** How hosts name the size of the prompt in an overflow. */
const PROMPT_PATTERNS = [
  /(\d+) in the messages/,
  /(\d+) input tokens/,
  /(?:prompt contains |input token count \()(\d+)/i,
  /(?:too long:|context limit:|resulted in|requested about|request \() ?(\d+)/i,
  /(?:n_keep:|input has|input length \(|keep the first) ?(\d+)/i,
];

/** Reads the body of a failure, which may be JSON, HTML or plain text. */
export function parseErrorBody(body: string): ErrorBody {
  const parsed = parseJson(body);
  const outer = objectOf(Array.isArray(parsed) ? parsed[0] : parsed);
  const fields = isObject(outer.error) ? outer.error : outer;

  const stated = textOf(fields.message) || textOf(fields.error) || textOf(fields.detail);
  // OpenRouter keeps the provider's own error here.
  const fromProvider = textOf(objectOf(fields.metadata).raw);
  const whole = `${stated || stripHtml(body)} ${fromProvider}`.slice(0, MAX_MESSAGE_CHARS);

  return { fields, message: whole.replace(/[\s\p{Cc}]+/gu, " ").trim() };
}

function stripHtml(body: string): string {
  if (!body.trimStart().startsWith("<")) return body;
  return body.slice(0, MAX_MESSAGE_CHARS).replace(/<[^>]*>/g, " ");
}

/** Returns an error's codes. OpenRouter's are in `metadata`, and Anthropic's finer in `details`. */
export function listErrorCodes({ fields }: ErrorBody): string[] {
  const { error_type, limit_source } = objectOf(fields.metadata);
  const { error_code } = objectOf(fields.details);
  const codes = [fields.type, fields.code, fields.param, error_code, error_type, limit_source];
  return codes.map(textOf).filter(Boolean);
}

/** Returns the HTTP status that an error stands for, for one that came inside a stream. */
export function inferStatus({ fields: { code, type } }: ErrorBody): number | undefined {
  // The Responses API has many codes for a bad image, and one for each policy.
  if (/image|_policy$/.test(textOf(code))) return 400;
  return countOf(code) ?? STATUS_BY_TYPE[textOf(code)] ?? STATUS_BY_TYPE[textOf(type)];
}

/** Returns the sizes of the window and of the prompt, as far as an overflow names them. */
export function findOverflowSizes({ fields, message }: ErrorBody): ModelError["sizes"] {
  return {
    window: countOf(fields.n_ctx) || findNumber(message, WINDOW_PATTERNS),
    promptTokens: countOf(fields.n_prompt_tokens) || findNumber(message, PROMPT_PATTERNS),
  };
}

function findNumber(text: string, patterns: readonly RegExp[]): number | undefined {
  const digits = patterns.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return digits ? Number(digits) : undefined;
}

/** Joins the ways in which hosts word one error into a single pattern that ignores case. */
export function matchAny(...wordings: RegExp[]): RegExp {
  return new RegExp(wordings.map((wording) => wording.source).join("|"), "i");
}
