import type { Problem } from "./types.ts";

/** Every failure but an abort, which rejects with the signal's reason as `fetch` does. */
export class ChiError extends Error {
  override readonly name = "ChiError";
  /** The HTTP status; undefined when no answer came. */
  readonly status: number | undefined;
  /** The server's whole answer, with such fields as `reason`, `ids` and `options`. */
  readonly problem: Problem | undefined;

  /**
   * @param code The problem's code; or `unreachable` when chi did not answer, `bad_response` when something else did.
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

  /** By name, so that it holds between two copies of this package. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "ChiError";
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

/** The error for an answer that is not the success that was asked for. */
export function errorOfAnswer(baseUrl: string, status: number, text: string): ChiError {
  try {
    const problem: unknown = JSON.parse(text);
    if (status >= 400 && isProblem(problem))
      return new ChiError(problem.code, problem.detail, { status, problem });
  } catch {
    // Not JSON: a proxy's page or another program's, which the lines below report.
  }
  if (status >= 502 && status <= 504) {
    return new ChiError(
      "unreachable",
      `The proxy at ${baseUrl} cannot reach chi (HTTP ${status}).`,
      { status },
    );
  }
  if (status === 413) {
    return new ChiError(
      "too_large",
      `The proxy at ${baseUrl} refuses a request this large (HTTP 413).`,
      { status },
    );
  }
  const message = `${baseUrl} answered HTTP ${status}, but not as chi does. Check the URL and its path prefix.`;
  return new ChiError("bad_response", message, { status });
}

/** The deepest `code` among an error's causes, such as ECONNREFUSED; else the deepest message. */
export function rootCauseOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.cause instanceof Error) return rootCauseOf(error.cause);
  return "code" in error && typeof error.code === "string" ? error.code : error.message;
}
