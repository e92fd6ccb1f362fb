// A receiver is one entry of the config's `webhooks`: a URL that events are posted to.
import { createHash } from "node:crypto";
import { unescape as percentDecode } from "node:querystring";
import type { Env } from "../../base/env.ts";
import { errnoOf, messageOf } from "../../base/errors.ts";
import { findProxyUnlessLocal } from "../../base/find-proxy.ts";
import { withTimeLimit } from "../../base/time-limit.ts";
import type { Config } from "../../config/schema.ts";
import { WEBHOOK_EVENTS, type WebhookPayload } from "../../contract/webhooks.ts";

const EVENT_TYPES = Object.keys(WEBHOOK_EVENTS);
/** Base64 of at least 12 bytes, with or without the prefix that Standard Webhooks gives it. */
const SECRET = /^(?:whsec_)?(?:[A-Za-z0-9+/]{4}){4,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;
const RESPONSE_TIMEOUT_MS = 15_000;

type WebhookEntry = Config["webhooks"][number];

export interface Receiver {
  /** Names its files. It stays the same when the secret or the events change. */
  key: string;
  /** Names it in logs, since the rest of a URL may be a password. */
  label: string;
  url: URL;
  proxy?: string;
  events: readonly string[];
  secret?: string;
  /** A mistake in the entry. While there is one, nothing is sent and nothing is lost. */
  problem?: string;
}

/** Reads the config's receivers. One with a mistake is returned too, with its `problem`. */
export function parseReceivers({ webhooks }: Config, env: Env): Receiver[] {
  return webhooks.map((entry, index) => {
    const url = new URL(entry.url);
    const secret = (entry.secret_env === undefined ? entry.secret : env[entry.secret_env])?.trim();
    const earlierUses = webhooks.slice(0, index).filter((other) => other.url === entry.url).length;

    return {
      key: createHash("sha256").update(`${earlierUses} ${entry.url}`).digest("hex").slice(0, 16),
      label: `webhooks[${index}] (${url.host})`,
      url,
      proxy: findProxyUnlessLocal(url.href, env),
      events: entry.events ?? EVENT_TYPES,
      secret,
      problem: findProblem(entry, url, secret),
    };
  });
}

/** Makes one attempt, which rejects unless a 2xx comes in time. A redirect is not followed. */
export async function postWebhook(
  { url, proxy, secret }: Receiver,
  payload: WebhookPayload,
  signal: AbortSignal,
): Promise<void> {
  const body = JSON.stringify(payload);
  const id = `msg_${payload.data.session_id}_${payload.data.seq}`;
  const headers = await createHeaders(id, body, secret);
  if (proxy) return postThroughProxy(proxy, url, { headers, body }, signal);

  const client = url.protocol === "https:" ? await import("node:https") : await import("node:http");

  await new Promise<void>((resolve, reject) => {
    const request = client.request(url, { method: "POST", headers, signal }, (response) => {
      response.resume();
      const status = response.statusCode ?? 0;
      if (status >= 200 && status < 300) resolve();
      else reject(new Error(`it answered ${status}`));
    });

    const timeout = setTimeout(() => {
      request.destroy(new Error(`no answer in ${RESPONSE_TIMEOUT_MS / 1000} seconds`));
    }, RESPONSE_TIMEOUT_MS);
    request.on("error", reject);
    request.on("close", () => clearTimeout(timeout));
    request.end(body);
  });
}

async function postThroughProxy(
  proxy: string,
  url: URL,
  { headers, body }: { headers: Record<string, string>; body: string },
  outer: AbortSignal,
): Promise<void> {
  // fetch refuses a URL that has a password in it.
  const address = url.origin + url.pathname + url.search;
  const login = Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString("base64");
  const allHeaders = url.username ? { ...headers, authorization: `Basic ${login}` } : headers;

  const client = (await import("../../base/proxy-agent.ts")).createProxyClient(proxy);
  const request = { method: "POST", headers: allHeaders, body, redirect: "manual" } as const;
  try {
    const { ok, status } = await withTimeLimit(RESPONSE_TIMEOUT_MS / 1000, outer, ({ signal }) =>
      client.fetch(address, { ...request, signal }),
    );
    if (!ok) throw new Error(`it answered ${status}`);
  } catch (error) {
    const cause = error instanceof TypeError ? error.cause : undefined;
    if (!cause) throw error;
    throw new Error(`the proxy failed: ${errnoOf(cause) ?? messageOf(cause)}`);
  } finally {
    await client.close();
  }
}

async function createHeaders(
  id: string,
  body: string,
  secret: string | undefined,
): Promise<Record<string, string>> {
  const now = new Date();
  const headers = {
    "content-type": "application/json",
    "user-agent": "chi",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
  };
  if (secret === undefined) return headers;

  const { Webhook } = await import("standardwebhooks");
  return { ...headers, "webhook-signature": new Webhook(secret).sign(id, now, body) };
}

function findProblem(
  entry: WebhookEntry,
  url: URL,
  secret: string | undefined,
): string | undefined {
  if (!/^https?:$/.test(url.protocol)) return "its url must start with http:// or https://";

  const unknownType = entry.events?.find((type) => !EVENT_TYPES.includes(type));
  if (unknownType !== undefined) {
    return `its events can be ${EVENT_TYPES.join(" and ")}, not ${unknownType}`;
  }

  if (entry.secret_env !== undefined) {
    if (entry.secret !== undefined) return "it has both secret and secret_env";
    if (!secret) return `${entry.secret_env} is not set in the server's environment`;
  }
  if (secret !== undefined && !SECRET.test(secret)) {
    return 'its secret must be base64, as from `echo "whsec_$(openssl rand -base64 32)"`';
  }
  return undefined;
}
