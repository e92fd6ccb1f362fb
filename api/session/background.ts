import type { SessionEvent } from "../contract/events.ts";
import type { SessionState } from "./state.ts";

export function foldBackground(state: SessionState, event: SessionEvent): void {
  if (event.type === "task.started" || event.type === "task.ended") state.tasks.set(event.task.id, event.task);
  else if (event.type === "reminder.set") state.reminders.set(event.reminder.name, event.reminder);
  else if (event.type === "reminder.canceled") state.reminders.delete(event.name);
  else if (event.type === "delegate.started") state.delegations.set(event.delegation.turn_id, event.delegation);
  else if (event.type === "delegate.reported") state.delegations.delete(event.delegation.turn_id);
}

export function hasRunningTasks(state: SessionState): boolean {
  return [...state.tasks.values()].some((task) => task.status === "running");
}

/** Something may happen between turns that a worker has to be there for. */
export function hasBackgroundWork(state: SessionState): boolean {
  return state.reminders.size > 0 || state.delegations.size > 0 || hasRunningTasks(state);
}
