// The usual rhythms of a schedule, in words and as cron lines.

/** Each one's words, and its cron fields after the minute and the hour. */
export const RHYTHMS: Record<string, { words: string; days: string }> = {
  daily: { words: "Every day", days: "* * *" },
  weekdays: { words: "Every weekday", days: "* * 1-5" },
  weekly: { words: "Every Monday", days: "* * 1" },
};

export interface ScheduleTimes {
  /** One of `RHYTHMS`, `once` or `cron`. */
  rhythm: string;
  /** As `HH:MM`. */
  time: string;
  /** As `2026-01-15T03:00`. */
  at: string;
  cron: string;
}

/** Returns the fields of a request, or throws a sentence that names the one that is missing. */
export function toTimeFields({ rhythm, time, at, cron }: ScheduleTimes): {
  cron?: string;
  at?: string;
} {
  if (rhythm === "once") return { at: requireValue(at, "Give the date and the time.") };

  const days = RHYTHMS[rhythm]?.days;
  if (days === undefined) return { cron: requireValue(cron.trim(), "Give the cron line.") };

  const [hour, minute] = requireValue(time, "Give the time of day.").split(":").map(Number);
  return { cron: `${minute} ${hour} ${days}` };
}

function requireValue(value: string, problem: string): string {
  if (value === "") throw new Error(problem);
  return value;
}

/** A cron line in words, if it is one of the usual rhythms, and otherwise as it is. */
export function describeCron(cron: string): string {
  const [, minute = "", hour = "", days] = /^(\d+) (\d+) (.+)$/.exec(cron) ?? [];
  const rhythm = Object.values(RHYTHMS).find((one) => one.days === days);
  if (!rhythm) return cron;

  return `${rhythm.words} at ${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
}
