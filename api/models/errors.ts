export type ModelErrorKind =
  "overflow" | "auth" | "unreachable" | "rate_limit" | "bad_request" | "server" | "timeout";

/** A host's failure. The message names the host and the cure. */
export class ModelError extends Error {
  override readonly name = "ModelError";

  constructor(
    readonly kind: ModelErrorKind,
    message: string,
    /** What an overflow revealed, where the host says. */
    readonly sizes: { window?: number; promptTokens?: number } = {},
  ) {
    super(message);
  }
}
