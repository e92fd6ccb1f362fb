import type { ModelErrorCode, ModelErrorKind } from "../errors.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import { matchAny } from "./error-body.ts";

/**
 * Whether another attempt can help. `loading` waits under a time limit of its own, `refused` is
 * worth a retry only if the host was there a moment ago, and `at_reset` only if it names a time.
 */
export type RetryAdvice = "yes" | "no" | "once" | "loading" | "refused" | "at_reset";

/** What is known of a failed request. */
export interface Failure {
  status: number;
  /** The network's error code or chi's own. It is empty when the host itself gave the error. */
  code: string;
  /** The host's own message and error codes. */
  hostText: string;
  host: Endpoint;
}

export interface FailureClass {
  kind: ModelErrorKind;
  /** Given where it is not the usual one for the kind. */
  code?: ModelErrorCode;
  retry: RetryAdvice;
  /** Completes a sentence that begins with the host's name. */
  summary: string;
  /** What the user can do. `{key}` stands for the key's variable, and `{host}` for the host. */
  advice: string;
}

interface Rule extends FailureClass {
  matches(failure: Failure): boolean;
}

const OVERFLOW = matchAny(
  /exceed_context_size|context_length_exceeded|request_too_large/,
  /exceeds? (the )?(available |model's )?(maximum )?context (window|size|length|limit)/,
  /prompt (is )?too long|maximum (context|model|prompt) length/,
  /(greater|longer) than the context length|greater than max_model_len/,
  /context (size|length) (has been )?exceeded|context length of only|context length is only/,
  /exceeds the maximum number of tokens|reduce the length of the messages/,
  /does not fit in context length|too big compared to KV size/,
);
/** Every request has a user message, so a template that finds none got a prompt that Ollama cut. */
const CUT_PROMPT = /no user query found/i;
const LOADING = /loading model|model is (still )?loading/i;
const QUOTA = matchAny(
  /insufficient_quota|credit balance|(spend(ing)?|usage)[ _](cap|limit)/,
  /(budget|key) limit exceeded|can only afford|insufficient credits|billing_(error|hard)/,
);
/** The server could not parse what the model wrote. Groq reports that as a bad request. */
const BAD_SAMPLE = matchAny(
  /tool_use_failed|output_parse_failed|malformed_function_call/,
  /error parsing tool call|failed to parse input at pos/,
);
const DECLINED = /moderation|flagged|guardrail|content_policy/i;
const NO_TOOLS =
  /does not support tools|support tool use|enable-auto-tool-choice|requires --jinja/i;
/** Errors that a retry cannot mend, whatever status they come with. */
const PERMANENT = matchAny(
  /image input is not supported|json\.exception|failed to parse (tool call arguments|messages)/,
  /jinja|raise_exception|template|system message must be|requires more system memory/,
);
const AUTH_STATUSES = [401, 403];

const TRY_LATER = "Try again later, or list another model under `fallback`.";
const CHECK_SERVER =
  "Check that its server is running and that its address in config.yml is right.";
const CHECK_LOG = "Look at its log, or try again later.";

/**
 * The first that matches wins. The network's errors come first. Then what the host said comes
 * before its status, because hosts answer 500 to requests that can never work.
 */
const RULES: readonly Rule[] = [
  {
    matches: hasCode(/^NO_KEY$/),
    kind: "auth",
    retry: "no",
    summary: "has no API key",
    advice: "Set {key} where chi runs.",
  },
  {
    matches: hasCode(/^NO_URL$/),
    kind: "unreachable",
    code: "host_misconfigured",
    retry: "no",
    summary: "has no address",
    advice: "Set that variable to a URL that starts with http, or unset it.",
  },
  {
    matches: hasCode(/^ECONNREFUSED$/),
    kind: "unreachable",
    retry: "refused",
    summary: "refused the connection",
    advice: CHECK_SERVER,
  },
  {
    matches: hasCode(/^ENOTFOUND$/),
    kind: "unreachable",
    retry: "no",
    summary: "has a name that does not resolve",
    advice: "Check its address in config.yml.",
  },
  {
    matches: hasCode(/CERT|SSL|TLS|SIGNATURE/),
    kind: "unreachable",
    code: "host_misconfigured",
    retry: "no",
    summary: "failed the TLS handshake",
    advice:
      "Check http or https in its address, or trust its certificate with NODE_EXTRA_CA_CERTS.",
  },
  {
    matches: hasCode(/^(UND_ERR_INVALID_ARG|ERR_INVALID_URL|UND_ERR_ABORTED)$/),
    kind: "unreachable",
    code: "host_misconfigured",
    retry: "no",
    summary: "could not be asked",
    advice: "Check its address, its key and the proxy variables.",
  },
  {
    matches: hasCode(/^(NO_OUTPUT|UND_ERR_(HEADERS|BODY)_TIMEOUT)$/),
    kind: "timeout",
    retry: "no",
    summary: "went silent",
    advice: "Raise server.read_timeout if the model is just slow.",
  },
  {
    matches: hasCode(/^UND_ERR_(DESTROYED|CLOSED)$/),
    kind: "unreachable",
    retry: "no",
    summary: "was let go, because chi is shutting down",
    advice: "Send the message again.",
  },
  {
    matches: hasCode(/^FIRST_TOKEN$/),
    kind: "timeout",
    retry: "no",
    summary: "did not start its answer in time",
    advice: "Raise server.first_token_timeout, or set it to 0.",
  },
  {
    matches: hasCode(/^PROBE_TIMEOUT$/),
    kind: "timeout",
    retry: "no",
    summary: "did not answer in time",
    advice: CHECK_SERVER,
  },
  {
    matches: hasCode(/^TOO_LONG$/),
    kind: "server",
    code: "bad_reply",
    retry: "no",
    summary: "sent a reply with no end",
    advice: "Set default.max_tokens.",
  },
  {
    matches: hasCode(/^REPETITION$/),
    kind: "server",
    code: "bad_reply",
    retry: "once",
    summary: "sent a reply that repeats itself without end",
    advice: "Reword the message, set a repetition penalty under `sampling`, or pick another model.",
  },
  {
    matches: hasCode(/^CROWDED$/),
    kind: "server",
    retry: "yes",
    summary: "has no room for this request beside the others that it is working on",
    advice: "Set hosts.{host}.max_concurrent_requests, or give the server a larger window.",
  },
  {
    matches: hasCode(/^NOT_A_REPLY$/),
    kind: "bad_request",
    code: "host_misconfigured",
    retry: "no",
    summary: "did not answer as a model host does",
    advice: "Check its url and api in config.yml.",
  },
  {
    matches: hasCode(/^(CUT|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH|ECONNRESET|EPIPE)$/),
    kind: "server",
    retry: "yes",
    summary: "broke off its reply",
    advice: CHECK_LOG,
  },
  {
    matches: hasCode(/./),
    kind: "unreachable",
    retry: "yes",
    summary: "cannot be reached",
    advice: CHECK_SERVER,
  },
  {
    matches: hasText(BAD_SAMPLE),
    kind: "server",
    code: "bad_reply",
    retry: "yes",
    summary: "could not read what the model wrote",
    advice: "Send the message again, or pick another model.",
  },
  {
    matches: ({ status, hostText }) =>
      status === 413 || (status !== 429 && OVERFLOW.test(hostText)),
    kind: "overflow",
    retry: "no",
    summary: "cannot fit the conversation in its window",
    advice: "Use /compact, or give the model a larger window.",
  },
  {
    matches: hasText(CUT_PROMPT),
    kind: "overflow",
    retry: "no",
    summary: "cut off the conversation's start to fit its window",
    advice: "Use /compact, or start Ollama with a larger OLLAMA_CONTEXT_LENGTH.",
  },
  {
    matches: ({ status, hostText }) => status === 503 && LOADING.test(hostText),
    kind: "server",
    retry: "loading",
    summary: "is still loading the model",
    advice: "Try again when it is ready, or raise retry.loading_timeout.",
  },
  {
    matches: hasText(/openrouter_in_flight_budget/),
    kind: "rate_limit",
    retry: "yes",
    summary: "is limiting requests",
    advice: TRY_LATER,
  },
  {
    matches: ({ status, hostText }) => status === 402 || QUOTA.test(hostText),
    kind: "rate_limit",
    code: "quota",
    retry: "at_reset",
    summary: "says that the account's quota is spent",
    advice: "Add credit, or pick another model.",
  },
  {
    matches: ({ status, hostText }) => status === 403 && DECLINED.test(hostText),
    kind: "bad_request",
    retry: "no",
    summary: "declined the content",
    advice: "Reword the message, or pick another model.",
  },
  {
    matches: ({ status, host }) => AUTH_STATUSES.includes(status) && !host.config.api_key_env,
    kind: "auth",
    retry: "no",
    summary: "wants an API key",
    advice: "Name the variable that holds it in hosts.{host}.api_key_env.",
  },
  {
    matches: ({ status }) => AUTH_STATUSES.includes(status),
    kind: "auth",
    retry: "no",
    summary: "refused the API key",
    advice: "Check the value of {key}.",
  },
  {
    matches: ({ status }) => status === 429,
    kind: "rate_limit",
    retry: "yes",
    summary: "is limiting requests",
    advice: TRY_LATER,
  },
  {
    matches: hasText(NO_TOOLS),
    kind: "bad_request",
    retry: "no",
    summary: "cannot call tools with this model",
    advice: "Pick a model that can, or turn tool calls on in the server.",
  },
  {
    matches: ({ status }) => status === 404,
    kind: "bad_request",
    retry: "no",
    summary: "has no such model or route",
    advice: "`chi models` lists what it serves; check its url too.",
  },
  {
    matches: ({ status }) => status >= 300 && status < 400,
    kind: "bad_request",
    code: "host_misconfigured",
    retry: "no",
    summary: "has moved",
    advice: "Put its new address in config.yml.",
  },
  {
    matches: isPermanentRefusal,
    kind: "bad_request",
    retry: "no",
    summary: "refused the request",
    advice: "Check the model's settings in config.yml, or pick another model.",
  },
  {
    matches: ({ status, hostText }) => status === 529 || /overloaded/i.test(hostText),
    kind: "server",
    retry: "yes",
    summary: "is overloaded",
    advice: TRY_LATER,
  },
];

const UNKNOWN_FAILURE: FailureClass = {
  kind: "server",
  retry: "yes",
  summary: "failed",
  advice: CHECK_LOG,
};

/** Returns what kind of failure this is, whether to retry it, and what to tell the user. */
export function classifyFailure(failure: Failure): FailureClass {
  return RULES.find((rule) => rule.matches(failure)) ?? UNKNOWN_FAILURE;
}

function hasCode(pattern: RegExp): Rule["matches"] {
  return ({ code }) => pattern.test(code);
}

function hasText(pattern: RegExp): Rule["matches"] {
  return ({ hostText }) => pattern.test(hostText);
}

function isPermanentRefusal({ status, hostText }: Failure): boolean {
  const isClientError = status < 500 && status !== 408;
  return isClientError || status === 501 || PERMANENT.test(hostText);
}
