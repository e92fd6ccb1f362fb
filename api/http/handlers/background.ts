import * as reminderRoutes from "../../contract/routes/reminders.ts";
import * as taskRoutes from "../../contract/routes/tasks.ts";
import * as service from "../../service/background.ts";
import { createStreamResponse } from "../download.ts";
import { handle } from "../handler.ts";

export const listTasks = handle(taskRoutes.listTasks, ({ api, params, query }) =>
  service.listTasks(api, params.id, query),
);

export const getTask = handle(taskRoutes.getTask, ({ api, params }) =>
  service.getTask(api, params.id, params.task_id),
);

export const getTaskOutput = handle(taskRoutes.getTaskOutput, ({ api, params, query }) =>
  createStreamResponse(service.openTaskOutput(api, params.id, params.task_id, query.offset), {
    "content-type": "text/plain; charset=utf-8",
    "content-security-policy": "sandbox",
  }),
);

export const stopTask = handle(taskRoutes.stopTask, (call) =>
  service.stopTask(call, call.params.id, call.params.task_id),
);

export const listReminders = handle(reminderRoutes.listReminders, ({ api, params, query }) =>
  service.listReminders(api, params.id, query),
);

export const cancelReminder = handle(reminderRoutes.cancelReminder, async (call) => {
  await service.cancelReminder(call, call.params.id, call.params.name);
  return undefined;
});
