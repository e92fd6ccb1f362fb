import { tailOf } from "../../base/truncate.ts";
import type { EventDraft } from "../../contract/events.ts";
import type { Task } from "../../contract/tasks.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { newId } from "../../session/ids.ts";
import { createPreview } from "../../session/preview.ts";
import { requireTask } from "../../session/tasks.ts";
import { taskOutputEnd } from "../../store/task-output.ts";
import { plainText } from "../../tools/terminal-text.ts";
import type { CommandExit, RunningCommand } from "../../workspace/processes/command.ts";
import { deliverReports, isIdle, type Report } from "../shared/reports.ts";
import { Timer, WAKE_GRACE_MS } from "../shared/timer.ts";

const MAX_RUNNING = 32;
const MAX_LISTED = 50;
const MAX_REPORT_CHARACTERS = 2000;
const DEFAULT_TAIL_LINES = 10;

/** The process of a task that this worker started. */
interface TaskProcess {
  command: RunningCommand;
  /** Is known before it is logged, which a full disk can delay. */
  exit?: CommandExit;
  wasStopped?: boolean;
}

/**
 * A session's background commands. The log says which tasks exist, and this holds the processes of
 * those that run in this worker.
 */
export class Tasks {
  private readonly processes = new Map<string, TaskProcess>();
  private readonly timer: Timer;
  /** The session is being stopped, so no task's ending may start a turn. */
  private isStopping = false;

  constructor(readonly session: LiveSession) {
    this.timer = new Timer(session, () => {
      this.logEndings();
      if (isIdle(session.state)) this.reportEndings();
    });
  }

  private get all(): Task[] {
    return [...this.session.state.tasks.values()];
  }

  /** Takes over the tasks of an earlier worker. Call it once the log has been read. */
  open(): void {
    const { tasks } = this.session.state;
    this.session.listen(({ type }) => {
      if (type === "turn.ended" && tasks.size > 0) this.timer.schedule();
    });

    if (tasks.size === 0) return;
    this.logEndings();
    this.timer.schedule(WAKE_GRACE_MS);
  }

  /** The worker ends the processes, and the next worker reports them as lost. */
  close(): void {
    this.timer.cancel();
  }

  /** Returns a task as it stands, or throws `not_found`. */
  get(id: string): Task {
    return requireTask(this.session.state, id);
  }

  /** Throws if no more tasks may be started. */
  checkRoom(): void {
    if (this.processes.size < MAX_RUNNING) return;
    throw new Error(`${MAX_RUNNING} tasks are running. Stop one, or wait for it.`);
  }

  /** Makes a running command a task. If this throws, the command is still the caller's to end. */
  add(running: RunningCommand, command: string, cwd: string): Task {
    this.checkRoom();

    const task: Task = {
      id: newId("k").slice(0, 10),
      command,
      cwd,
      status: "running",
      output_path: running.keepOutputInFile(),
      started_at: new Date(running.startedAt).toISOString(),
    };
    this.session.commit([{ type: "task.started", task }]);

    const taskProcess: TaskProcess = { command: running };
    this.processes.set(task.id, taskProcess);
    void running.done.then((exit) => {
      taskProcess.exit = exit;
      this.timer.schedule();
    });
    return task;
  }

  /** Calls back whenever the task prints, until the returned function is called. */
  onOutput(id: string, listener: () => void): () => void {
    return this.processes.get(id)?.command.onOutput(listener) ?? (() => {});
  }

  /** Ends a task if it is running, and returns it as it then stands. */
  async stop(id: string): Promise<Task> {
    const taskProcess = this.processes.get(id);
    if (taskProcess && !taskProcess.exit) {
      taskProcess.wasStopped = true;
      await taskProcess.command.stop();
    }

    this.logEndings();
    return this.get(id);
  }

  async stopAll(): Promise<void> {
    this.isStopping = true;
    await Promise.all([...this.processes.keys()].map((id) => this.stop(id)));
  }

