import { Refusal } from "../../contract/refusal.ts";
import type { Command, Feature, LiveSession } from "../../engine/feature.ts";
import { requireTask } from "../../session/tasks.ts";
import type { Tool } from "../../tools/tool.ts";
import { WAKE_GRACE_MS } from "../shared/timer.ts";
import { Tasks, taskLine } from "./tasks.ts";
import { listTasks, taskTools } from "./tools.ts";

function tasksCommand(tasks: Tasks): Command {
  const toStop = (args: string): string | undefined => /^stop\s+(\S+)$/.exec(args)?.[1];
  return {
    name: "tasks",
    check(args) {
      const id = toStop(args);
      if (id) requireTask(tasks.session.state, id);
      else if (args)
        throw new Refusal("invalid_request", "Use /tasks to list them, or /tasks stop ID.");
    },
    async run({ args }) {
      const id = toStop(args);
      return id ? taskLine(await tasks.stop(id)) : listTasks(tasks);
    },
  };
}

export function taskFeature(session: LiveSession): Feature {
  const tasks = new Tasks(session);
  const used = (): boolean => session.state.tasks.size > 0;
  let tools: Tool[] | undefined;
  return {
    tools: () => (tools ??= taskTools(tasks)),
    commands: () => [tasksCommand(tasks)],
    opened() {
      session.listen((event) => {
        if (event.type === "turn.ended" && used()) tasks.chore.plan();
      });
      if (!used()) return;
      tasks.logEndings();
      tasks.chore.plan(WAKE_GRACE_MS);
    },
    beforeStep() {
      if (used()) tasks.report();
    },
    stopping: () => tasks.stopAll(),
    // The worker ends the processes, and the next one reports them as lost.
    close: () => tasks.chore.cancel(),
  };
}
