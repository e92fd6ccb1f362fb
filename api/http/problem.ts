// The one place where a thrown error becomes an answer.
import { isOutOfDescriptors } from "../base/descriptors.ts";
import { errnoOf, messageOf } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import type { Problem } from "../contract/problem.ts";
import { PROBLEMS, Refusal } from "../contract/refusal.ts";
import { newId } from "../session/ids.ts";
import { storageError } from "../store/durable.ts";
import type { Reply } from "./handler.ts";

/** Returns the problem document for an error. Any but a Refusal is logged as a fault. */
export function createProblemReply(log: Logger, thrown: unknown, request_id = newId("r")): Reply {
  const error = explainSystemError(thrown);
  if (!(error instanceof Refusal)) log.error({ request_id, err: error }, "request failed");

  const { code, message, fields } =
    error instanceof Refusal ? error : new Refusal("internal", `chi failed: ${messageOf(error)}`);
  // A newer worker may refuse with a code that this server does not know.
  const [status, title] = Object.hasOwn(PROBLEMS, code) ? PROBLEMS[code] : PROBLEMS.conflict;
  const problem: Problem = { status, title, code, detail: message, ...fields, request_id };

  const headers: Record<string, string> = { "content-type": "application/problem+json" };
  if (code === "unauthorized") headers["www-authenticate"] = "Bearer";
  if (code === "request_timeout") headers.connection = "close";
  return { kind: "text", status, headers, text: JSON.stringify(problem) };
}

/** Turns an error of the system that a caller can do something about into a refusal. */
function explainSystemError(error: unknown): unknown {
  if (isOutOfDescriptors(error)) {
    const detail = "chi has too many files open. Try again, or raise its limit (`ulimit -n`).";
    return new Refusal("unavailable", detail);
  }
  if (errnoOf(error) === "ENAMETOOLONG") {
    const detail = "A name or a path in the request is too long for the file system. Shorten it.";
    return new Refusal("invalid_request", detail);
  }
  return storageError(error);
}
