// A session's background tasks and reminders.
import { createReadStream, existsSync, type ReadStream } from "node:fs";
import type { Page } from "../contract/operation.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Reminder } from "../contract/reminders.ts";
import type { Task } from "../contract/tasks.ts";
import type { Action } from "../session/orders.ts";
import { requireReminder } from "../session/reminders.ts";
import { requireTask } from "../session/tasks.ts";
import { taskOutputPath } from "../store/task-output.ts";
import type { Api, CallContext } from "./api.ts";
import { type PageRequest, paginateArray } from "./paging.ts";

const ACTION_SECONDS = 30;

export function listTasks({ store }: Api, id: string, page: PageRequest): Page<Task> {
  return paginateArray([...store.view(id).state.tasks.values()], page);
}

/** Returns a task as it is now, or refuses an id that the session does not have. */
export function getTask({ store }: Api, id: string, taskId: string): Task {
  return requireTask(store.view(id).state, taskId);
}

/** Opens what a task has printed, from the byte at `offset` on. */
export function openTaskOutput(api: Api, id: string, taskId: string, offset?: number): ReadStream {
  const path = taskOutputPath(api.store.sessionDir(id), getTask(api, id, taskId));
  if (!existsSync(path)) {
    throw new Refusal("not_found", "That task's output is no longer on this machine.");
  }
  return createReadStream(path, { start: offset });
}

/** Stops a task, and returns it. One that has ended is returned as it is. */
export async function stopTask(
  { api, by }: CallContext,
  id: string,
  taskId: string,
): Promise<Task> {
  const task = getTask(api, id, taskId);
  if (task.status !== "running") return task;

  await performAction(api, id, { type: "stop_task", task_id: task.id, by });
  return getTask(api, id, taskId);
}

export function listReminders({ store }: Api, id: string, page: PageRequest): Page<Reminder> {
  return paginateArray([...store.view(id).state.reminders.values()], page);
}

/** Cancels a reminder, or refuses a name that the session does not have. */
export async function cancelReminder(
  { api, by }: CallContext,
  id: string,
  name: string,
): Promise<void> {
  requireReminder(api.store.view(id).state, name);
  await performAction(api, id, { type: "cancel_reminder", name, by });
}

/** Has the session's worker carry out an action, and waits until that is done. */
async function performAction({ workers }: Api, id: string, action: Action): Promise<void> {
  const { turn_id } = await workers.order(id, action);

  const options = { seconds: ACTION_SECONDS, wake: true };
  const { status, detail } = await workers.wait(id, { cursor: 0, turn_id }, options);
  if (status === "command") return;

  throw new Refusal("unavailable", `${detail ?? "It is taking long."} Try again.`);
}
