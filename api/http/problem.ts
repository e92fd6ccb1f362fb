import { messageOf } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import type { Problem } from "../contract/problem.ts";
import { PROBLEMS, Refusal } from "../contract/refusal.ts";
import { storageError } from "../store/durable.ts";

/** The one place where a thrown error becomes an answer. */
export function problemFor(thrown: unknown, request_id: string, log: Logger): Problem {
  const error = storageError(thrown);
  if (!(error instanceof Refusal)) log.error({ request_id, err: error }, "request failed");
  const { code, message, fields } =
    error instanceof Refusal ? error : new Refusal("internal", `chi failed: ${messageOf(error)}`);
  // A newer worker may refuse with a code that this server does not know.
  const [status, title] = Object.hasOwn(PROBLEMS, code) ? PROBLEMS[code] : PROBLEMS.conflict;
  return { status, title, code, detail: message, ...fields, request_id };
}
