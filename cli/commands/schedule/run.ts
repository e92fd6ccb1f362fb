import type { Chi, ScheduleRun } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { EXIT, Failure, usageError } from "../../failure.ts";
import { examples, formatOption } from "../../options.ts";
import { quietOption, timeoutOption, type WaitFlags, waitAndReport } from "../../turns/wait.ts";

/** Short, because a wait for a run would go on past the start of its job. */
const SLICE_SECONDS = 0.5;

interface RunFlags extends WaitFlags {
  wait?: boolean;
}

/** `chi schedule run`. */
export function runCommand(cli: Cli): Command {
  return new Command("run")
    .description("run a schedule now, with its --if, and print the job's session")
    .argument("<name>", "the schedule's name or id")
    .option("--wait", "print the answer")
    .addOption(timeoutOption())
    .addOption(quietOption())
    .addOption(formatOption())
    .addHelpText("after", examples("chi schedule run nightly --wait"))
    .addHelpText(
      "after",
      "\nExit: 0 started, answered or skipped, 1 failed, 2 usage, 3 a question waits, 4 still running.",
    )
    .action((name: string, flags: RunFlags) => runSchedule(cli, name, flags));
}

async function runSchedule(cli: Cli, name: string, flags: RunFlags): Promise<void> {
  if (flags.timeout !== undefined && !flags.wait) throw usageError("--timeout needs --wait.");

  const chi = await cli.connect({ needsWorker: true });
  const deadline = Date.now() + (flags.timeout ?? Infinity) * 1000;
  const run = await waitForCondition(chi, name, await chi.runSchedule(name), deadline);

  const { session_id, turn_id } = run;
  if (session_id === undefined || turn_id === undefined || isBeforeJob(run)) {
    return reportWithoutJob(cli, run);
  }

  if (!flags.wait) return cli.json ? cli.out.json(run) : cli.out.line(session_id);

  const timeout =
    flags.timeout === undefined ? undefined : Math.max(deadline - Date.now(), 0) / 1000;
  await waitAndReport(cli, chi, { sessionId: session_id, turnId: turn_id }, { ...flags, timeout });

  // With no server, only a wait for the run records its end.
  await getRun(chi, name, run, 0.001);
}

/** With no server, it is this wait that starts the job once the condition has passed. */
async function waitForCondition(
  chi: Chi,
  name: string,
  started: ScheduleRun,
  deadline: number,
): Promise<ScheduleRun> {
  let run = started;
  while (["starting", "checking"].includes(run.status) && Date.now() < deadline) {
    run = await getRun(chi, name, run, SLICE_SECONDS);
  }
  return run;
}

function getRun(chi: Chi, id: string, { number }: ScheduleRun, wait: number): Promise<ScheduleRun> {
  const path = { id, number: String(number) };
  return chi.call("get", "/v1/schedules/{id}/runs/{number}", { path, query: { wait } });
}

function isBeforeJob({ condition }: ScheduleRun): boolean {
  return condition !== undefined && !condition.passed;
}

function reportWithoutJob(cli: Cli, run: ScheduleRun): void {
  const { number, status, detail, condition, session_id = "" } = run;

  if (status === "skipped") {
    if (cli.json) cli.out.json(run);
    else cli.out.line(`Run ${number} was skipped. ${detail}\n${condition?.output}`);
    return;
  }

  if (status === "waiting") {
    const command = cli.formatCommand("--attach", session_id);
    const text = `The condition of run ${number} waits for an approval. See it with: ${command}`;
    throw new Failure(text, EXIT.question, { session_id });
  }

  if (run.ended_at) throw new Failure(`Run ${number} ended as ${status}. ${detail}`);
  throw new Failure(`Run ${number} has not reached its job yet. It goes on.`, EXIT.running);
}
