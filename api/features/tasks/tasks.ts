import { tailOf } from "../../base/truncate.ts";
import type { EventDraft } from "../../contract/events.ts";
import type { Task } from "../../contract/tasks.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { newId } from "../../session/ids.ts";
import { createPreview } from "../../session/preview.ts";
import { requireTask } from "../../session/tasks.ts";
import { taskOutputEnd } from "../../store/task-output.ts";
import { plainText } from "../../tools/command-output.ts";
import type { CommandExit, RunningCommand } from "../../workspace/processes/command.ts";
import { deliver, isIdle, type Report } from "../shared/reports.ts";
import { Timer } from "../shared/timer.ts";

const MOST_RUNNING = 32;
const REPORT_CHARACTERS = 2000;
export const TAIL_LINES = 10;

interface Held {
  running: RunningCommand;
  /** Known before it is logged, which a full disk can delay. */
  exit?: CommandExit;
  stopping?: boolean;
}

export function taskLine({ id, status, exit_code, signal, command }: Task): string {
  const how = {
    exited: exit_code === undefined ? `was ended by ${signal}` : `exited with code ${exit_code}`,
    running: "is running",
    lost: "was lost: it ended when chi's worker did, and its result is unknown",
  }[status];
  return `Task ${id} (${createPreview(command)}) ${how ?? `was ${status}`}.`;
}

/** A session's background commands. The log says which exist; this holds the processes of those that run here. */
export class Tasks {
  private readonly held = new Map<string, Held>();
  /** The session is being stopped, so no ending may start a turn. */
  private silent = false;
  readonly chore: Timer;

  constructor(readonly session: LiveSession) {
    this.chore = new Timer(session, () => {
      this.logEndings();
      if (isIdle(session.state)) this.report();
    });
  }

  get all(): Task[] {
    return [...this.session.state.tasks.values()];
  }

  checkRoom(): void {
    if (this.held.size >= MOST_RUNNING)
      throw new Error(`${MOST_RUNNING} tasks are running. Stop one, or wait for it.`);
  }

  /** Makes a running command a task. If this throws, the command is still the caller's to end. */
  adopt(running: RunningCommand, command: string, cwd: string): Task {
    this.checkRoom();
    const started_at = new Date(running.startedAt).toISOString();
    const id = newId("k").slice(0, 10);
    const task = {
      id,
      command,
      cwd,
      status: "running",
      output_path: running.outputPath,
      started_at,
    };
    this.session.commit([{ type: "task.started", task }]);
    const held: Held = { running };
    this.held.set(id, held);
    void running.done.then((exit) => {
      held.exit = exit;
      this.chore.plan();
    });
    return task;
  }

  /** Calls back when the task prints. */
  watch(id: string, onOutput: () => void): () => void {
    return this.held.get(id)?.running.onOutput(onOutput) ?? (() => {});
  }

  /** A task that the log calls running and that no process here stands for was an earlier worker's. */
  logEndings(): void {
    const ended_at = new Date().toISOString();
    const endings = this.all.flatMap((task): Array<EventDraft<"task.ended">> => {
      const { running, exit, stopping } = this.held.get(task.id) ?? {};
      if (task.status !== "running" || (running && !exit)) return [];
      const status = exit ? (stopping ? "stopped" : "exited") : "lost";
      const how = { exit_code: exit?.exitCode ?? undefined, signal: exit?.signal ?? undefined };
      return [{ type: "task.ended", task: { ...task, status, ...how, ended_at } }];
    });
    this.session.commit(endings);
    for (const { task } of endings) this.held.delete(task.id);
  }

  async stop(id: string): Promise<Task> {
    const held = this.held.get(id);
    if (held && !held.exit) {
      held.stopping = true;
      await held.running.stop();
    }
    this.logEndings();
    return requireTask(this.session.state, id);
  }

  async stopAll(): Promise<void> {
    this.silent = true;
    await Promise.all([...this.held.keys()].map((id) => this.stop(id)));
  }

  outputEnd(task: Task): string {
    const running = this.held.get(task.id)?.running;
    return plainText(
      running?.tail(Number.POSITIVE_INFINITY) ?? taskOutputEnd(this.session.sessionDir, task),
    );
  }

  describe(task: Task, lines: number): string {
    return `${taskLine(task)}\n${this.lastOutput(task, lines)}`;
  }

  private lastOutput(task: Task, lines: number, characters = Number.POSITIVE_INFINITY): string {
    const tail =
      lines > 0 ? this.outputEnd(task).replace(/\n$/, "").split("\n").slice(-lines).join("\n") : "";
    const shown = tail.length > characters ? tailOf(tail, characters) : tail;
    return `Output file: ${task.output_path}${shown && `\nLast output:\n${shown}`}`;
  }

  /** For a tool that shows the task to the model, which then needs no report of its ending. */
  seen(task: Task): Task {
    if (task.status !== "running" && !task.reported)
      this.session.commit([{ type: "task.reported", task_id: task.id }]);
    return task;
  }

  /** Tells the model of each ending that it has not seen. Whoever stops a task does not want a turn for it. */
  report(): void {
    if (this.silent) return;
    const unseen = this.all.filter((task) => task.status !== "running" && !task.reported);
    const reports = unseen.map(
      (task): Report => ({
        source: `task ${task.id}`,
        text: `${taskLine(task)}\n${this.lastOutput(task, TAIL_LINES, REPORT_CHARACTERS)}`,
        delivered: { type: "task.reported", task_id: task.id },
        quiet: task.status === "stopped",
      }),
    );
    deliver(this.session, "task_wakes", reports);
  }
}
