import type { Problem } from "./types.ts";

/** Every failure but an abort, which rejects with the signal's reason as `fetch` does. */
export class ChiError extends Error {
  override readonly name = "ChiError";
  /** The HTTP status. It is undefined when no response came. */
  readonly status: number | undefined;
  /** The server's whole response, with such fields as `reason`, `ids` and `options`. */
  readonly problem: Problem | undefined;

  /**
   * @param code The problem's code. It is `unreachable` when chi did not respond, and
   * `bad_response` when something else did.
   */
  constructor(
    readonly code: string,
    message: string,
    { status, problem, cause }: { status?: number; problem?: Problem; cause?: unknown } = {},
  ) {
    super(message, cause === undefined ? undefined : { cause });
    this.status = status;
    this.problem = problem;
  }

  /** Goes by name, so that `instanceof` holds between two copies of this package. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "ChiError";
  }
}

/** Returns the error for a response that is not the success that was asked for. */
export function createResponseError(baseUrl: string, status: number, body: string): ChiError {
  const problem = status >= 400 ? parseProblem(body) : undefined;
  if (problem) return new ChiError(problem.code, problem.detail, { status, problem });

  if (status >= 502 && status <= 504) {
    const message = `The proxy at ${baseUrl} cannot reach chi (HTTP ${status}).`;
    return new ChiError("unreachable", message, { status });
  }

  if (status === 413) {
    const message = `The proxy at ${baseUrl} refuses a request this large (HTTP 413).`;
    return new ChiError("too_large", message, { status });
  }

  const cause = `${baseUrl} answered HTTP ${status}, but not as chi does.`;
  return new ChiError("bad_response", `${cause} Check the URL and its path prefix.`, { status });
}

/** Returns the `code` of an error's deepest cause, such as ECONNREFUSED, or else its message. */
export function getRootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.cause instanceof Error) return getRootCause(error.cause);
  return "code" in error && typeof error.code === "string" ? error.code : error.message;
}

function parseProblem(body: string): Problem | undefined {
  try {
    const value: unknown = JSON.parse(body);
    return isProblem(value) ? value : undefined;
  } catch {
    // Not JSON, so a page of a proxy or of another program.
    return undefined;
  }
}

function isProblem(value: unknown): value is Problem {
  return (
    value instanceof Object &&
    "code" in value &&
    "detail" in value &&
    typeof value.detail === "string"
  );
}
