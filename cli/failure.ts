// How a command fails: the exit codes, and the one line that the user gets for any error.
import { ChiError } from "chi-sdk";
import { formatShellCommand } from "./io/escape.ts";
import { errnoOf, messageOf } from "./local.ts";
import { isRemoteUrl, type Remote } from "./remotes/remote.ts";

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
export function isFatal({ fields }: Failure): boolean {
  return ["interrupted", "unreachable", "unauthorized"].includes(fields.code ?? "");
}

/** Turns any error into a `Failure`. With `remote`, a failure to reach it says what to check. */
export function explainError(error: unknown, remote?: Remote): Failure {
  if (error instanceof Failure) return error;

  const code = errnoOf(error);
  const exitCode = code === "invalid_request" ? EXIT.usage : EXIT.failed;
  if (!(error instanceof ChiError)) return new Failure(messageOf(error), exitCode, { code });

  const detail = remote ? describeRemoteError(error, remote) : messageOf(error);
  const { reason, session_id } = error.problem ?? {};
  return new Failure(detail, exitCode, { code, reason, session_id });
}

function describeRemoteError(error: ChiError, remote: Remote): string {
  if (error.code === "unauthorized") return describeRefusedToken(remote);
  if (error.code !== "unreachable") return error.message;

  return `${error.message} ${getConnectionAdvice(errnoOf(error.cause) ?? "", remote)}`;
}

function describeRefusedToken(remote: Remote): string {
  const { name, url, token } = remote;

  if (isRemoteUrl(name)) {
    const cause = token ? `${url} refused the token in CHI_TOKEN` : "CHI_TOKEN is not set";
    return `${cause}. Set it to a token that \`chi token create NAME\` prints on that machine.`;
  }

  const cause = token
    ? `${url} refused the token of the remote ${name}`
    : `The remote ${name} has no token`;
  return `${cause}. \`chi token\` prints it there; save it here with: ${formatAddCommand(remote)}`;
}

function formatAddCommand({ name, url }: Remote): string {
  return formatShellCommand(["chi", "remote", "add", name, url, "--token-file", "FILE"]);
}

/** @param errno Node's code for the failure, such as CERT_HAS_EXPIRED. */
function getConnectionAdvice(errno: string, remote: Remote): string {
  if (/ALTNAME/.test(errno)) return "Its certificate is for another host name.";
  if (/EXPIRED/.test(errno)) return "Its certificate has expired.";
  if (/CERT|SIGNATURE/.test(errno)) {
    if (isRemoteUrl(remote.name)) return "To trust a private CA, set NODE_EXTRA_CA_CERTS=FILE.";
    return `To trust a private CA: ${formatAddCommand(remote)} --ca FILE`;
  }
  if (/EPROTO|SSL|HPE_/.test(errno)) return "Check whether its URL should be http or https.";
  return "Check that `chi serve` runs there and listens on that address.";
}
