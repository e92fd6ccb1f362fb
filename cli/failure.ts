// How a command fails: the exit codes, and the one line that the user gets for any error.
import { ChiError } from "chi-sdk";
import { formatShellCommand } from "./io/escape.ts";
import { errnoOf, messageOf } from "./local.ts";
import type { Remote } from "./remotes/remote.ts";

/** The exit codes. Scripts rely on them. */
export const EXIT = {
  ok: 0,
  failed: 1,
  usage: 2,
  question: 3,
  running: 4,
  interrupted: 130,
} as const;

/** An expected failure. Its message names the cause and the way out. */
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

/** A mistake in the command line. */
export function usageError(detail: string): Failure {
  return new Failure(detail, EXIT.usage, { code: "usage" });
}

/** Whether the SDK threw this error, with one of these codes. */
export function isChiError(error: unknown, ...codes: string[]): error is ChiError {
  return error instanceof ChiError && codes.includes(error.code);
}

/** Whether a command that works through a list should stop, since the rest would fail too. */
export function isFatal({ exitCode, fields }: Failure): boolean {
  if (exitCode === EXIT.interrupted) return true;
  return fields.code === "unreachable" || fields.code === "unauthorized";
}

/** Turns any error into a `Failure`. With `remote`, a failure to reach it says what to check. */
export function explainError(error: unknown, remote?: Remote): Failure {
  if (error instanceof Failure) return error;

  const code = errnoOf(error);
  const exitCode = code === "invalid_request" ? EXIT.usage : EXIT.failed;
  if (!(error instanceof ChiError)) return new Failure(messageOf(error), exitCode, { code });

  const detail = remote ? describeRemoteError(error, remote) : messageOf(error);
  return new Failure(detail, exitCode, { code, reason: error.problem?.reason });
}

function describeRemoteError(error: ChiError, { name, url, token }: Remote): string {
  const addAgain = formatShellCommand(["chi", "remote", "add", name, url, "--token-file", "FILE"]);

  if (error.code === "unreachable") {
    return `${error.message} ${getConnectionAdvice(errnoOf(error.cause) ?? "", addAgain)}`;
  }

  if (error.code === "unauthorized") {
    const cause = token
      ? `${url} refused the token of the remote ${name}`
      : `The remote ${name} has no token`;
    return `${cause}. \`chi token\` prints it there; save it here with: ${addAgain}`;
  }

  return error.message;
}

/** @param errno Node's code for the failure, such as CERT_HAS_EXPIRED. */
function getConnectionAdvice(errno: string, addAgain: string): string {
  if (/ALTNAME/.test(errno)) return "Its certificate is for another host name.";
  if (/EXPIRED/.test(errno)) return "Its certificate has expired.";
  if (/CERT|SIGNATURE/.test(errno)) return `To trust a private CA: ${addAgain} --ca FILE`;
  if (/EPROTO|SSL|HPE_/.test(errno)) return "Check whether its URL should be http or https.";
  return "Check that `chi serve` runs there and listens on that address.";
}
