// Signing in to an MCP server. The caller carries the link to a browser, and brings back the
// address that the browser is sent to, so the browser may be on any machine.
import { RegistrationRejectedError } from "@modelcontextprotocol/client";
import { errnoOf, messageOf } from "../base/errors.ts";
import { headOf } from "../base/truncate.ts";
import type { McpLogin, McpSignIn } from "../contract/mcp.ts";
import { Refusal } from "../contract/refusal.ts";
import { ConfigEntry, suggestName } from "../features/extensions/config-entry.ts";
import type { HttpClient } from "../features/mcp/http-client.ts";
import { addConfigServers, ServerList } from "../features/mcp/read-servers.ts";
import { type HttpAddress, parseServer, type ServerConfig } from "../features/mcp/server-config.ts";
import {
  beginAuthorization,
  finishAuthorization,
  LOGIN_SECONDS,
} from "../features/mcp/sign-in/authorize.ts";
import { withExchange, withGrantLock } from "../features/mcp/sign-in/grant.ts";
import { getSignInUrl, readSignIn, readSignIns, updateSignIn } from "../store/mcp-sign-ins.ts";
import type { Api } from "./api.ts";

/** Nothing needs to listen there: a browser that fails to load it still shows the address. */
const DEFAULT_PORT = 33_418;

/** Returns the link at which the user signs in. It replaces any earlier link for that server. */
export async function startLogin(api: Api, server: string, port = DEFAULT_PORT): Promise<McpLogin> {
  const { state } = api.config.paths;
  const { address, signIn } = findServer(api, server);
  if (!signIn) {
    const detail = `${server} has an Authorization header, which is used in place of a sign-in.`;
    throw new Refusal("invalid_request", `${detail} Remove it from config.yml first.`);
  }

  // A client that was registered by hand has the address that other MCP clients use.
  const { oauth } = signIn;
  const host = oauth.callbackPort ? `localhost:${oauth.callbackPort}` : `127.0.0.1:${port}`;
  const redirectUri = `http://${host}/callback`;

  const plan = { server, address, oauth, redirectUri, earlier: readSignIn(state, address.url) };
  const { link, pending } = await exchange(api, server, (fetch) => beginAuthorization(plan, fetch));
  await updateSignIn(state, address.url, { pending });

  return { authorization_url: link.href, redirect_uri: redirectUri, expires_in: LOGIN_SECONDS };
}

/** Stores the tokens for the sign-in that the browser has come back from. */
export async function finishLogin(api: Api, redirectUrl: string): Promise<McpSignIn> {
  const { state } = api.config.paths;
  const answer = URL.canParse(redirectUrl) ? new URL(redirectUrl).searchParams : undefined;
  const [url, signIn] =
    Object.entries(readSignIns(state)).find(([, { pending }]) => {
      return pending && pending.state === answer?.get("state") && pending.expires_at > Date.now();
    }) ?? [];

  const pending = signIn?.pending;
  const code = answer?.get("code");
  const error = answer?.get("error");
  if (!url || !pending || !(code || error)) {
    throw new Refusal(
      "not_found",
      "No sign-in is waiting for that address. Give the whole address that the browser ends at, " +
        "after the latest link.",
    );
  }

  // A code works once, whatever comes of it.
  await updateSignIn(state, url, { pending: undefined });
  if (!code) throw createFailure(pending.server, answer?.get("error_description") || `${error}`);

  const given = { code, iss: answer?.get("iss") ?? undefined };
  const grant = await exchange(api, pending.server, (fetch) =>
    finishAuthorization(pending, given, fetch),
  );
  await withGrantLock(state, url, () => updateSignIn(state, url, { grant, challenge: undefined }));
  return { server: pending.server, url };
}

/** Forgets all that is stored for a server. */
export async function logout(api: Api, server: string): Promise<McpSignIn> {
  const { state } = api.config.paths;
  const url = getSignInUrl(findServer(api, server).address.url);

  const { grant } = readSignIn(state, url);
  const nothing = { grant: undefined, pending: undefined, challenge: undefined };
  await withGrantLock(state, url, () => updateSignIn(state, url, nothing));

  if (!grant) throw new Refusal("not_found", `chi is not signed in to ${server}.`);
  return { server, url };
}

/** Takes a name from the config, or the URL of any server. */
function findServer({ config, env }: Api, server: string): ServerConfig & { address: HttpAddress } {
  const { home } = config.paths;
  const place = { dir: home, home, env };
  const list = new ServerList();

  if (/^https?:/i.test(server)) {
    const entry = new ConfigEntry(undefined, ["server"], { url: server });
    list.add(server, () => parseServer(server, entry, { ...place, expands: false, login: "url" }));
  } else {
    // A file that has become unreadable must not pass for one without the server.
    config.get();
    addConfigServers(list, config, {}, place);
  }

  const found = list.configs.get(server);
  if (!found) {
    const names = suggestName(server, [...list.configs.keys()]);
    const detail = `There is no usable MCP server ${JSON.stringify(server)}.`;
    throw new Refusal("not_found", [detail, ...list.problems, names].join(" "));
  }

  const { address } = found;
  if (address.kind === "http") return { ...found, address };
  throw new Refusal("invalid_request", `${server} is a program, and only a url has a sign-in.`);
}

async function exchange<T>(
  { env }: Api,
  server: string,
  work: (fetch: HttpClient["fetch"]) => Promise<T>,
): Promise<T> {
  try {
    return await withExchange(env, work);
  } catch (error) {
    throw createFailure(server, explainFailure(error));
  }
}

function explainFailure(error: unknown): string {
  const message = messageOf(error);
  if (error instanceof RegistrationRejectedError || /dynamic client registration/i.test(message)) {
    const advice = "If its maker gives out client ids, set oauth.client_id in its entry.";
    return `chi could not register with it. ${advice} (${message})`;
  }

  const cause = error instanceof TypeError ? error.cause : undefined;
  return cause ? `It cannot be reached: ${errnoOf(cause) ?? messageOf(cause)}.` : message;
}

function createFailure(server: string, cause: string): Refusal {
  return new Refusal("mcp_login_failed", `The sign-in to ${server} failed: ${headOf(cause, 500)}`);
}
