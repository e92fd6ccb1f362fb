// A reminder starts a turn with a message that the model wrote, at an interval that it chose.
import * as z from "zod";
import type { EventDraft } from "../../contract/events.ts";
import type { Message } from "../../contract/messages.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Reminder } from "../../contract/reminders.ts";
import type { Command, Feature, LiveSession } from "../../engine/feature.ts";
import { newId } from "../../session/ids.ts";
import { hasActiveReminders, requireReminder } from "../../session/reminders.ts";
import type { SessionState } from "../../session/state.ts";
import { startTurn } from "../../session/turn-events.ts";
import type { Tool } from "../../tools/tool.ts";
import { boundTool } from "../shared/bound-tool.ts";
import { isIdle } from "../shared/reports.ts";
import { Timer, WAKE_GRACE_MS } from "../shared/timer.ts";

const MAX_REMINDERS = 50;

/** Timers stand still while the machine sleeps, so the clock is read at least this often. */
const CLOCK_CHECK_MS = 30_000;

export function reminderFeature(session: LiveSession): Feature {
  const { state } = session;
  let tools: Tool[] | undefined;
  let isStopping = false;

  const timer = new Timer(session, () => {
    // A busy session is left alone. The end of its turn schedules the next check.
    if (isStopping || !isIdle(state) || !hasActiveReminders(state)) return;

    const reminders = [...state.reminders.values()];
    const due = reminders.filter((reminder) => getMsUntilDue(reminder) <= 0);

    if (due.length > 0) session.commit(createReminderTurn(due));
    else timer.schedule(Math.min(CLOCK_CHECK_MS, ...reminders.map(getMsUntilDue)));
  });

  return {
    tools: () => (tools ??= [registerTool(session), cancelTool(session), listTool(session)]),
    commands: () => [createRemindersCommand(session)],

    perform(action) {
      return action.type === "cancel_reminder" ? cancelReminder(session, action.name) : undefined;
    },

    opened() {
      session.listen((event) => {
        if (state.reminders.size === 0) return;

        const isUnarchived = event.type === "session.updated" && event.setup.archived === false;
        if (event.type === "turn.ended" || isUnarchived) timer.schedule();
      });

      if (state.reminders.size > 0) timer.schedule(WAKE_GRACE_MS);
    },

    stopping() {
      isStopping = true;
    },

    close: () => timer.cancel(),
  };
}

const registerTool = boundTool({
  name: "register_reminder",
  description:
    "Be woken with description at each interval, until cancelled. Replaces one of the same name.",
  parameters: z.object({
    // The name has to fit in a URL's path and in a slash command.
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
    if (reminders.size >= MAX_REMINDERS && !reminders.has(args.name)) {
      throw new Error(`This session has ${MAX_REMINDERS} reminders. Cancel one first.`);
    }

    const reminder = scheduleNext(args);
    session.commit([{ type: "reminder.set", reminder }]);
    return `Set. ${formatReminder(reminder)}`;
  },
});

const cancelTool = boundTool({
  name: "cancel_reminder",
  description: "Cancel a reminder.",
  parameters: z.object({ name: z.string().trim() }),
  run: (session: LiveSession, { name }) => cancelReminder(session, name),
});

const listTool = boundTool({
  name: "list_reminders",
  description: "List reminders.",
  parameters: z.object({}),
  parallel: true,
  resumable: true,
  run: (session: LiveSession) => listReminders(session.state),
});

/** `/reminders` lists the reminders, and `/reminders cancel NAME` cancels one. */
function createRemindersCommand(session: LiveSession): Command {
  return {
    name: "reminders",

    check(args) {
      if (args) requireReminder(session.state, parseCancel(args));
    },

    run({ args }) {
      if (!args) return listReminders(session.state);
      return cancelReminder(session, parseCancel(args));
    },
  };
}

/** Returns the name in `cancel NAME`. */
function parseCancel(args: string): string {
  const name = /^cancel\s+(.+)$/s.exec(args)?.[1];
  if (name) return name;

  throw new Refusal("invalid_request", "Use /reminders to list them, or /reminders cancel NAME.");
}

function cancelReminder(session: LiveSession, name: string): string {
  requireReminder(session.state, name);
  session.commit([{ type: "reminder.canceled", name }]);
  return `The reminder "${name}" is cancelled.`;
}

function listReminders({ reminders }: SessionState): string {
  return [...reminders.values()].map(formatReminder).join("\n") || "There are no reminders.";
}

function formatReminder({ name, description, interval_minutes, due_at }: Reminder): string {
  return `${name}: every ${interval_minutes} min, next at ${due_at}: ${description}`;
}

function getMsUntilDue(reminder: Reminder): number {
  return Date.parse(reminder.due_at) - Date.now();
}

/** Makes a reminder due one interval from now, however many intervals it has missed. */
function scheduleNext(reminder: Omit<Reminder, "due_at">): Reminder {
  const dueAt = new Date(Date.now() + reminder.interval_minutes * 60_000);
  return { ...reminder, due_at: dueAt.toISOString() };
}

/** Returns one batch that starts a single turn for all these reminders, and moves each one on. */
function createReminderTurn(due: Reminder[]): EventDraft[] {
  const turn_id = newId("t");
  const events: EventDraft[] = [];

  for (const [index, reminder] of due.entries()) {
    const { name: source, description: text } = reminder;
    const message: Message = { id: newId("m"), role: "user", kind: "reminder", source, text };

    events.push({ type: "reminder.set", reminder: scheduleNext(reminder) });
    if (index === 0) events.push(...startTurn({ turn_id, message }));
    else events.push({ type: "message.added", turn_id, message });
  }
  return events;
}