  /** Returns the end of what a task has printed, as plain text. */
  readOutputEnd(task: Task): string {
    const inMemory = this.processes.get(task.id)?.command.tail(Number.POSITIVE_INFINITY);
    return plainText(inMemory ?? taskOutputEnd(this.session.sessionDir, task));
  }

  /** Lists all tasks that run, and the latest of the others. */
  list(): string {
    const { all } = this;
    const firstListed = all.length - MAX_LISTED;

    const listed = all.filter((task, index) => task.status === "running" || index >= firstListed);
    return listed.map(formatTask).join("\n") || "There are no tasks.";
  }

  /** Describes a task in a tool's result. The model then needs no report of an ending it shows. */
  show(task: Task, tailLines = DEFAULT_TAIL_LINES): string {
    if (task.status !== "running" && !task.reported) {
      this.session.commit([{ type: "task.reported", task_id: task.id }]);
    }
    return describeTask(task, this.readLastLines(task, tailLines));
  }

  /** Tells the model of each ending that it has not seen. Call it before a step, or when idle. */
  reportEndings(): void {
    if (this.isStopping) return;

    const unreported = this.all.filter((task) => task.status !== "running" && !task.reported);
    const reports = unreported.map((task) => this.createReport(task));
    deliverReports(this.session, "task_wakes", reports);
  }

  private createReport(task: Task): Report {
    const lines = this.readLastLines(task, DEFAULT_TAIL_LINES);
    const isLong = lines.length > MAX_REPORT_CHARACTERS;

    return {
      source: `task ${task.id}`,
      text: describeTask(task, isLong ? tailOf(lines, MAX_REPORT_CHARACTERS) : lines),
      deliveredEvent: { type: "task.reported", task_id: task.id },
      // Whoever stops a task does not want a turn for it.
      wakes: task.status !== "stopped",
    };
  }

  private readLastLines(task: Task, count: number): string {
    if (count === 0) return "";
    return this.readOutputEnd(task).replace(/\n$/, "").split("\n").slice(-count).join("\n");
  }

  /** Logs the end of each task that the log calls running, and that has no running process. */
  private logEndings(): void {
    const ended_at = new Date().toISOString();
    const events: Array<EventDraft<"task.ended">> = [];

    for (const task of this.all) {
      if (task.status !== "running") continue;

      const ending = getEnding(this.processes.get(task.id));
      if (ending) events.push({ type: "task.ended", task: { ...task, ...ending, ended_at } });
    }

    this.session.commit(events);
    for (const { task } of events) this.processes.delete(task.id);
  }
}

/** Says in one sentence how a task stands. */
export function formatTask(task: Task): string {
  return `Task ${task.id} (${createPreview(task.command)}) ${formatStatus(task)}.`;
}

function formatStatus({ status, exit_code, signal }: Task): string {
  switch (status) {
    case "running":
      return "is running";
    case "exited":
      return exit_code === undefined ? `was ended by ${signal}` : `exited with code ${exit_code}`;
    case "lost":
      return "was lost: it ended when chi's worker did, and its result is unknown";
    default:
      return `was ${status}`;
  }
}

function describeTask(task: Task, lastOutput: string): string {
  const lines = [formatTask(task), `Output file: ${task.output_path}`];
  if (lastOutput) lines.push("Last output:", lastOutput);
  return lines.join("\n");
}

/** Returns how a task ended, or undefined while it runs. One with no process was lost. */
function getEnding(
  taskProcess: TaskProcess | undefined,
): Pick<Task, "status" | "exit_code" | "signal"> | undefined {
  if (!taskProcess) return { status: "lost" };
  if (!taskProcess.exit) return undefined;

  return {
    status: taskProcess.wasStopped ? "stopped" : "exited",
    exit_code: taskProcess.exit.exitCode ?? undefined,
    signal: taskProcess.exit.signal ?? undefined,
  };
}
