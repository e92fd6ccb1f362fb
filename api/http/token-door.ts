import { Refusal } from "../contract/refusal.ts";
import { signIn } from "../contract/routes/sign-in.ts";
import { CODE_MINUTES, isSignInCode, type SignInCodes } from "../store/sign-in-codes.ts";
import type { Tokens } from "../store/tokens.ts";
import type { Door } from "./app.ts";
import { StallWatch } from "./stall-watch.ts";

/** Who presents a sign-in code. No token can have this name. */
export const CODE_HOLDER = { token: "sign-in code", tokenId: "", scope: signIn.scope };

export function bearerOf(authorization: string | undefined): string | undefined {
  return authorization?.match(/^Bearer +(\S+)\s*$/i)?.[1];
}

export function spentCode(): Refusal {
  const cause = `That sign-in link has been used, or is over ${CODE_MINUTES} minutes old`;
  return new Refusal(
    "unauthorized",
    `${cause}. \`chi token link\` on the server's machine prints another.`,
  );
}

/** Admits the holders of tokens, and ends their lasting requests when a token is revoked or `close` is called. */
export function tokenDoor(tokens: Tokens, codes: SignInCodes): Door & { close(): void } {
  const lasting = new Map<AbortController, { tokenId: string; hangUp(): void }>();
  let unwatch: (() => void) | undefined;
  let closed = false;
  const stalls = new StallWatch();
  const endRevoked = (): void => {
    for (const { tokenId, hangUp } of lasting.values()) if (!tokens.holds(tokenId)) hangUp();
  };
  return {
    identify(c) {
      const presented = bearerOf(c.req.header("authorization"));
      const holder = presented ? tokens.identify(presented) : undefined;
      if (holder) return { token: holder.name, tokenId: holder.id, scope: holder.scope };
      if (presented && isSignInCode(presented) && c.get("operation") === signIn.id) {
        if (codes.holds(presented)) return CODE_HOLDER;
        throw spentCode();
      }
      const cause = presented
        ? "That token is not valid here"
        : "Send `Authorization: Bearer TOKEN`";
      throw new Refusal(
        "unauthorized",
        `${cause}. \`chi token\` on the server's machine prints one.`,
      );
    },
    ended(c, { tokenId }) {
      unwatch ??= tokens.watch(endRevoked);
      const request = new AbortController();
      const response = c.env?.outgoing;
      if (closed || !response || response.destroyed) return AbortSignal.abort();
      lasting.set(request, { tokenId, hangUp: () => response.destroy() });
      stalls.add(response);
      response.once("close", () => {
        lasting.delete(request);
        if (!response.writableFinished) request.abort();
      });
      return request.signal;
    },
    close() {
      closed = true;
      stalls.close();
      unwatch?.();
      for (const request of lasting.keys()) request.abort();
    },
  };
}
