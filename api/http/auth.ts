// Who is calling, and whether they may.
import type { ServerResponse } from "node:http";
import { coversScope, type Scope } from "../contract/common.ts";
import { getConfinedAccess } from "../contract/confined.ts";
import type { Sender } from "../contract/events.ts";
import type { Operation } from "../contract/operation.ts";
import { Refusal } from "../contract/refusal.ts";
import { signIn } from "../contract/routes/sign-in.ts";
import type { Credential } from "../service/api.ts";
import { createSpentCodeError } from "../service/sign-in.ts";
import { isSignInCode, type SignInCodes } from "../store/sign-in-codes.ts";
import type { Tokens } from "../store/tokens.ts";
import type { AppContext } from "./handler.ts";
import { StallMonitor } from "./stall-monitor.ts";

export interface Identity {
  /** The token's name. */
  token: string;
  /** Tells a token from a later one of the same name. */
  tokenId: string;
  scope: Scope;
  /** The same as `tokenId`, for a token that is confined. */
  confined?: string;
  credential?: Credential;
}

/** What differs between a server and a local command. */
export interface Authenticator {
  /** Returns who sent the request, or refuses it. */
  identify(c: AppContext): Identity;
  /** For a request that lasts: returns a signal that aborts when it should end. */
  watchRequest(c: AppContext, tokenId: string): AbortSignal;
}

/** Whoever presents a sign-in code. No token can have this name. */
export const SIGN_IN_CODE_IDENTITY: Identity = {
  token: "sign-in code",
  tokenId: "",
  scope: signIn.scope,
};

const ANONYMOUS: Identity & Sender = { token: "", tokenId: "", scope: "read", parent: true };

/** Returns the caller, or refuses one to whom the operation is closed. */
export function authorize(
  c: AppContext,
  operation: Operation,
  authenticator: Authenticator,
): Identity & Sender {
  if (operation.scope === "public") return ANONYMOUS;

  const identity = authenticator.identify(c);
  const { token, scope } = identity;
  c.set("token", token);
  if (!coversScope(scope, operation.scope)) {
    throw new Refusal(
      "forbidden",
      `This needs the scope ${operation.scope}, and the token "${token}" has ${scope}.`,
    );
  }

  if (identity.confined !== undefined && !getConfinedAccess(operation.id)) {
    throw new Refusal("forbidden", `The token "${token}" is confined, and may not call this.`);
  }

  const parent = isParentActor(c.req.header("chi-actor")) || !coversScope(scope, "approve");
  return { ...identity, parent };
}

/** Returns the token in an `Authorization` header. */
export function parseBearer(authorization: string | undefined): string | undefined {
  return authorization?.match(/^Bearer +(\S+)\s*$/i)?.[1];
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

/**
 * A server's authenticator. It admits the holders of tokens, and ends a lasting request when its
 * token is revoked, its client stalls or `close` is called.
 */
export class TokenAuthenticator implements Authenticator {
  private readonly lasting = new Map<
    AbortController,
    { tokenId: string; response: ServerResponse }
  >();
  private readonly stalls = new StallMonitor();
  private unwatchTokens?: () => void;
  private closed = false;

  constructor(
    private readonly tokens: Tokens,
    private readonly codes: SignInCodes,
  ) {}

  identify(c: AppContext): Identity {
    const presented = parseBearer(c.req.header("authorization"));
    if (!presented) throw createUnauthorizedError("Send `Authorization: Bearer TOKEN`");

    const holder = this.tokens.identify(presented);
    if (holder) {
      const { name, id, scope, limits } = holder;
      const credential = { id, file: this.tokens.findOwnFile(holder) };
      return { token: name, tokenId: id, scope, confined: limits?.token_id, credential };
    }

    const isSigningIn = isSignInCode(presented) && c.get("operation") === signIn.id;
    if (!isSigningIn) throw createUnauthorizedError("That token is not valid here");
    if (!this.codes.isValid(presented)) throw createSpentCodeError();
    return SIGN_IN_CODE_IDENTITY;
  }

  watchRequest(c: AppContext, tokenId: string): AbortSignal {
    this.unwatchTokens ??= this.tokens.watch(() => this.disconnectRevoked());

    const response = c.env?.outgoing;
    if (this.closed || !response || response.destroyed) return AbortSignal.abort();

    const controller = new AbortController();
    this.lasting.set(controller, { tokenId, response });
    this.stalls.add(response);
    response.once("close", () => {
      this.lasting.delete(controller);
      if (!response.writableFinished) controller.abort();
    });
    return controller.signal;
  }

  /** Ends every lasting request, and any that comes later. */
  close(): void {
    this.closed = true;
    this.stalls.close();
    this.unwatchTokens?.();
    for (const controller of this.lasting.keys()) controller.abort();
  }

  private disconnectRevoked(): void {
    for (const { tokenId, response } of this.lasting.values()) {
      if (!this.tokens.holds(tokenId)) response.destroy();
    }
  }
}

function createUnauthorizedError(cause: string): Refusal {
  return new Refusal("unauthorized", `${cause}. \`chi token\` on the server's machine prints one.`);
}
