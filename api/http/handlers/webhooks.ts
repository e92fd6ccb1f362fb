import * as routes from "../../contract/routes/webhooks.ts";
import { sendTest } from "../../service/notifications/send-test.ts";
import { handle } from "../handler.ts";

export const testWebhooks = handle(routes.testWebhooks, async (call) => {
  const items = await sendTest(call, call.body.index);
  return { items, next_page_token: null };
});
