export const EXIT = {
  ok: 0,
  failed: 1,
  usage: 2,
  question: 3,
  running: 4,
  interrupted: 130,
} as const;

/** An expected "no" from the command line itself: one sentence that names the cause and the way out. */
export class Failure extends Error {
  override readonly name = "Failure";

  /** @param fields Added to the JSON line that reports it. */
  constructor(
    detail: string,
    readonly exitCode: number = EXIT.failed,
    readonly fields: Record<string, string | undefined> = {},
  ) {
    super(detail);
  }
}

export function usageError(detail: string): Failure {
  return new Failure(detail, EXIT.usage, { code: "usage" });
}
