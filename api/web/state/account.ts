import { Chi, type Fetch } from "chi-sdk";
import { isRefusal, messageOf } from "./failure.ts";
import { Observable } from "./observable.ts";

/** The page's own address, which keeps a proxy's path prefix. */
export const PAGE_URL = new URL(".", location.href).href;
const TOKEN_KEY = `chi.token ${PAGE_URL}`;

export interface Client {
  chi: Chi;
  scope: string;
}

const SCOPES = ["read", "send", "approve", "admin"];

export function may({ scope }: Client, needed: "send" | "admin"): boolean {
  return SCOPES.indexOf(scope) >= SCOPES.indexOf(needed);
}

const clientWith = (token: string): Chi => new Chi({ baseUrl: PAGE_URL, token });

/** Who this browser is signed in as. Its tabs share one token. */
export class Account extends Observable<{ checking: boolean; client?: Client; problem?: string }> {
  /** The token that the person is giving up. A stream may learn of its end before the request that ends it. */
  private leaving: string | undefined;

  constructor() {
    super({ checking: true });
  }

  start(): void {
    addEventListener("storage", ({ key }) => key === TOKEN_KEY && this.open());
    addEventListener("hashchange", () => location.hash.startsWith("#code=") && this.open());
    this.open();
  }

  /** Takes a token, a code or a whole link. An admin's token is traded too, so that the browser never keeps it. */
  async signIn(pasted: string): Promise<void> {
    const secret = pasted.replace(/^.*#code=|^\s*Bearer\s|[\s"'\p{Cf}]/gu, "");
    if (!/^[!-~]+$/.test(secret)) throw new Error("That is neither a token nor a sign-in link.");
    const token = await clientWith(secret)
      .call("post", "/v1/sign-in")
      .then(
        (made) => made.token,
        (error) => (isRefusal(error, "forbidden") ? secret : Promise.reject(error)),
      );
    const earlier = localStorage.getItem(TOKEN_KEY);
    localStorage.setItem(TOKEN_KEY, token);
    await this.resume();
    if (earlier && earlier !== token) await this.revoke(earlier);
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

  /** Does nothing if the browser has signed in with another token since. */
  private forget(token: string): void {
    if (localStorage.getItem(TOKEN_KEY) !== token) return;
    const asked = token === this.leaving;
    localStorage.removeItem(TOKEN_KEY);
    if (asked) sessionStorage.clear();
    this.set({
      client: undefined,
      problem: asked ? undefined : "This browser's token has been revoked.",
    });
  }

  private async open(): Promise<void> {
    try {
      const link = location.hash.startsWith("#code=") && location.href;
      if (!link) return await this.resume();
      history.replaceState(null, "", PAGE_URL);
      await this.signIn(link).catch((error) => {
        // A spent link is no matter to a browser that is signed in already.
        if (localStorage.getItem(TOKEN_KEY)) return this.resume();
        throw error;
      });
    } catch (error) {
      this.set({ checking: false, client: undefined, problem: messageOf(error) });
    }
  }

  private async resume(): Promise<void> {
    const token = localStorage.getItem(TOKEN_KEY);
    if (!token) return this.set({ checking: false, client: undefined });
    const watched: Fetch = async (url, init) => {
      const response = await fetch(url, init);
      if (response.status === 401) this.forget(token);
      return response;
    };
    const chi = new Chi({ baseUrl: PAGE_URL, token, fetch: watched });
    const { scope } = await chi.call("get", "/v1/info");
    this.set({ checking: false, client: { chi, scope }, problem: undefined });
  }

  private async revoke(token: string): Promise<void> {
    try {
      await clientWith(token).call("delete", "/v1/sign-in");
    } catch (error) {
      if (!isRefusal(error, "unauthorized")) throw error;
    }
  }
}
