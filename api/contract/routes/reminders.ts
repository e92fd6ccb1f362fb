import * as z from "zod";
import { operation, pageOf, pageQuery } from "../operation.ts";
import { Reminder } from "../reminders.ts";

const tag = "background";

export const listReminders = operation({
  id: "listReminders",
  method: "get",
  path: "/v1/sessions/{id}/reminders",
  tag,
  summary: "List a session's reminders",
  scope: "read",
  query: z.strictObject(pageQuery),
  status: 200,
  response: pageOf("ReminderPage", Reminder),
});

export const cancelReminder = operation({
  id: "cancelReminder",
  method: "delete",
  path: "/v1/sessions/{id}/reminders/{name}",
  tag,
  summary: "Cancel a reminder",
  scope: "send",
  status: 204,
});
