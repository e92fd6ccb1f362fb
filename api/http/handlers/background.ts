import { createReadStream, existsSync } from "node:fs";
import { Refusal } from "../../contract/refusal.ts";
import * as reminderRoutes from "../../contract/routes/reminders.ts";
import * as routes from "../../contract/routes/tasks.ts";
import type { Task } from "../../contract/tasks.ts";
import type { Api } from "../../service/api.ts";
import { paginateArray } from "../../service/paging.ts";
import { requireReminder } from "../../session/reminders.ts";
import { requireTask } from "../../session/tasks.ts";
import { taskOutputPath } from "../../store/task-output.ts";
import { createStreamResponse } from "../download.ts";
import { type Call, handle } from "../handler.ts";

const COMMAND_SECONDS = 30;

function taskNow({ workers }: Api, { id, task_id }: Record<"id" | "task_id", string>): Task {
  return requireTask(workers.store.view(id).state, task_id);
}

/** Has the session's worker run a slash command. The log then says who asked for it. */
async function runCommand(
  { api: { workers }, by }: Pick<Call, "api" | "by">,
  id: string,
  prompt: string,
): Promise<void> {
  const { turn_id } = await workers.order(id, { type: "send", prompt, commands: true, by });
  const { status, detail } = await workers.wait(
    id,
    { cursor: 0, turn_id },
    { seconds: COMMAND_SECONDS, wake: true },
  );
  if (status !== "command")
    throw new Refusal("unavailable", `${detail ?? "It is taking long."} Try again.`);
}

export const listTasks = handle(routes.listTasks, ({ api, params, query }) =>
  paginateArray([...api.store.view(params.id).state.tasks.values()], query),
);

export const getTask = handle(routes.getTask, ({ api, params }) => taskNow(api, params));

export const getTaskOutput = handle(routes.getTaskOutput, ({ api, params, query }) => {
  const path = taskOutputPath(api.store.sessionDir(params.id), taskNow(api, params));
  if (!existsSync(path))
    throw new Refusal("not_found", "That task's output is no longer on this machine.");
  return createStreamResponse(createReadStream(path, { start: query.offset }), {
    "content-type": "text/plain; charset=utf-8",
    "content-security-policy": "sandbox",
  });
});

export const stopTask = handle(routes.stopTask, async (call) => {
  const { api, params } = call;
  const { id, status } = taskNow(api, params);
  if (status === "running") await runCommand(call, params.id, `/tasks stop ${id}`);
  return taskNow(api, params);
});

export const listReminders = handle(reminderRoutes.listReminders, ({ api, params, query }) =>
  paginateArray([...api.store.view(params.id).state.reminders.values()], query),
);

export const cancelReminder = handle(reminderRoutes.cancelReminder, async (call) => {
  const { id, name } = call.params;
  requireReminder(call.api.store.view(id).state, name);
  await runCommand(call, id, `/reminders cancel ${name}`);
  return undefined;
});
