import { computeScopeUnion, extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import type { Env } from "../../../base/env.ts";
import { formatShellCommand } from "../../../base/shell-command.ts";
import {
  type Challenge,
  type Grant,
  readSignIn,
  updateSignIn,
} from "../../../store/mcp-sign-ins.ts";
import type { HttpClient } from "../http-client.ts";
import { renewGrant } from "./grant.ts";

export interface SignInPlace {
  stateDir: string;
  env: Env;
  url: string;
  /** What `chi mcp login` knows the server as. */
  loginName: string;
}

/**
 * Sends a server's requests with the user's token, and renews that. The token is read for each
 * request, so a sign-in or a sign-out reaches running sessions at once.
 */
export class SignedInClient {
  constructor(
    private readonly http: HttpClient,
    private readonly place: SignInPlace,
  ) {}

  /** Throws an error that names the command to run, if the server wants a sign-in. */
  readonly fetch = async (url: string | URL, init?: RequestInit): Promise<Response> => {
    const { grant } = readSignIn(this.place.stateDir, this.place.url);
    const isDue = grant?.renew_at !== undefined && grant.renew_at <= Date.now();
    const current = isDue ? await this.renew(grant) : grant;
    let response = await this.send(url, init, current ?? grant);

    // A request that is refused for its token has not been carried out, and can be sent again.
    const renewed = response.status === 401 && current && !isDue && (await this.renew(current));
    if (renewed) {
      await response.body?.cancel();
      response = await this.send(url, init, renewed);
    }

    await this.checkAuthorized(response);
    return response;
  };

  close(): Promise<void> {
    return this.http.close();
  }

  private renew(stale: Grant): Promise<Grant | undefined> {
    return renewGrant(this.place, this.place.url, stale);
  }

  private send(url: string | URL, init: RequestInit = {}, grant?: Grant): Promise<Response> {
    const headers = new Headers(init.headers);
    if (grant) headers.set("authorization", `Bearer ${grant.tokens.access_token}`);
    return this.http.fetch(url, { ...init, headers });
  }

  private async checkAuthorized(response: Response): Promise<void> {
    const lacksScope = extractWWWAuthenticateParams(response).error === "insufficient_scope";
    if (response.status !== 401 && !(response.status === 403 && lacksScope)) return;
    await response.body?.cancel();

    // The next sign-in asks for all that the server has wanted since the last.
    const { stateDir, url, loginName } = this.place;
    const challenge = addChallenge(readSignIn(stateDir, url).challenge, response);
    await updateSignIn(stateDir, url, { challenge });

    const command = `\`${formatShellCommand(["chi", "mcp", "login", loginName])}\``;
    if (lacksScope) throw new Error(`It needs more access. The user can run ${command}.`);
    throw new Error(
      `It needs a sign-in (HTTP 401). The user can run ${command}, or give it a key in headers.`,
    );
  }
}

/** Adds what an answer's `WWW-Authenticate` header asks for to what was asked before. */
export function addChallenge(earlier: Challenge | undefined, response: Response): Challenge {
  const { scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);

  return {
    scope: computeScopeUnion(earlier?.scope, scope),
    metadata_url: resourceMetadataUrl?.href ?? earlier?.metadata_url,
  };
}
