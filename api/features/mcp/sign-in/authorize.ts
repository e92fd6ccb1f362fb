// The two halves of OAuth's authorization code flow. The user's browser goes between them.
import { randomBytes } from "node:crypto";
import {
  auth,
  computeScopeUnion,
  exchangeAuthorization,
  IssuerMismatchError,
  type OAuthClientProvider,
} from "@modelcontextprotocol/client";
import type { Challenge, Grant, PendingLogin, SignIn } from "../../../store/mcp-sign-ins.ts";
import type { HttpClient } from "../http-client.ts";
import type { HttpAddress, OAuthSettings } from "../server-config.ts";
import { createGrant } from "./grant.ts";
import { addChallenge } from "./signed-in-client.ts";

/** How long a link works. */
export const LOGIN_SECONDS = 15 * 60;

export interface LoginPlan {
  server: string;
  address: HttpAddress;
  oauth: OAuthSettings;
  redirectUri: string;
  /** What is stored for the server so far. */
  earlier: SignIn;
}

/** Finds the server's authorization server, registers there if need be, and makes the link. */
export async function beginAuthorization(
  plan: LoginPlan,
  fetchFn: HttpClient["fetch"],
): Promise<{ link: URL; pending: PendingLogin }> {
  const { server, address, oauth, redirectUri, earlier } = plan;
  const challenge = await findChallenge(address, earlier.challenge, fetchFn);
  const asked = computeScopeUnion(oauth.scope, challenge.scope);

  const state = randomBytes(32).toString("base64url");
  const findings: Findings = { client: getConfiguredClient(oauth) };
  const provider = createProvider(plan, state, findings);
  const options = {
    serverUrl: address.url,
    resourceMetadataUrl: challenge.metadata_url ? new URL(challenge.metadata_url) : undefined,
    // Asking for more must not cost what an earlier sign-in was given.
    scope: asked && computeScopeUnion(earlier.grant?.scope, asked),
    fetchFn,
  };

  await auth(provider, options).catch(async (error: unknown) => {
    if (!isOwnIssuer(error, address.url)) throw error;

    await auth(provider, { ...options, skipIssuerMetadataValidation: true });
    if (findings.discovery?.authorizationServerMetadata?.issuer !== error.received) throw error;
  });

  const { link, client, discovery, verifier } = findings;
  if (!link || !client || !discovery || !verifier) {
    throw new Error("It gave no link to sign in at.");
  }
  if (!/^https?:$/.test(link.protocol)) throw new Error("Its sign-in page is not on the web.");

  const pending = {
    server,
    state,
    verifier,
    client,
    discovery,
    redirect_uri: redirectUri,
    resource: link.searchParams.get("resource") ?? undefined,
    scope: link.searchParams.get("scope") ?? undefined,
    expires_at: Date.now() + LOGIN_SECONDS * 1000,
  };
  return { link, pending };
}

/** Trades the code that the browser came back with for tokens. `iss` says who sent it back. */
export async function finishAuthorization(
  pending: PendingLogin,
  { code, iss }: { code: string; iss?: string },
  fetchFn: HttpClient["fetch"],
): Promise<Grant> {
  const tokens = await exchangeAuthorization(pending.discovery.authorizationServerUrl, {
    metadata: pending.discovery.authorizationServerMetadata,
    clientInformation: pending.client,
    authorizationCode: code,
    iss,
    codeVerifier: pending.verifier,
    redirectUri: pending.redirect_uri,
    resource: pending.resource,
    fetchFn,
  });
  return createGrant(pending, tokens);
}

/** Asks without a token, since a server's refusal says where to sign in and for which scopes. */
async function findChallenge(
  { url, headers, sse }: HttpAddress,
  earlier: Challenge | undefined,
  fetchFn: HttpClient["fetch"],
): Promise<Challenge> {
  const all = new Headers(headers);
  all.set("accept", "application/json, text/event-stream");
  all.set("content-type", "application/json");

  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const request = sse ? {} : { method: "POST", body };
  const response = await fetchFn(url, { ...request, headers: all, redirect: "manual" });
  await response.body?.cancel();

  return addChallenge(earlier, response);
}

/**
 * A server of revision 2025-03-26 publishes the metadata at its root, even for an issuer under a
 * path. That passes off no other host as the issuer, which is what the SDK's check is for.
 */
function isOwnIssuer(error: unknown, serverUrl: string): error is IssuerMismatchError {
  if (!(error instanceof IssuerMismatchError)) return false;

  const root = new URL("/", serverUrl).href;
  return error.expected === root && error.received?.startsWith(root) === true;
}

function getConfiguredClient({ clientId, clientSecret }: OAuthSettings): Findings["client"] {
  return clientId === undefined ? undefined : { client_id: clientId, client_secret: clientSecret };
}

/** What the SDK finds out on its way to the link. */
interface Findings extends Partial<Pick<PendingLogin, "client" | "discovery" | "verifier">> {
  link?: URL;
}

/** It has no tokens, so the SDK always ends by making a link. */
function createProvider(plan: LoginPlan, state: string, findings: Findings): OAuthClientProvider {
  const keep = (found: Findings): void => void Object.assign(findings, found);

  return {
    redirectUrl: plan.redirectUri,
    clientMetadataUrl: plan.oauth.clientMetadataUrl,
    clientMetadata: {
      client_name: "chi",
      redirect_uris: [plan.redirectUri],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    state: () => state,
    clientInformation: () => findings.client,
    codeVerifier: () => findings.verifier ?? "",
    tokens: () => undefined,
    saveTokens: () => undefined,
    saveClientInformation: (client) => keep({ client }),
    saveDiscoveryState: (discovery) => keep({ discovery }),
    saveCodeVerifier: (verifier) => keep({ verifier }),
    redirectToAuthorization: (link) => keep({ link }),
  };
}
