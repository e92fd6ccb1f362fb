import { Chi, type Fetch } from "chi-sdk";
import { clearDrafts } from "./draft.ts";
import { getErrorMessage, isRefusal } from "./failure.ts";
import { Observable } from "./observable.ts";
import { Outbox } from "./outbox.ts";
import { clearStored } from "./outbox-storage.ts";
import { PAGE_URL } from "./page-url.ts";

const TOKEN_KEY = `chi.token ${PAGE_URL}`;
const RETRY_MS = 2000;

export interface Client {
  chi: Chi;
  scope: string;
  outbox: Outbox;
}

const SCOPES = ["read", "send", "approve", "admin"];

/** Whether the client's token has a scope, or a wider one. */
export function hasScope({ scope }: Client, needed: "send" | "approve" | "admin"): boolean {
  return SCOPES.indexOf(scope) >= SCOPES.indexOf(needed);
}

function createClient(token: string): Chi {
  return new Chi({ baseUrl: PAGE_URL, token });
}

function isSignInLink(): boolean {
  return location.hash.startsWith("#code=");
}

/** Trades a code or an admin's token for this browser's own. A weaker token is used as it is. */
async function tradeForToken(secret: string): Promise<string> {
  try {
    const { token } = await createClient(secret).call("post", "/v1/sign-in");
    return token;
  } catch (error) {
    if (isRefusal(error, "forbidden")) return secret;
    throw error;
  }
}

async function getScope(token: string): Promise<string | undefined> {
  try {
    return (await createClient(token).call("get", "/v1/info")).scope;
  } catch (error) {
    if (isRefusal(error, "unauthorized")) return undefined;
    throw error;
  }
}

interface AccountState {
  checking: boolean;
  client?: Client;
  problem?: string;
  /** A sign-in that would take rights from this browser, until the person takes or leaves it. */
  offer?: { token: string; scope: string };
}

/** Who this browser is signed in as. Its tabs share one token. */
export class Account extends Observable<AccountState> {
  /** The token that is being signed out. A stream may see its end before the request returns. */
  private leaving: string | undefined;

  constructor() {
    super({ checking: true });
  }

  /** Signs in from the link or the stored token, and follows what other tabs do. */
  start(): void {
    addEventListener("storage", ({ key }) => {
      if (key === TOKEN_KEY) this.open();
    });
    addEventListener("hashchange", () => {
      if (isSignInLink()) this.open();
    });
    this.open();
  }

  /** Takes a token, a code or a whole link. The browser never keeps an admin's token. */
  async signIn(pasted: string): Promise<void> {
    const secret = pasted.replace(/^.*#code=|^\s*Bearer\s|[\s"'\p{Cf}]/gu, "");
    if (!/^[!-~]+$/.test(secret)) throw new Error("That is neither a token nor a sign-in link.");

    const token = await tradeForToken(secret);
    const earlier = localStorage.getItem(TOKEN_KEY);
    const [scope, earlierScope] = earlier ? await Promise.all([token, earlier].map(getScope)) : [];

    const isNarrower =
      scope && earlierScope && SCOPES.indexOf(scope) < SCOPES.indexOf(earlierScope);
    if (!isNarrower) return this.switchTo(token);

    await this.resume();
    this.set({ offer: { token, scope } });
  }

  /** Takes the narrower sign-in that is on offer, or ends it. */
  async settleOffer(isTaken: boolean): Promise<void> {
    const { offer } = this.state;
    if (!offer) return;

    await (isTaken ? this.switchTo(offer.token) : this.revoke(offer.token));
    this.set({ offer: undefined });
  }

  async signOut(): Promise<void> {
    const token = localStorage.getItem(TOKEN_KEY);
    if (!token) return this.resume();
    this.leaving = token;
    try {
      await this.revoke(token);
      this.forget(token);
    } finally {
      this.leaving = undefined;
    }
  }

  private async switchTo(token: string): Promise<void> {
    const earlier = localStorage.getItem(TOKEN_KEY);
    localStorage.setItem(TOKEN_KEY, token);
    await this.resume();

    if (earlier && earlier !== token) await this.revoke(earlier);
  }

  /** Does nothing if the browser has signed in with another token since. */
  private forget(token: string): void {
    if (localStorage.getItem(TOKEN_KEY) !== token) return;

    const wasSignedOut = token === this.leaving;
    localStorage.removeItem(TOKEN_KEY);
    if (wasSignedOut) {
      clearDrafts();
      clearStored();
    }
    this.set({
      client: undefined,
      problem: wasSignedOut ? undefined : "This browser's token has been revoked.",
    });
  }

  private async open(): Promise<void> {
    try {
      if (!isSignInLink()) return await this.resume();

      const link = location.href;
      history.replaceState(null, "", PAGE_URL);
      await this.signIn(link).catch((error) => {
        // A spent link is no matter to a browser that is signed in already.
        if (localStorage.getItem(TOKEN_KEY)) return this.resume();
        throw error;
      });
    } catch (error) {
      this.set({ checking: false, client: undefined, problem: getErrorMessage(error) });

      // The stored token is as good as it was, and the outbox may hold something.
      const isOutage = isRefusal(error, "unreachable") && localStorage.getItem(TOKEN_KEY);
      if (isOutage) setTimeout(() => this.open(), RETRY_MS);
    }
  }

  private async resume(): Promise<void> {
    const token = localStorage.getItem(TOKEN_KEY);
    if (!token) return this.set({ checking: false, client: undefined });

    const fetchAndNoticeRevocation: Fetch = async (url, init) => {
      const response = await fetch(url, init);
      if (response.status === 401) this.forget(token);
      return response;
    };
    const chi = new Chi({ baseUrl: PAGE_URL, token, fetch: fetchAndNoticeRevocation });
    const { scope } = await chi.call("get", "/v1/info");
    const outbox = new Outbox(chi, token.slice(-6));
    this.set({ checking: false, client: { chi, scope, outbox }, problem: undefined });
  }

  private async revoke(token: string): Promise<void> {
    try {
      await createClient(token).call("delete", "/v1/sign-in");
    } catch (error) {
      if (!isRefusal(error, "unauthorized")) throw error;
    }
  }
}
