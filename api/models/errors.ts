/** Where a request went wrong, which decides how the model layer recovers. */
export type ModelErrorKind =
  "overflow" | "auth" | "unreachable" | "rate_limit" | "bad_request" | "server" | "timeout";

/** What a failure means to a caller: an Outcome's `error.code`. docs/models.md describes each. */
export type ModelErrorCode =
  | "rate_limited"
  | "quota"
  | "auth"
  | "host_down"
  | "host_misconfigured"
  | "timeout"
  | "context_overflow"
  | "bad_request"
  | "bad_reply";

export interface ModelErrorDetails {
  /** Needed only where it is not the usual one for the kind. */
  code?: ModelErrorCode;
  host?: string;
  retryAt?: number;
  sizes?: ModelError["sizes"];
}

const USUAL_CODES: Readonly<Record<ModelErrorKind, ModelErrorCode>> = {
  overflow: "context_overflow",
  auth: "auth",
  unreachable: "host_down",
  rate_limit: "rate_limited",
  bad_request: "bad_request",
  server: "host_down",
  timeout: "timeout",
};

/** A model's failure, as the rest of chi sees it. The message names the host and what to do. */
export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly code: ModelErrorCode;
  /** The name of the host that failed. */
  readonly host: string | undefined;
  /** When the host said to try again, in milliseconds since the epoch. */
  readonly retryAt: number | undefined;
  /** The sizes that the host named when the prompt overflowed its window. */
  readonly sizes: { window?: number; promptTokens?: number };

  constructor(
    readonly kind: ModelErrorKind,
    message: string,
    details: ModelErrorDetails = {},
  ) {
    super(message);
    this.code = details.code ?? USUAL_CODES[kind];
    this.host = details.host;
    this.retryAt = details.retryAt;
    this.sizes = details.sizes ?? {};
  }

  /** Whether the failure can be expected to pass with time alone. */
  get isTemporary(): boolean {
    if (this.code === "quota") return this.retryAt !== undefined;
    return ["rate_limited", "host_down", "timeout"].includes(this.code);
  }

  /** Whether the same request may work later, with nothing changed. */
  get retryable(): boolean {
    return this.isTemporary || this.code === "bad_reply";
  }

  /** Returns the same failure in other words. */
  withMessage(message: string): ModelError {
    return new ModelError(this.kind, message, this);
  }
}

export interface HostErrorDetails {
  /** The HTTP status. It is absent for a network error, and for an error inside a stream. */
  status?: number;
  body?: string;
  /** The `Retry-After` header. */
  retryAfter?: string;
  /** The `Retry-After-Ms` header, which Azure and OpenAI add. */
  retryAfterMs?: string;
  /** The `Location` header. */
  location?: string;
  /** A system or undici error code, or one of chi's own, such as CUT for a reply that broke off. */
  code?: string;
  /** Whether the request went through a proxy. */
  proxied?: boolean;
}

/** One failed request, as it happened. `diagnose` turns it into a ModelError. */
export class HostError extends Error {
  override readonly name = "HostError";

  constructor(readonly details: HostErrorDetails) {
    super(details.code ?? `HTTP ${details.status ?? 200}`);
  }
}
