// Keeping a sign-in's tokens current, for every process that uses them.

import { join } from "node:path";
import { OAuthError, refreshAuthorization } from "@modelcontextprotocol/client";
import type { Env } from "../../../base/env.ts";
import { messageOf } from "../../../base/errors.ts";
import { sha256Hex } from "../../../base/hash.ts";
import { withTimeLimit } from "../../../base/time-limit.ts";
import { headOf } from "../../../base/truncate.ts";
import { withLock } from "../../../store/file-lock.ts";
import {
  type Grant,
  getSignInUrl,
  type Registration,
  readSignIn,
  updateSignIn,
} from "../../../store/mcp-sign-ins.ts";
import { HttpClient } from "../http-client.ts";

/** Less than other processes wait for the lock. */
const EXCHANGE_SECONDS = 20;
/** A token is renewed when this share of its life is over. */
const RENEW_SHARE = 0.9;
/** With these, the authorization server says that no refresh will ever work. */
const FINAL_ERRORS = ["invalid_grant", "invalid_client", "unauthorized_client", "invalid_scope"];

export function createGrant(
  registration: Registration & Partial<Grant>,
  tokens: Grant["tokens"],
): Grant {
  const { client, discovery, resource, scope, signed_in_at = Date.now() } = registration;
  const lifetimeMs = (tokens.expires_in ?? 0) * 1000;
  const renew_at = lifetimeMs > 0 ? Date.now() + lifetimeMs * RENEW_SHARE : undefined;

  return { client, discovery, resource, scope, tokens, signed_in_at, renew_at };
}

/** Runs `work` while no other process renews, replaces or removes this server's grant. */
export function withGrantLock<T>(
  stateDir: string,
  url: string,
  work: () => Promise<T>,
): Promise<T> {
  const name = sha256Hex(getSignInUrl(url));
  return withLock(join(stateDir, "mcp-locks", name), work);
}

/**
 * Gives `work` a `fetch` for talking to an authorization server. Only the time limit ends it: an
 * answer that nobody waited for could hold the only refresh token that still works.
 */
export async function withExchange<T>(
  env: Env,
  work: (fetchFn: HttpClient["fetch"]) => Promise<T>,
): Promise<T> {
  const http = new HttpClient(env);
  try {
    return await withTimeLimit(EXCHANGE_SECONDS, undefined, ({ signal }) =>
      work((url, init) => http.fetch(url, { ...init, signal })),
    );
  } finally {
    await http.close();
  }
}

/**
 * Returns the grant that follows `stale`, or undefined if the user must sign in again. Many servers
 * take a refresh token only once, so one process uses it, and the others take what that stored.
 */
export function renewGrant(
  { stateDir, env }: { stateDir: string; env: Env },
  url: string,
  stale: Grant,
): Promise<Grant | undefined> {
  return withGrantLock(stateDir, url, async () => {
    const { grant } = readSignIn(stateDir, url);
    if (!grant || JSON.stringify(grant) !== JSON.stringify(stale)) return grant;

    const refreshToken = grant.tokens.refresh_token;
    if (!refreshToken) return undefined;

    const renewed = await refresh(env, grant, refreshToken);
    await updateSignIn(stateDir, url, { grant: renewed });
    return renewed;
  });
}

async function refresh(env: Env, grant: Grant, refreshToken: string): Promise<Grant | undefined> {
  const { authorizationServerUrl, authorizationServerMetadata: metadata } = grant.discovery;
  const request = { metadata, clientInformation: grant.client, resource: grant.resource };

  try {
    const tokens = await withExchange(env, (fetchFn) =>
      refreshAuthorization(authorizationServerUrl, { ...request, refreshToken, fetchFn }),
    );
    return createGrant(grant, tokens);
  } catch (error) {
    if (error instanceof OAuthError && FINAL_ERRORS.includes(error.code)) return undefined;
    throw new Error(`Its sign-in could not be renewed just now: ${headOf(messageOf(error), 300)}`);
  }
}
