// Whether a caller may use an operation.
import { coversScope } from "../contract/common.ts";
import { getConfinedAccess } from "../contract/confined.ts";
import type { Operation } from "../contract/operation.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Sender } from "../contract/sender.ts";
import type { Identity, OperationRequest } from "./handler.ts";

const ANONYMOUS: Identity & Sender = { token: "", tokenId: "", scope: "read", parent: true };

/** Returns the caller, or refuses one to whom the operation is closed. */
export function authorize(operation: Operation, request: OperationRequest): Identity & Sender {
  if (operation.scope === "public") return ANONYMOUS;

  const identity = request.identify(operation);
  const { token, scope } = identity;
  if (!coversScope(scope, operation.scope)) {
    throw new Refusal(
      "forbidden",
      `This needs the scope ${operation.scope}, and the token "${token}" has ${scope}.`,
    );
  }

  if (identity.confined !== undefined && !getConfinedAccess(operation.id)) {
    throw new Refusal("forbidden", `The token "${token}" is confined, and may not call this.`);
  }

  const parent = isParentActor(request.getHeader("chi-actor")) || !coversScope(scope, "approve");
  request.admit?.();
  return { ...identity, parent };
}

/** An unknown value is refused, or a caller that meant to lower its rights would keep them. */
function isParentActor(actor = ""): boolean {
  if (/\bparent\b/i.test(actor)) return true;
  if (/^(person)?$/i.test(actor)) return false;

  throw new Refusal(
    "invalid_request",
    "The header Chi-Actor takes `parent`. Leave it out to act as the person.",
  );
}
