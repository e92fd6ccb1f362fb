// What a confined token sees and reaches. To it, a session that it did not make does not exist.
import { isObject } from "../../base/json.ts";
import { getConfinedAccess } from "../../contract/confined.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Sender } from "../../contract/sender.ts";
import type { Session } from "../../contract/sessions.ts";
import type { TokenLimits } from "../../contract/token-limits.ts";
import type { Store } from "../../store/store.ts";
import { loadSummary } from "../../store/summary.ts";
import { Tokens } from "../../store/tokens.ts";
import { checkOwnsRepository } from "./folders.ts";

interface Caller {
  api: { store: Store };
  by: Sender;
}

/** Whether a caller may know of a session. Whatever lists, counts or streams sessions asks this. */
export function isVisible({ confined }: Sender, session: Session | undefined): boolean {
  return confined === undefined || session?.owner_token_id === confined;
}

/** As `isVisible`, by the session's whole id. */
export function isVisibleId({ api: { store }, by }: Caller, id: string): boolean {
  if (by.confined === undefined) return true;

  const summary = loadSummary(id, store.sessionDir(id), store.cachedView(id));
  return isVisible(by, summary?.session);
}

/** Returns the id that a UUID or a prefix names, among the sessions that the caller may see. */
export function resolveSessionId(caller: Caller, given: string): string {
  return caller.api.store.resolve(given, (id) => isVisibleId(caller, id));
}

/** Returns the limits of a sender that is a confined token. Refuses one that has been revoked. */
export function getSenderLimits(store: Store, by: Sender | undefined): TokenLimits | undefined {
  if (by?.confined === undefined) return undefined;

  const limits = new Tokens(store.stateDir).findLimits(by.confined);
  if (limits) return limits;

  throw new Refusal("forbidden", `The token "${by.token}" has been revoked.`);
}

/** Refuses a confined token a field, or a repository, that the operation does not open to it. */
export function checkConfinedRequest(
  { api: { store }, by }: Caller,
  operationId: string,
  { sessionId, json }: { sessionId: string | undefined; json: unknown },
): void {
  const limits = getSenderLimits(store, by);
  if (!limits) return;

  const { fields = [], readsRepository } = getConfinedAccess(operationId) ?? {};
  const body = isObject(json) ? json : {};

  const closed = Object.keys(body).find((field) => !fields.includes(field));
  if (closed !== undefined) {
    throw new Refusal("forbidden", `The confined token "${by.token}" may not set \`${closed}\`.`);
  }

  const cost = isObject(body.budget) ? body.budget.cost : undefined;
  if (typeof cost === "number" && cost > (limits.daily_cost ?? Infinity)) {
    const detail = `The token "${by.token}" may spend ${limits.daily_cost} a day. Ask for no more.`;
    throw new Refusal("forbidden", detail);
  }

  if (readsRepository && sessionId !== undefined) {
    const { dir, setup } = store.view(sessionId).state;
    checkOwnsRepository(limits, setup.worktree?.repository ?? dir);
  }
}
