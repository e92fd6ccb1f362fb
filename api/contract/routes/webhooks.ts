import * as z from "zod";
import { operation, pageOf } from "../operation.ts";
import { WebhookTestResult } from "../webhooks.ts";

export const testWebhooks = operation({
  id: "testWebhooks",
  method: "post",
  path: "/v1/webhooks/test",
  tag: "events",
  summary: "Send a test message to the config's webhooks",
  description: "Each receiver gets one attempt, whatever its `events` are.",
  scope: "admin",
  body: z
    .strictObject({
      index: z.number().int().min(0).optional().describe("Only this receiver. The first is 0."),
    })
    .meta({ id: "TestWebhooksRequest", example: { index: 0 } }),
  status: 200,
  response: pageOf("WebhookTestResultList", WebhookTestResult),
  problems: ["not_found", "bad_config"],
});
