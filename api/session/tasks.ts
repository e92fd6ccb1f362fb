// A session's background tasks, as its log tells them.

import type { SessionEvent } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Task } from "../contract/tasks.ts";
import type { SessionState } from "./state.ts";

/** Applies an event to the session's tasks, in place. */
export function foldTasks({ tasks }: SessionState, event: SessionEvent): void {
  switch (event.type) {
    case "task.started":
    case "task.ended":
      tasks.set(event.task.id, event.task);
      break;

    case "task.reported": {
      const task = tasks.get(event.task_id);
      if (task) tasks.set(task.id, { ...task, reported: true });
      break;
    }
  }
}

/** Returns a task, or throws `not_found`. */
export function requireTask({ tasks }: SessionState, id: string): Task {
  const task = tasks.get(id);
  if (task) return task;

  const detail = `This session has no task ${id.slice(0, 64)}. List them for their ids.`;
  throw new Refusal("not_found", detail);
}

export function hasRunningTasks({ tasks }: SessionState): boolean {
  return [...tasks.values()].some((task) => task.status === "running");
}

/** Whether the model has yet to be told how some task ended. */
export function hasUnreportedTasks({ tasks }: SessionState): boolean {
  return [...tasks.values()].some((task) => !task.reported);
}
