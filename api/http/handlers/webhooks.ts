import * as routes from "../../contract/routes/webhooks.ts";
import { handle } from "../handler.ts";

export const testWebhooks = handle(routes.testWebhooks, async (call) => {
  const { sendTest } = await import("../../service/notifications/send-test.ts");
  return { items: await sendTest(call, call.body.index), next_page_token: null };
});
