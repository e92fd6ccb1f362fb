import { type HostErrorDetails, ModelError } from "../errors.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import { findOverflowSizes, inferStatus, listErrorCodes, parseErrorBody } from "./error-body.ts";
import { classifyFailure, type RetryAdvice } from "./error-rules.ts";
import { findRequestedWait } from "./reset-time.ts";

/** What a failed request means. */
export interface Diagnosis {
  error: ModelError;
  status?: number;
  /** A sentence on what went wrong, without the advice that the error's message adds. */
  problem: string;
  /** The host's own message and error codes. */
  hostText: string;
  retry: RetryAdvice;
  /** The seconds that the host asks to be left alone. */
  requestedWait?: number;
}

/** Local servers get stand-in keys such as "x", and hiding those would garble what they say. */
const MIN_HIDDEN_KEY_LENGTH = 5;
const QUOTED_HEAD_CHARS = 200;
const QUOTED_TAIL_CHARS = 300;

/** Explains a failed request in words that name the host and the way out, and never its key. */
export function diagnose(details: HostErrorDetails, host: Endpoint, apiKey?: string): Diagnosis {
  const body = parseErrorBody(hideKey(details.body ?? "", apiKey));
  const hostText = [body.message, ...listErrorCodes(body)].join(" ");
  const { kind, code, retry, summary, advice } = classifyFailure({
    status: details.status ?? inferStatus(body) ?? 500,
    code: details.code ?? "",
    hostText,
    host,
  });

  const clauses = [
    summary,
    details.status && `HTTP ${details.status}`,
    details.location,
    shorten(body.message).replace(/\.$/, ""),
  ];
  const what = clauses.filter(Boolean).join(": ");
  const problem = `Model host ${describeHost(host, details)} ${what}.`;
  const wayOut = advice
    .replace("{key}", host.config.api_key_env ?? "")
    .replace("{host}", host.name);

  const sizes = kind === "overflow" ? findOverflowSizes(body) : {};
  const now = Date.now();
  const requestedWait = findRequestedWait(details, now);
  const retryAt = requestedWait === undefined ? undefined : now + requestedWait * 1000;

  const error = new ModelError(kind, `${problem} ${wayOut}`, {
    code,
    host: host.name,
    retryAt,
    sizes,
  });
  return { error, status: details.status, problem, hostText, retry, requestedWait };
}

function hideKey(text: string, apiKey: string | undefined): string {
  if (!apiKey || apiKey.length < MIN_HIDDEN_KEY_LENGTH) return text;
  return text.replaceAll(apiKey, "[key]");
}

function describeHost({ name, base }: Endpoint, { proxied }: HostErrorDetails): string {
  if (!base) return name;
  return proxied ? `${name} (${base}, through the proxy)` : `${name} (${base})`;
}

function shorten(text: string): string {
  if (text.length <= QUOTED_HEAD_CHARS + QUOTED_TAIL_CHARS) return text;
  return `${text.slice(0, QUOTED_HEAD_CHARS)} … ${text.slice(-QUOTED_TAIL_CHARS)}`;
}
