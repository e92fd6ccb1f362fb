import { Refusal } from "../contract/refusal.ts";
import type { Tokens } from "../store/tokens.ts";
import type { Door } from "./app.ts";

/** Admits the holders of tokens, and ends their lasting requests when a token is revoked or `close` is called. */
export function tokenDoor(tokens: Tokens): Door & { close(): void } {
  const lasting = new Map<AbortController, { tokenId: string; hangUp(): void }>();
  let unwatch: (() => void) | undefined;
  let closed = false;
  const endRevoked = (): void => {
    for (const { tokenId, hangUp } of lasting.values()) if (!tokens.holds(tokenId)) hangUp();
  };
  return {
    identify(c) {
      const presented = c.req.header("authorization")?.match(/^Bearer +(\S+)\s*$/i)?.[1];
      const holder = presented ? tokens.identify(presented) : undefined;
      if (holder) return { token: holder.name, tokenId: holder.id, scope: holder.scope };
      const cause = presented ? "That token is not valid here" : "Send `Authorization: Bearer TOKEN`";
      throw new Refusal("unauthorized", `${cause}. \`chi token\` on the server's machine prints one.`);
    },
    ended(c, { tokenId }) {
      unwatch ??= tokens.watch(endRevoked);
      const request = new AbortController();
      const response = c.env?.outgoing;
      if (closed || !response || response.destroyed) return AbortSignal.abort();
      lasting.set(request, { tokenId, hangUp: () => response.destroy() });
      response.once("close", () => {
        lasting.delete(request);
        if (!response.writableFinished) request.abort();
      });
      return request.signal;
    },
    close() {
      closed = true;
      unwatch?.();
      for (const request of lasting.keys()) request.abort();
    },
  };
}
