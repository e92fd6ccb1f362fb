// A task is a command that runs in the background, and may outlast its turn.
import { Refusal } from "../../contract/refusal.ts";
import type { Command, Feature, LiveSession } from "../../engine/feature.ts";
import type { Tool } from "../../tools/tool.ts";
import { formatTask, Tasks } from "./tasks.ts";
import { createTaskTools } from "./tools.ts";

export function taskFeature(session: LiveSession): Feature {
  const tasks = new Tasks(session);
  let tools: Tool[] | undefined;

  return {
    tools: () => (tools ??= createTaskTools(tasks)),
    commands: () => [createTasksCommand(tasks)],
    async perform(action) {
      return action.type === "stop_task" ? formatTask(await tasks.stop(action.task_id)) : undefined;
    },
    opened: () => tasks.open(),
    beforeStep: () => tasks.reportEndings(),
    stopping: () => tasks.stopAll(),
    close: () => tasks.close(),
  };
}

/** `/tasks` lists the tasks, and `/tasks stop ID` ends one. */
function createTasksCommand(tasks: Tasks): Command {
  return {
    name: "tasks",

    check(args) {
      if (args) tasks.get(parseStop(args));
    },

    async run({ args }) {
      if (!args) return tasks.list();
      return formatTask(await tasks.stop(parseStop(args)));
    },
  };
}

/** Returns the id in `stop ID`. */
function parseStop(args: string): string {
  const id = /^stop\s+(\S+)$/.exec(args)?.[1];
  if (!id) throw new Refusal("invalid_request", "Use /tasks to list them, or /tasks stop ID.");
  return id;
}
