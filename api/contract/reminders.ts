import * as z from "zod";
import { AT, Count, Time } from "./common.ts";

/** A message that the model has asked to be sent at an interval. */
export const Reminder = z
  .object({ name: z.string(), description: z.string(), interval_minutes: Count, due_at: Time })
  .meta({
    id: "Reminder",
    example: { name: "ci", description: "Check the build", interval_minutes: 10, due_at: AT },
  });
export type Reminder = z.infer<typeof Reminder>;

/** Each reminder event's own fields. */
export const REMINDER_EVENTS = {
  "reminder.set": { reminder: Reminder },
  "reminder.canceled": { name: z.string() },
};
