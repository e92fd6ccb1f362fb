import type { SessionEvent } from "../contract/events.ts";
import type { Message } from "../contract/messages.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Reminder } from "../contract/reminders.ts";
import type { Task } from "../contract/tasks.ts";
import type { SessionState } from "./state.ts";

export function foldBackground(state: SessionState, event: SessionEvent): void {
  const { tasks, reminders, delegations } = state;
  if (event.type === "task.started" || event.type === "task.ended")
    tasks.set(event.task.id, event.task);
  else if (event.type === "task.reported") {
    const task = tasks.get(event.task_id);
    if (task) tasks.set(task.id, { ...task, reported: true });
  } else if (event.type === "reminder.set") reminders.set(event.reminder.name, event.reminder);
  else if (event.type === "reminder.canceled") reminders.delete(event.name);
  else if (event.type === "delegate.started")
    delegations.set(event.delegation.turn_id, event.delegation);
  else if (event.type === "delegate.reported") {
    const { delegation } = event;
    if (delegation.collected_by) delegations.set(delegation.turn_id, delegation);
    else delegations.delete(delegation.turn_id);
  } else if (event.type === "tool.finished") settleCollection(state, event.message);
  else if (event.type === "session.stopped") reminders.clear();
  else if (event.type === "session.updated" && event.setup.continued_by) {
    // The next link of the chain has them now.
    reminders.clear();
    delegations.clear();
  }
}

/** A reply that a tool call collects has arrived only with that call's result. If the call is lost, it is owed again. */
function settleCollection(
  { delegations }: SessionState,
  { tool_call_id, tool_status }: Message,
): void {
  for (const { collected_by, ...delegation } of delegations.values()) {
    if (collected_by === undefined || collected_by !== tool_call_id) continue;
    if (tool_status === "ok") delegations.delete(delegation.turn_id);
    else delegations.set(delegation.turn_id, delegation);
  }
}

export function knownTask({ tasks }: SessionState, id: string): Task {
  const task = tasks.get(id);
  if (!task)
    throw new Refusal(
      "not_found",
      `This session has no task ${id.slice(0, 64)}. List them for their ids.`,
    );
  return task;
}

export function knownReminder({ reminders }: SessionState, name: string): Reminder {
  const reminder = reminders.get(name);
  if (reminder) return reminder;
  throw new Refusal(
    "not_found",
    `This session has no reminder "${name.slice(0, 100)}". List them for their names.`,
  );
}

export function hasRunningTasks(state: SessionState): boolean {
  return [...state.tasks.values()].some((task) => task.status === "running");
}

/** Something may happen between turns that a worker has to be there for. */
export function hasBackgroundWork(state: SessionState): boolean {
  if (hasRunningTasks(state)) return true;
  // Nothing can be delivered until the answer, or the next message, which wakes the session.
  if (state.question || state.stopped) return false;
  const unreported = [...state.tasks.values()].some((task) => !task.reported);
  return (
    unreported || (state.reminders.size > 0 && !state.setup.archived) || state.delegations.size > 0
  );
}
