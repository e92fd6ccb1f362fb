import { countOf, isObject, type Json, objectOf, parseJson, textOf } from "../../base/json.ts";
import { ModelError, type ModelErrorKind } from "../errors.ts";
import type { FaultDetails } from "../host-fault.ts";
import type { Endpoint } from "../hosts/endpoints.ts";

export interface Diagnosis {
  error: ModelError;
  status?: number;
  /** What went wrong, without the cure. */
  problem: string;
  /** The host's own words and codes. */
  said: string;
  /** `loading` waits under its own budget; `refused` is worth a retry only if the host was there a moment ago. */
  retry: "yes" | "no" | "loading" | "refused";
}

interface Case {
  status: number;
  said: string;
  code: string;
  host: Endpoint;
}

type Rule = readonly [
  applies: (fault: Case) => boolean,
  kind: ModelErrorKind,
  retry: Diagnosis["retry"],
  problem: string,
  cure: string,
];

const says = (pattern: RegExp) => (fault: Case) => pattern.test(fault.said);
const coded = (pattern: RegExp) => (fault: Case) => pattern.test(fault.code);

const OVERFLOW =
  /exceed_context_size|context_length_exceeded|request_too_large|exceeds? (the )?(available |model's )?(maximum )?context (window|size|length|limit)|prompt (is )?too long|maximum (context|model|prompt) length|(greater|longer) than the context length|greater than max_model_len|context (size|length) (has been )?exceeded|context length of only|context length is only|exceeds the maximum number of tokens|reduce the length of the messages|does not fit in context length/i;
/** Every request has a user's message, so a template that finds none got a prompt whose start Ollama had cut off. */
const CUT_PROMPT = /no user query found/i;
const QUOTA =
  /insufficient_quota|credit balance|(spend(ing)?|usage)[ _](cap|limit)|(budget|key) limit exceeded|insufficient credits|billing_(error|hard)/i;
const INCURABLE =
  /image input is not supported|json\.exception|failed to parse (tool call arguments|messages)|jinja|raise_exception|template|system message must be|requires more system memory/i;
const DECLINED = /moderation|flagged|guardrail|content_policy/i;
const LATER = "Try again later, or list another model under `fallback`.";
const START = "Check that its server is running and that its address in config.yml is right.";
const LOG = "Look at its log, or try again later.";

/** The first that applies wins. Bodies come before statuses, because hosts answer 500 to requests that can never work. */
// biome-ignore format: one rule a line
const RULES: readonly Rule[] = [
  [coded(/^NO_KEY$/), "auth", "no", "has no API key", "Set {key} where chi runs."],
  [coded(/^ECONNREFUSED$/), "unreachable", "refused", "refused the connection", START],
  [coded(/^ENOTFOUND$/), "unreachable", "no", "has a name that does not resolve", "Check its address in config.yml."],
  [coded(/CERT|SSL|TLS|SIGNATURE/), "unreachable", "no", "failed the TLS handshake", "Check http or https in its address, or trust its certificate with NODE_EXTRA_CA_CERTS."],
  [coded(/^(UND_ERR_INVALID_ARG|ERR_INVALID_URL|UND_ERR_ABORTED)$/), "unreachable", "no", "could not be asked", "Check its address, its key and the proxy variables."],
  [coded(/^UND_ERR_(HEADERS|BODY)_TIMEOUT$/), "timeout", "no", "went silent", "Raise server.read_timeout if the model is just slow."],
  [coded(/^UND_ERR_(DESTROYED|CLOSED)$/), "unreachable", "no", "was let go, because chi is shutting down", "Send the message again."],
  [coded(/^FIRST_TOKEN$/), "timeout", "no", "did not start its answer in time", "Raise server.first_token_timeout, or set it to 0."],
  [coded(/^PROBE_TIMEOUT$/), "timeout", "no", "did not answer in time", START],
  [coded(/^TOO_LONG$/), "server", "no", "sent a reply with no end", "Set default.max_tokens."],
  [coded(/^NOT_A_REPLY$/), "bad_request", "no", "did not answer as a model host does", "Check its url and api in config.yml."],
  [coded(/^(CUT|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH|ECONNRESET|EPIPE)$/), "server", "yes", "broke off its reply", LOG],
  [coded(/./), "unreachable", "yes", "cannot be reached", START],
  [(fault) => fault.status === 413 || (fault.status !== 429 && OVERFLOW.test(fault.said)), "overflow", "no", "cannot fit the conversation in its window", "Use /compact, or give the model a larger window."],
  [says(CUT_PROMPT), "overflow", "no", "cut off the conversation's start to fit its window", "Use /compact, or start Ollama with a larger OLLAMA_CONTEXT_LENGTH."],
  [(fault) => fault.status === 503 && /loading model|model is (still )?loading/i.test(fault.said), "server", "loading", "is still loading the model", "Try again when it is ready, or raise retry.loading_timeout."],
  [says(/openrouter_in_flight_budget/), "rate_limit", "yes", "is limiting requests", LATER],
  [(fault) => fault.status === 402 || QUOTA.test(fault.said), "rate_limit", "no", "says that the account's quota is spent", "Add credit, or pick another model."],
  [(fault) => fault.status === 403 && DECLINED.test(fault.said), "bad_request", "no", "declined the content", "Reword the message, or pick another model."],
  [(fault) => [401, 403].includes(fault.status) && !fault.host.config.api_key_env, "auth", "no", "wants an API key", "Name the variable that holds it in hosts.{host}.api_key_env."],
  [(fault) => [401, 403].includes(fault.status), "auth", "no", "refused the API key", "Check the value of {key}."],
  [(fault) => fault.status === 429, "rate_limit", "yes", "is limiting requests", LATER],
  [says(/does not support tools|support tool use|enable-auto-tool-choice|requires --jinja/i), "bad_request", "no", "cannot call tools with this model", "Pick a model that can, or turn tool calls on in the server."],
  [(fault) => fault.status === 404, "bad_request", "no", "has no such model or route", "`chi models` lists what it serves; check its url too."],
  [(fault) => fault.status >= 300 && fault.status < 400, "bad_request", "no", "has moved", "Put its new address in config.yml."],
  [(fault) => (fault.status < 500 && fault.status !== 408) || fault.status === 501 || INCURABLE.test(fault.said), "bad_request", "no", "refused the request", "Check the model's settings in config.yml, or pick another model."],
  [(fault) => fault.status === 529 || /overloaded/i.test(fault.said), "server", "yes", "is overloaded", LATER],
];
const OTHERWISE: Rule = [() => true, "server", "yes", "failed", LOG];

/** The status that an error inside a stream stands for. */
const STATUS_OF_TYPE: Readonly<Record<string, number>> = {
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

function statusOf({ code, type }: Json): number | undefined {
  // The Responses API has many codes for a bad image, and one for each policy.
  if (/image|_policy$/.test(textOf(code))) return 400;
  return countOf(code) ?? STATUS_OF_TYPE[textOf(code)] ?? STATUS_OF_TYPE[textOf(type)];
}

const WINDOW = [
  /(?:maximum (?:context|model|prompt) length (?:is|of)|context length (?:of only|is only|only supports)|context (?:size|length) \() ?(\d+)/i,
  /\d+(?: tokens)? > (\d+)/,
  /n_ctx: (\d+)/,
  /max_model_len=(?:max_total_tokens=)?(\d+)/,
];
const PROMPT = [
  /(\d+) in the messages/,
  /(\d+) input tokens/,
  /(?:too long:|context limit:|resulted in|requested about|request \(|n_keep:|input has|input length \(|keep the first) ?(\d+)/i,
];

function firstNumber(text: string, patterns: readonly RegExp[]): number | undefined {
  const found = patterns.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return found ? Number(found) : undefined;
}

function errorIn(body: string): { fields: Json; words: string } {
  const parsed = parseJson(body);
  const outer = objectOf(Array.isArray(parsed) ? parsed[0] : parsed);
  const fields = isObject(outer.error) ? outer.error : outer;
  const message = textOf(fields.message) || textOf(fields.error) || textOf(fields.detail);
  // OpenRouter keeps the provider's own error here.
  const raw = textOf(objectOf(fields.metadata).raw);
  const plain = body.trimStart().startsWith("<")
    ? body.slice(0, 4000).replace(/<[^>]*>/g, " ")
    : body;
  return {
    fields,
    words: `${message || plain} ${raw}`
      .slice(0, 4000)
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim(),
  };
}

/** OpenRouter's codes are in `metadata`, and Anthropic's finer ones in `details`. */
function codesIn({ type, code, param, metadata, details }: Json): string[] {
  const { error_type, limit_source } = objectOf(metadata);
  return [type, code, param, objectOf(details).error_code, error_type, limit_source]
    .map(textOf)
    .filter(Boolean);
}

/** What a failed request means, in a sentence that names the host and the cure and never holds its key. */
export function diagnose(fault: FaultDetails, host: Endpoint, key?: string): Diagnosis {
  const { body = "" } = fault;
  // Local servers get stand-in keys such as "x", and hiding those would garble what the host said.
  const { fields, words } = errorIn(key && key.length > 4 ? body.replaceAll(key, "[key]") : body);
  const said = [words, ...codesIn(fields)].join(" ");
  const facts = {
    status: fault.status ?? statusOf(fields) ?? 500,
    said,
    code: fault.code ?? "",
    host,
  };
  const [, kind, retry, what, cure] = RULES.find(([applies]) => applies(facts)) ?? OTHERWISE;

  const where = host.base ? ` (${host.base}${fault.proxied ? ", through the proxy" : ""})` : "";
  const brief = words.length > 500 ? `${words.slice(0, 200)} … ${words.slice(-300)}` : words;
  const cause = [
    fault.status && `HTTP ${fault.status}`,
    fault.location,
    brief.replace(/\.$/, ""),
  ].filter(Boolean);
  const problem = `Model host ${host.name}${where} ${[what, ...cause].join(": ")}.`;
  const advice = cure.replace("{key}", host.config.api_key_env ?? "").replace("{host}", host.name);
  const sizes = kind === "overflow" && {
    window: countOf(fields.n_ctx) || firstNumber(words, WINDOW),
    promptTokens: countOf(fields.n_prompt_tokens) || firstNumber(words, PROMPT),
  };
  return {
    error: new ModelError(kind, `${problem} ${advice}`, sizes || {}),
    status: fault.status,
    problem,
    said,
    retry,
  };
}
