import * as z from "zod";
import { CpuLimit } from "../../base/cpu-limit.ts";
import { messageOf } from "../../base/errors.ts";
import { createExecuteTool } from "../../tools/execute.ts";
import { resolveCwd } from "../../tools/file-access.ts";
import type { Tool } from "../../tools/tool.ts";
import { boundTool } from "../shared/bound-tool.ts";
import {
  DEFAULT_WAIT_SECONDS,
  MAX_WAIT_SECONDS,
  WAIT_ENDINGS,
  waitForWork,
} from "../shared/wait.ts";
import type { Tasks } from "./tasks.ts";

/** How often `done_pattern` is tried on a task that keeps printing, and for how long each time. */
const MATCH_INTERVAL_MS = 100;
const MATCH_TIME_LIMIT_MS = 250;

const CreateArguments = z.object({
  command: z.string().min(1),
  cwd: z.string().optional(),
  env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
});

const IdArguments = z.object({ id: z.string() });

const createTool = boundTool({
  name: "task_create",
  description: "Run a bash command in the background. You are told when it ends.",
  parameters: CreateArguments,

  effects: (args, { workspace }) => ({
    command: buildCommand(args),
    cwd: workspace.resolvePath(args.cwd),
  }),

  async run(tasks: Tasks, args, context) {
    const command = buildCommand(args);
    const cwd = await resolveCwd(args.cwd, context);
    tasks.checkRoom();

    const running = context.workspace.startCommand(command, cwd);
    try {
      return tasks.show(tasks.add(running, command, cwd), 0);
    } catch (error) {
      await running.stop();
      throw error;
    }
  },
});

const getTool = boundTool({
  name: "task_get",
  description: "Show a task's status and last output.",
  parameters: IdArguments,
  parallel: true,
  resumable: true,
  run: (tasks: Tasks, { id }) => tasks.show(tasks.get(id)),
});

const listTool = boundTool({
  name: "task_list",
  description: "List background tasks.",
  parameters: z.object({}),
  parallel: true,
  resumable: true,
  run: (tasks: Tasks) => tasks.list(),
});

const stopTool = boundTool({
  name: "task_stop",
  description: "End a task.",
  parameters: IdArguments,
  resumable: true,
  run: async (tasks: Tasks, { id }) => tasks.show(await tasks.stop(id)),
});

const waitTool = boundTool({
  name: "task_wait",
  description:
    "Wait until a task ends or prints done_pattern (a regex), for timeout seconds (600).",
  parameters: z.object({
    task_id: z.string(),
    timeout: z.number().min(0).max(MAX_WAIT_SECONDS).optional(),
    tail_lines: z.number().int().min(0).max(100).optional(),
    done_pattern: z.string().optional(),
  }),
  resumable: true,

  async run(tasks: Tasks, { task_id, timeout, tail_lines, done_pattern }, { signal }) {
    const matches = done_pattern ? compileDonePattern(done_pattern) : undefined;

    const result = await waitForWork(tasks.session, {
      seconds: timeout ?? DEFAULT_WAIT_SECONDS,
      signal,
      watch: (onChange) => (matches ? watchOutput(tasks, task_id, onChange) : () => {}),
      find() {
        const task = tasks.get(task_id);
        if (task.status !== "running") return "ended";
        return matches?.(tasks.readOutputEnd(task)) ? "matched" : undefined;
      },
    });

    const description = tasks.show(tasks.get(task_id), tail_lines);
    if (result.kind !== "found") return `${WAIT_ENDINGS[result.kind]}\n${description}`;
    if (result.value === "matched") return `The output matches done_pattern.\n${description}`;
    return description;
  },
});

/** Returns the task tools, and an `execute` whose command becomes a task when it times out. */
export function createTaskTools(tasks: Tasks): Tool[] {
  const execute = createExecuteTool((running, { command, cwd }, { workspace }) => {
    const task = tasks.add(running, command, cwd ?? workspace.dir);
    const advice =
      "The command has not ended, so it goes on in the background. Use task_wait or task_stop.";
    return `${advice}\n${tasks.show(task)}`;
  });

  const tools = [createTool, getTool, listTool, waitTool, stopTool].map((bind) => bind(tasks));
  return [execute, ...tools];
}

/** Puts `env` into the command, so that the guardrails judge, and a person sees, all that runs. */
function buildCommand({ command, env = {} }: z.infer<typeof CreateArguments>): string {
  const exports = Object.entries(env).map(([name, value]) => {
    if (!/^[A-Za-z_]\w*$/.test(name)) {
      throw new Error(`env: "${name.slice(0, 50)}" is not a variable's name.`);
    }
    return `export ${name}='${String(value).replaceAll("'", "'\\''")}'\n`;
  });
  return exports.join("") + command;
}

/** The pattern runs under a time limit, so that it cannot stall the worker's other sessions. */
function compileDonePattern(pattern: string): (output: string) => boolean {
  let regex: RegExp;
  try {
    regex = new RegExp(pattern, "m");
  } catch (error) {
    throw new Error(`done_pattern: ${messageOf(error)}`);
  }

  const limit = new CpuLimit();
  return (output) => {
    let matches = false;
    const finished = limit.run(MATCH_TIME_LIMIT_MS, () => {
      matches = regex.test(output);
    });

    if (!finished) throw new Error("done_pattern takes too long to match. Give a simpler one.");
    return matches;
  };
}

/** Calls back after the task prints, but at most once in each interval. */
function watchOutput(tasks: Tasks, id: string, onChange: () => void): () => void {
  let timeout: NodeJS.Timeout | undefined;

  const unwatch = tasks.onOutput(id, () => {
    timeout ??= setTimeout(() => {
      timeout = undefined;
      onChange();
    }, MATCH_INTERVAL_MS);
  });

  return () => {
    clearTimeout(timeout);
    unwatch();
  };
}
