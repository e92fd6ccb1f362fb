import { createHmac } from "node:crypto";
import type { WebhookPayload } from "../../contract/webhooks.ts";
import type { Receiver } from "./receiver.ts";

const ANSWER_MS = 15_000;

/** The headers of Standard Webhooks. */
function signed(id: string, body: string, secret: Buffer | undefined): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature =
    secret && createHmac("sha256", secret).update(`${id}.${timestamp}.${body}`).digest("base64");
  return {
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    ...(signature && { "webhook-signature": `v1,${signature}` }),
  };
}

/** One attempt. It rejects unless the receiver answers 2xx in time; a redirect is not followed. */
export async function post(
  { url, secret }: Receiver,
  payload: WebhookPayload,
  signal: AbortSignal,
): Promise<void> {
  const body = JSON.stringify(payload);
  const id = `msg_${payload.data.session_id}_${payload.data.seq}`;
  const headers = {
    "content-type": "application/json",
    "user-agent": "chi",
    ...signed(id, body, secret),
  };
  const { request } =
    url.protocol === "https:" ? await import("node:https") : await import("node:http");
  await new Promise<void>((resolve, reject) => {
    const sent = request(url, { method: "POST", headers, signal }, (answer) => {
      const status = answer.resume().statusCode ?? 0;
      if (status >= 200 && status < 300) resolve();
      else reject(new Error(`it answered ${status}`));
    });
    const late = setTimeout(
      () => sent.destroy(new Error(`no answer in ${ANSWER_MS / 1000} seconds`)),
      ANSWER_MS,
    );
    sent.on("error", reject).on("close", () => clearTimeout(late));
    sent.end(body);
  });
}
