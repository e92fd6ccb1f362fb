// The commands that only look at schedules.
import type { Schedule, ScheduleRun } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { shortenId } from "../../io/output.ts";
import { examples, formatOption, integerParser } from "../../options.ts";
import { formatStatus, formatTime, formatTiming } from "./format.ts";

const DEFAULT_RUNS = 10;
const MAX_RESULT_CHARACTERS = 100;

/** `chi schedule ls`. */
export function listCommand(cli: Cli): Command {
  return new Command("ls")
    .alias("list")
    .description("list schedules, with each one's next time and last run")
    .addOption(formatOption())
    .addHelpText("after", examples("chi schedule ls"))
    .action(() => listSchedules(cli));
}

/** `chi schedule show`. */
export function showCommand(cli: Cli): Command {
  return new Command("show")
    .description("show a schedule, and its latest runs with their outcomes")
    .argument("<name>", "the schedule's name or id")
    .option("--runs <n>", "how many runs to list", integerParser(1, 1000), DEFAULT_RUNS)
    .addOption(formatOption())
    .addHelpText("after", examples("chi schedule show nightly --runs 30"))
    .action((name: string, { runs }: { runs: number }) => showSchedule(cli, name, runs));
}

async function listSchedules(cli: Cli): Promise<void> {
  const chi = await cli.connect();

  const schedules: Schedule[] = [];
  for await (const schedule of chi.list("/v1/schedules")) schedules.push(schedule);

  if (cli.json) return cli.out.json(schedules);
  if (schedules.length === 0)
    return cli.warn("There are no schedules. `chi schedule add` makes one.");

  const rows = schedules.map((schedule) => {
    const { name, last_run } = schedule;
    return [
      name,
      formatTiming(schedule),
      formatNext(schedule),
      last_run ? formatStatus(last_run) : "-",
    ];
  });
  cli.out.table([["NAME", "WHEN", "NEXT", "LAST RUN"], ...rows]);
}

function formatNext({ disabled, next_times: [next], timezone }: Schedule): string {
  if (disabled?.reason === "requested") return "disabled";
  if (disabled) return `disabled (${disabled.reason.replace("_", " ")})`;
  if (next === undefined) return "-";

  const time = formatTime(next, timezone);
  return Date.parse(next) < Date.now() ? `${time} (overdue)` : time;
}

async function showSchedule(cli: Cli, name: string, limit: number): Promise<void> {
  const chi = await cli.connect();
  const schedule = await chi.call("get", "/v1/schedules/{id}", { path: { id: name } });
  const { items: runs } = await chi.call("get", "/v1/schedules/{id}/runs", {
    path: { id: schedule.id },
    query: { limit, order: "desc" },
  });
  if (cli.json) return cli.out.json({ ...schedule, runs });

  printFields(cli, schedule);
  if (runs.length === 0) return;

  const rows = runs.map((run) => toRow(run, schedule.timezone));
  cli.out.line("");
  cli.out.table([["RUN", "DUE", "STATUS", "SESSION", "RESULT"], ...rows]);
}

function printFields(cli: Cli, schedule: Schedule): void {
  const { timezone, session, budget } = schedule;
  const { dir, ...settings } = session ?? {};

  cli.out.fields({
    name: schedule.name,
    id: schedule.id,
    when: formatTiming(schedule),
    next: schedule.next_times.map((time) => formatTime(time, timezone)).join(", "),
    disabled: schedule.disabled?.detail,
    if: schedule.if,
    prompt: schedule.prompt,
    session: schedule.session_id ?? `a new one in ${dir}`,
    settings: Object.keys(settings).length > 0 ? JSON.stringify(settings) : undefined,
    budget: budget && JSON.stringify(budget),
    until: schedule.until,
    token: schedule.token,
  });
}

function toRow(run: ScheduleRun, timezone: string): string[] {
  const { number, due_at, created_at, session_id, outcome, detail, condition, reason } = run;
  const due = `${formatTime(due_at ?? created_at, timezone)}${formatTrigger(run)}`;

  const lastLines = reason === "condition" ? condition?.output?.split("\n").slice(-2) : undefined;
  const result = lastLines?.join(" ") ?? detail ?? outcome?.text ?? "";
  const shown = [...result].slice(0, MAX_RESULT_CHARACTERS).join("");

  const session = session_id ? shortenId(session_id) : "-";
  return [String(number), due, formatStatus(run), session, shown === result ? shown : `${shown}…`];
}

function formatTrigger({ trigger, due_count }: ScheduleRun): string {
  if (trigger === "manual") return " (by hand)";
  if (trigger !== "catch_up") return "";
  return due_count === 1 ? " (late)" : ` (catch-up for ${due_count ?? "many"})`;
}
