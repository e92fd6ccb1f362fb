import type { Schedule, ScheduleRun } from "chi-sdk";
import type { Cli } from "../../cli.ts";

/** Returns a time as the clocks of a schedule's zone show it, as in `Fri 2030-01-18 03:00`. */
export function formatTime(time: string, timeZone: string): string {
  const date = new Date(time);
  const weekday = date.toLocaleDateString("en", { timeZone, weekday: "short" });

  // Swedish writes dates as ISO 8601 does.
  return `${weekday} ${date.toLocaleString("sv", { timeZone }).replace(/:00$/, "")}`;
}

export function formatTiming({ cron, at = "", timezone }: Schedule): string {
  return `${cron ?? `once, ${formatTime(at, timezone)}`} (${timezone})`;
}

export function formatStatus({ status, reason }: ScheduleRun): string {
  return reason === undefined ? status : `${status} (${reason})`;
}

export function printNextTimes(cli: Cli, heading: string, schedule: Schedule): void {
  const { next_times, timezone } = schedule;
  if (next_times.length === 0) {
    cli.out.line(`${heading} It has no time to come.`);
    return;
  }

  cli.out.line(`${heading} It is due at (${timezone}):`);
  for (const time of next_times) cli.out.line(`  ${formatTime(time, timezone)}`);
}
