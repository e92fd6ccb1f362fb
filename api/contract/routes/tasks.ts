import * as z from "zod";
import { operation, orderQuery, pageOf, pageQuery } from "../operation.ts";
import { Task } from "../tasks.ts";

const tag = "background";

export const listTasks = operation({
  id: "listTasks",
  method: "get",
  path: "/v1/sessions/{id}/tasks",
  tag,
  summary: "List a session's background tasks, oldest first",
  scope: "read",
  query: z.strictObject({ ...pageQuery, ...orderQuery }),
  status: 200,
  response: pageOf("TaskPage", Task),
});

export const getTask = operation({
  id: "getTask",
  method: "get",
  path: "/v1/sessions/{id}/tasks/{task_id}",
  tag,
  summary: "Get a background task",
  scope: "read",
  status: 200,
  response: Task,
});

export const getTaskOutput = operation({
  id: "getTaskOutput",
  method: "get",
  path: "/v1/sessions/{id}/tasks/{task_id}/output",
  tag,
  summary: "Read what a background task has printed so far",
  description:
    "To follow a running task, add the bytes that you have received to `offset` and ask again.",
  scope: "read",
  query: z.strictObject({ offset: z.number().int().min(0).default(0).describe("Bytes to skip.") }),
  status: 200,
  content: { type: "text/plain", example: "compiled 12 files\n" },
});

export const stopTask = operation({
  id: "stopTask",
  method: "post",
  path: "/v1/sessions/{id}/tasks/{task_id}/stop",
  tag,
  summary: "Stop a background task",
  description:
    "Ends it and its children, and leaves the model a note. A task that has ended is returned as it is.",
  scope: "send",
  status: 200,
  response: Task,
});
