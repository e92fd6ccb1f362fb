// What `chi mcp login` stores. The file's name starts with "token", so the guardrails of every
// release keep models from it.
import { join } from "node:path";
import type {
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import * as z from "zod";
import { isObject, parseJson } from "../base/json.ts";
import type { Secret } from "../base/secret-mask.ts";
import { readIfPresent, updateFile } from "./durable.ts";

/** Who chi is to an authorization server, and where that is. The SDK has checked each part. */
const Registration = z.object({
  client: z.custom<StoredOAuthClientInformation>(isObject),
  discovery: z.custom<OAuthDiscoveryState>(isObject),
  /** What tokens are asked for, as the server names itself. */
  resource: z.string().optional(),
  /** The scopes that were asked for. */
  scope: z.string().optional(),
});
export type Registration = z.infer<typeof Registration>;

const Grant = Registration.extend({
  tokens: z.custom<StoredOAuthTokens>(isObject),
  /** It tells one sign-in from the next, and stays when the tokens are renewed. */
  signed_in_at: z.number(),
  /** When to renew the access token, in milliseconds since 1970. */
  renew_at: z.number().optional(),
});
export type Grant = z.infer<typeof Grant>;

/** A sign-in that waits for the browser to come back. */
const PendingLogin = Registration.extend({
  server: z.string(),
  state: z.string(),
  verifier: z.string(),
  redirect_uri: z.string(),
  expires_at: z.number(),
});
export type PendingLogin = z.infer<typeof PendingLogin>;

/** What a server asked for when it last refused a request. */
const Challenge = z.object({ scope: z.string().optional(), metadata_url: z.string().optional() });
export type Challenge = z.infer<typeof Challenge>;

const SignIn = z.object({ grant: Grant, pending: PendingLogin, challenge: Challenge }).partial();
export type SignIn = z.infer<typeof SignIn>;

/** By each server's URL. A damaged entry counts as none, and signing in again replaces it. */
const SignIns = z.record(z.string(), SignIn.catch({}));

export function getSignInsPath(stateDir: string): string {
  return join(stateDir, "tokens-mcp.json");
}

/** Returns the URL that a sign-in is for. A query only tunes a server, and may hold a secret. */
export function getSignInUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

export function readSignIns(stateDir: string): Record<string, SignIn> {
  return parseSignIns(readIfPresent(getSignInsPath(stateDir)));
}

export function readSignIn(stateDir: string, url: string): SignIn {
  return readSignIns(stateDir)[getSignInUrl(url)] ?? {};
}

/** Changes the given parts of a server's sign-in. A part that is given as undefined is removed. */
export function updateSignIn(stateDir: string, url: string, change: SignIn): Promise<void> {
  return updateFile(getSignInsPath(stateDir), () => {
    const all = readSignIns(stateDir);
    const key = getSignInUrl(url);

    all[key] = { ...all[key], ...change };
    if (!Object.values(all[key]).some(Boolean)) delete all[key];
    return JSON.stringify(all);
  });
}

/** Lists the secrets in the file's text. */
export function findSignInSecrets(text: string | undefined): Secret[] {
  const values = Object.values(parseSignIns(text)).flatMap(({ grant, pending }) => [
    grant?.tokens.access_token,
    grant?.tokens.refresh_token,
    grant?.tokens.id_token,
    grant?.client.client_secret,
    pending?.client.client_secret,
    pending?.verifier,
  ]);
  return values.flatMap((value) => (value ? { name: "MCP sign-in", value } : []));
}

function parseSignIns(text = ""): Record<string, SignIn> {
  return SignIns.safeParse(parseJson(text)).data ?? {};
}
