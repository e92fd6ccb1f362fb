// Who is calling a server.
import type { ServerResponse } from "node:http";
import type { Operation } from "../contract/operation.ts";
import { Refusal } from "../contract/refusal.ts";
import { signIn } from "../contract/routes/sign-in.ts";
import { createSpentCodeError } from "../service/sign-in.ts";
import { isSignInCode, type SignInCodes } from "../store/sign-in-codes.ts";
import type { Tokens } from "../store/tokens.ts";
import type { Identity } from "./handler.ts";
import { StallMonitor } from "./stall-monitor.ts";

/** Whoever presents a sign-in code. No token can have this name. */
export const SIGN_IN_CODE_IDENTITY: Identity = {
  token: "sign-in code",
  tokenId: "",
  scope: signIn.scope,
};

/** Returns the token in an `Authorization` header. */
export function parseBearer(authorization: string | undefined): string | undefined {
  return authorization?.match(/^Bearer +(\S+)\s*$/i)?.[1];
}

/**
 * Admits the holders of tokens, and ends a lasting request when its token is revoked, its client
 * stalls or `close` is called.
 */
export class Authenticator {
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

  /** Returns who sent an `Authorization` header, or refuses it. */
  identify(authorization: string | undefined, operation: Operation): Identity {
    const presented = parseBearer(authorization);
    if (!presented) throw createUnauthorizedError("Send `Authorization: Bearer TOKEN`");

    const holder = this.tokens.identify(presented);
    if (holder) {
      const { name, id, scope, limits } = holder;
      const credential = { id, file: this.tokens.findOwnFile(holder) };
      return { token: name, tokenId: id, scope, confined: limits?.token_id, credential };
    }

    const isSigningIn = isSignInCode(presented) && operation.id === signIn.id;
    if (!isSigningIn) throw createUnauthorizedError("That token is not valid here");
    if (!this.codes.isValid(presented)) throw createSpentCodeError();
    return SIGN_IN_CODE_IDENTITY;
  }

  /** For a request that lasts: returns a signal that aborts when it should end. */
  watchResponse(response: ServerResponse, tokenId: string): AbortSignal {
    this.unwatchTokens ??= this.tokens.watch(() => this.disconnectRevoked());

    if (this.closed || response.destroyed) return AbortSignal.abort();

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
