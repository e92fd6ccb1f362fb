// Posts one notification to one receiver.
import { unescape as percentDecode } from "node:querystring";
import { errnoOf, messageOf } from "../../base/errors.ts";
import { withTimeLimit } from "../../base/time-limit.ts";
import { FORMATS } from "./formats.ts";
import type { Notification } from "./notification.ts";
import type { Receiver } from "./receiver.ts";

const RESPONSE_TIMEOUT_MS = 15_000;

/** Makes one attempt, which rejects unless a 2xx comes in time. A redirect is not followed. */
export async function postWebhook(
  receiver: Receiver,
  notification: Notification,
  signal: AbortSignal,
): Promise<void> {
  const { url, proxy, secret } = receiver;
  const { body, headers: formatHeaders } = FORMATS[receiver.format](notification);
  const ownHeaders = await createHeaders(notification.id, body, secret);
  const headers = { ...formatHeaders, ...ownHeaders, ...receiver.headers };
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
  const allHeaders = url.username ? { authorization: `Basic ${login}`, ...headers } : headers;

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
    "user-agent": "chi",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
  };
  if (secret === undefined) return headers;

  const { Webhook } = await import("standardwebhooks");
  return { ...headers, "webhook-signature": new Webhook(secret).sign(id, now, body) };
}
