/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. Undefined for any other error. */
export function errnoOf(error: unknown): string | undefined {
  // Not `instanceof`, which does not know an error from another `vm` context.
  const hasCode = typeof error === "object" && error !== null && "code" in error;
  return hasCode && typeof error.code === "string" ? error.code : undefined;
}

/** Whether `error` is a system error with one of these codes. */
export function hasErrorCode(error: unknown, ...codes: string[]): boolean {
  const code = errnoOf(error);
  return code !== undefined && codes.includes(code);
}

/** For `.catch`: a file that does not exist gives undefined, and any other error is thrown. */
export function ignoreMissing(error: unknown): undefined {
  if (!hasErrorCode(error, "ENOENT")) throw error;
  return undefined;
}
