// A session's reminders, as its log tells them.

import type { SessionEvent } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Reminder } from "../contract/reminders.ts";
import type { SessionState } from "./state.ts";

/** Applies an event to the session's reminders, in place. */
export function foldReminders({ reminders }: SessionState, event: SessionEvent): void {
  switch (event.type) {
    case "reminder.set":
      reminders.set(event.reminder.name, event.reminder);
      break;

    case "reminder.canceled":
      reminders.delete(event.name);
      break;

    case "session.stopped":
      reminders.clear();
      break;

    case "session.updated":
      // The session that continues this one takes them over.
      if (event.setup.continued_by) reminders.clear();
      break;
  }
}

/** Returns a reminder, or throws `not_found`. */
export function requireReminder({ reminders }: SessionState, name: string): Reminder {
  const reminder = reminders.get(name);
  if (reminder) return reminder;

  const detail = `This session has no reminder "${name.slice(0, 100)}". List them for their names.`;
  throw new Refusal("not_found", detail);
}

/** Whether a reminder can fall due. An archived session's reminders do not. */
export function hasActiveReminders({ reminders, setup }: SessionState): boolean {
  return reminders.size > 0 && !setup.archived;
}
