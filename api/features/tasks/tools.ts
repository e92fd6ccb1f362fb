import * as z from "zod";
import { CpuLimit } from "../../base/cpu-limit.ts";
import { messageOf } from "../../base/errors.ts";
import { requireTask } from "../../session/tasks.ts";
import { executeTool } from "../../tools/execute.ts";
import type { Tool } from "../../tools/tool.ts";
import { resolveRealFolder } from "../../workspace/folder.ts";
import { boundTool } from "../shared/bound-tool.ts";
import { LONGEST_WAIT_SECONDS, STEERED, WAIT_SECONDS, waitForWork } from "../shared/wait.ts";
import { TAIL_LINES, type Tasks, taskLine } from "./tasks.ts";

const LISTED = 50;
const MATCH_EVERY_MS = 100;
const MATCH_MS = 250;

const creating = z.object({
  command: z.string().min(1),
  cwd: z.string().optional(),
  env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
});

/** The variables become part of the command, so that the guardrails judge, and a person approves, all that runs. */
function commandLine({ command, env = {} }: z.infer<typeof creating>): string {
  const exports = Object.entries(env).map(([name, value]) => {
    if (!/^[A-Za-z_]\w*$/.test(name))
      throw new Error(`env: "${name.slice(0, 50)}" is not a variable's name.`);
    return `export ${name}='${String(value).replaceAll("'", "'\\''")}'\n`;
  });
  return exports.join("") + command;
}

const create = boundTool({
  name: "task_create",
  description: "Run a bash command in the background. You are told when it ends.",
  parameters: creating,
  effects: (args, context) => ({
    command: commandLine(args),
    cwd: context.workspace.resolvePath(args.cwd),
  }),
  async run(tasks: Tasks, args, context) {
    tasks.checkRoom();
    const [command, cwd] = [
      commandLine(args),
      resolveRealFolder(context.workspace.resolvePath(args.cwd)),
    ];
    const running = context.workspace.startCommand(command, cwd);
    try {
      return tasks.describe(tasks.adopt(running, command, cwd), 0);
    } catch (error) {
      await running.stop();
      throw error;
    }
  },
});

const byId = z.object({ id: z.string() });

const get = boundTool({
  name: "task_get",
  description: "Show a task's status and last output.",
  parameters: byId,
  parallel: true,
  resumable: true,
  run: (tasks: Tasks, { id }) =>
    tasks.describe(tasks.seen(requireTask(tasks.session.state, id)), TAIL_LINES),
});

const list = boundTool({
  name: "task_list",
  description: "List background tasks.",
  parameters: z.object({}),
  parallel: true,
  resumable: true,
  run: (tasks: Tasks) => listTasks(tasks),
});

/** All that run, and the latest of the others. */
export function listTasks({ all }: Tasks): string {
  const shown = all.filter(
    (task, index) => task.status === "running" || index >= all.length - LISTED,
  );
  return shown.map(taskLine).join("\n") || "There are no tasks.";
}

const stop = boundTool({
  name: "task_stop",
  description: "End a task.",
  parameters: byId,
  resumable: true,
  run: async (tasks: Tasks, { id }) => tasks.describe(tasks.seen(await tasks.stop(id)), TAIL_LINES),
});

/** A pattern from the model must not be able to stall the worker's other sessions. */
function matcher(pattern: string): (text: string) => boolean {
  let regex: RegExp;
  try {
    regex = new RegExp(pattern, "m");
  } catch (error) {
    throw new Error(`done_pattern: ${messageOf(error)}`);
  }
  const limit = new CpuLimit();
  return (text) => {
    let found = false;
    const finished = limit.run(MATCH_MS, () => {
      found = regex.test(text);
    });
    if (!finished) throw new Error("done_pattern takes too long to match. Give a simpler one.");
    return found;
  };
}

/** Calls back at most every so often, however much the task prints. */
function watchOutput(tasks: Tasks, id: string, onChange: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  const unwatch = tasks.watch(id, () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      onChange();
    }, MATCH_EVERY_MS);
  });
  return () => {
    clearTimeout(timer);
    unwatch();
  };
}

const wait = boundTool({
  name: "task_wait",
  description:
    "Wait until a task ends or prints done_pattern (a regex), for timeout seconds (600).",
  parameters: z.object({
    task_id: z.string(),
    timeout: z.number().min(0).max(LONGEST_WAIT_SECONDS).optional(),
    tail_lines: z.number().int().min(0).max(100).optional(),
    done_pattern: z.string().optional(),
  }),
  resumable: true,
  async run(
    tasks: Tasks,
    { task_id, timeout = WAIT_SECONDS, tail_lines = TAIL_LINES, done_pattern },
    { signal },
  ) {
    const { session } = tasks;
    const matches = done_pattern ? matcher(done_pattern) : undefined;
    const cause = await waitForWork(session, {
      seconds: timeout,
      signal,
      watch: (onChange) => (matches ? watchOutput(tasks, task_id, onChange) : () => {}),
      find() {
        const task = requireTask(session.state, task_id);
        if (task.status !== "running") return { why: "" };
        return matches?.(tasks.outputEnd(task))
          ? { why: "The output matches done_pattern." }
          : undefined;
      },
    });
    const { why } =
      typeof cause === "object"
        ? cause
        : { why: cause === "steered" ? STEERED : "The wait timed out." };
    return `${why && `${why}\n`}${tasks.describe(tasks.seen(requireTask(session.state, task_id)), tail_lines)}`;
  },
});

const { spec: executeSpec } = executeTool();

export function taskTools(tasks: Tasks): Tool[] {
  const execute = executeTool((running, { command, cwd }, { workspace: { dir } }) => {
    const task = tasks.adopt(running, command, cwd ?? dir);
    const advice =
      "The command has not ended, so it goes on in the background. Use task_wait or task_stop.";
    return `${advice}\n${tasks.describe(task, TAIL_LINES)}`;
  });
  return [
    { ...execute, spec: executeSpec },
    ...[create, get, list, wait, stop].map((bind) => bind(tasks)),
  ];
}
