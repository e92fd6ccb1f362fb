import type { EventDraft } from "../../contract/events.ts";
import type { Message } from "../../contract/messages.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Reminder } from "../../contract/reminders.ts";
import type { Command, Feature, LiveSession } from "../../engine/feature.ts";
import { newId } from "../../session/ids.ts";
import { requireReminder } from "../../session/reminders.ts";
import { startTurn } from "../../session/turn-events.ts";
import type { Tool } from "../../tools/tool.ts";
import { isIdle } from "../shared/reports.ts";
import { Timer, WAKE_GRACE_MS } from "../shared/timer.ts";
import { cancelReminder, listReminders, reminderTools, rescheduled } from "./tools.ts";

/** Timers stand still while the machine sleeps, so the clock is looked at again this often. */
const LOOK_MS = 30_000;

/** One turn for all that are due, in the batch that moves them on. */
function fire(due: Reminder[]): EventDraft[] {
  const turn_id = newId("t");
  return due.flatMap((reminder, index): EventDraft[] => {
    const { name: source, description: text } = reminder;
    const message: Message = { id: newId("m"), role: "user", kind: "reminder", source, text };
    const moved: EventDraft = { type: "reminder.set", reminder: rescheduled(reminder) };
    return index === 0
      ? [moved, ...startTurn({ turn_id, message })]
      : [moved, { type: "message.added", turn_id, message }];
  });
}

function remindersCommand(session: LiveSession): Command {
  const toCancel = (args: string): string | undefined => /^cancel\s+(.+)$/s.exec(args)?.[1];
  return {
    name: "reminders",
    check(args) {
      const name = toCancel(args);
      if (name) requireReminder(session.state, name);
      else if (args)
        throw new Refusal(
          "invalid_request",
          "Use /reminders to list them, or /reminders cancel NAME.",
        );
    },
    run({ args }) {
      const name = toCancel(args);
      return name ? cancelReminder(session, name) : listReminders(session.state);
    },
  };
}

export function reminderFeature(session: LiveSession): Feature {
  const { state } = session;
  let tools: Tool[] | undefined;
  let stopping = false;
  // A busy session is left alone: the end of its turn plans the next look.
  const chore = new Timer(session, () => {
    if (stopping || state.setup.archived || !isIdle(state) || state.reminders.size === 0) return;
    const reminders = [...state.reminders.values()];
    const left = (reminder: Reminder): number => Date.parse(reminder.due_at) - Date.now();
    const due = reminders.filter((reminder) => left(reminder) <= 0);
    if (due.length > 0) session.commit(fire(due));
    else chore.plan(Math.min(LOOK_MS, ...reminders.map(left)));
  });
  return {
    tools: () => (tools ??= reminderTools(session)),
    commands: () => [remindersCommand(session)],
    opened() {
      session.listen((event) => {
        const unarchived = event.type === "session.updated" && event.setup.archived === false;
        if ((event.type === "turn.ended" || unarchived) && state.reminders.size > 0) chore.plan();
      });
      if (state.reminders.size > 0) chore.plan(WAKE_GRACE_MS);
    },
    stopping() {
      stopping = true;
    },
    close: () => chore.cancel(),
  };
}
