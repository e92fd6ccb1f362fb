import { randomUUID } from "node:crypto";
import { errnoOf, messageOf } from "../../base/errors.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { WebhookTestResult } from "../../contract/webhooks.ts";
import type { CallContext } from "../api.ts";
import { describeTest } from "./notification.ts";
import { postWebhook } from "./post.ts";
import { parseReceivers, type Receiver } from "./receiver.ts";

/** Sends a test message to every receiver, or to the one at `index`. Each gets one attempt. */
export async function sendTest(call: CallContext, index?: number): Promise<WebhookTestResult[]> {
  const { config, env } = call.api;
  const settings = config.get();

  const all = parseReceivers(settings, env);
  const chosen = all.filter((receiver) => index === undefined || receiver.index === index);
  if (chosen.length === 0) {
    const missing = all.length === 0 ? "`webhooks`" : `webhooks[${index}]; the first is 0`;
    throw new Refusal("not_found", `${config.file} has no ${missing}.`);
  }

  const notification = describeTest(randomUUID(), settings.server.public_url);
  const signal = call.getAbortSignal();
  const tryReceiver = (receiver: Receiver): Promise<string | undefined> =>
    postWebhook(receiver, notification, signal).then(
      () => undefined,
      (error) => messageOf(error) || errnoOf(error) || "it could not be reached",
    );

  return Promise.all(
    chosen.map(async (receiver) => {
      const detail = receiver.problem ?? (await tryReceiver(receiver));
      return { index: receiver.index, host: receiver.url.host, delivered: !detail, detail };
    }),
  );
}
