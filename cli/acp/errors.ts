import { RequestError } from "@agentclientprotocol/sdk";
import { ChiError } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { EXIT } from "../failure.ts";

/** The protocol's codes. The one for authentication would start a sign-in, and chi has none. */
export const ERROR_CODES = { invalidParams: -32602, internal: -32603, notFound: -32002 } as const;

/** The HTTP statuses which say that the request's own content is at fault. */
const BAD_INPUT_STATUSES = [400, 413, 415, 422];

/** A mistake in what the editor sent. */
export function invalidParams(detail: string): RequestError {
  return new RequestError(ERROR_CODES.invalidParams, detail, { code: "invalid_request" });
}

/** Puts an error's cause in `message`, which editors show, and chi's own code in `data`. */
export function toRequestError(cli: Cli, error: unknown): RequestError {
  if (error instanceof RequestError) return error;

  const { message, exitCode, fields } = cli.explain(error);
  const status = error instanceof ChiError ? error.status : undefined;

  if (fields.code === "not_found") return new RequestError(ERROR_CODES.notFound, message, fields);

  const isBadInput = exitCode === EXIT.usage || BAD_INPUT_STATUSES.includes(status ?? 0);
  const code = isBadInput ? ERROR_CODES.invalidParams : ERROR_CODES.internal;
  return new RequestError(code, message, fields);
}
