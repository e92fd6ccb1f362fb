import { ChiError } from "chi-sdk";
import { shellLine } from "./escape.ts";
import { EXIT, Failure } from "./failure.ts";
import { errnoOf, messageOf } from "./local.ts";
import type { Remote } from "./remote.ts";

function cureFor(error: ChiError, { name, url, token }: Remote): string {
  const again = shellLine(["chi", "remote", "add", name, url, "--token-file", "FILE"]);
  if (error.code === "unauthorized") {
    const cause = token
      ? `${url} refused the token of the remote ${name}`
      : `The remote ${name} has no token`;
    return `${cause}. \`chi token\` prints it there; save it here with: ${again}`;
  }
  if (error.code !== "unreachable") return error.message;
  const cause = errnoOf(error.cause) ?? "";
  if (cause.includes("ALTNAME"))
    return `${error.message} Its certificate is for another host name.`;
  if (/EXPIRED/.test(cause)) return `${error.message} Its certificate has expired.`;
  if (/CERT|SIGNATURE/.test(cause))
    return `${error.message} To trust a private CA: ${again} --ca FILE`;
  if (/EPROTO|SSL|HPE_/.test(cause))
    return `${error.message} Check whether its URL should be http or https.`;
  return `${error.message} Check that \`chi serve\` runs there and listens on that address.`;
}

/** Any error as the line and the exit code that the user gets. */
export function explain(error: unknown, remote?: Remote): Failure {
  if (error instanceof Failure) return error;
  const detail = error instanceof ChiError && remote ? cureFor(error, remote) : messageOf(error);
  const code = errnoOf(error);
  const reason = error instanceof ChiError ? error.problem?.reason : undefined;
  return new Failure(detail, code === "invalid_request" ? EXIT.usage : EXIT.failed, {
    code,
    reason,
  });
}
