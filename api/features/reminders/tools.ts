import * as z from "zod";
import type { Reminder } from "../../contract/reminders.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { requireReminder } from "../../session/reminders.ts";
import type { SessionState } from "../../session/state.ts";
import type { Tool } from "../../tools/tool.ts";
import { boundTool } from "../shared/bound-tool.ts";

const MOST_REMINDERS = 50;

/** Due one interval from now, however many have been missed. */
export function rescheduled(reminder: Omit<Reminder, "due_at">): Reminder {
  return {
    ...reminder,
    due_at: new Date(Date.now() + reminder.interval_minutes * 60_000).toISOString(),
  };
}

function reminderLine({ name, description, interval_minutes, due_at }: Reminder): string {
  return `${name}: every ${interval_minutes} min, next at ${due_at}: ${description}`;
}

export function listReminders({ reminders }: SessionState): string {
  return [...reminders.values()].map(reminderLine).join("\n") || "There are no reminders.";
}

export function cancelReminder(session: LiveSession, name: string): string {
  requireReminder(session.state, name);
  session.commit([{ type: "reminder.canceled", name }]);
  return `The reminder "${name}" is cancelled.`;
}

const register = boundTool({
  name: "register_reminder",
  description:
    "Be woken with description at each interval, until cancelled. Replaces one of the same name.",
  parameters: z.object({
    // It has to fit in a URL's path and in a slash command.
    name: z
      .string()
      .trim()
      .max(100)
      .regex(/^(?!\.\.?$)\P{Cc}+$/u, "must be words on one line"),
    description: z.string().min(1).max(4000),
    interval_minutes: z.number().int().min(1).max(1440),
  }),
  resumable: true,
  run(session: LiveSession, args) {
    const { reminders } = session.state;
    if (reminders.size >= MOST_REMINDERS && !reminders.has(args.name)) {
      throw new Error(`This session has ${MOST_REMINDERS} reminders. Cancel one first.`);
    }
    const reminder = rescheduled(args);
    session.commit([{ type: "reminder.set", reminder }]);
    return `Set. ${reminderLine(reminder)}`;
  },
});

const cancel = boundTool({
  name: "cancel_reminder",
  description: "Cancel a reminder.",
  parameters: z.object({ name: z.string().trim() }),
  run: (session: LiveSession, { name }) => cancelReminder(session, name),
});

const list = boundTool({
  name: "list_reminders",
  description: "List reminders.",
  parameters: z.object({}),
  parallel: true,
  resumable: true,
  run: (session: LiveSession) => listReminders(session.state),
});

export function reminderTools(session: LiveSession): Tool[] {
  return [register, cancel, list].map((bind) => bind(session));
}
