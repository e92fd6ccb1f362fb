// When a schedule is due. Croner computes the times; the timer is in runner.ts.
import { Cron } from "croner";
import * as z from "zod";
import { messageOf } from "../../base/errors.ts";
import { Refusal } from "../../contract/refusal.ts";

const CRON_EXAMPLE = 'such as "0 3 * * *" for 03:00 each day';
const TIME_OF_DAY = /^([01]?\d|2[0-3]):([0-5]\d)$/;
const UTC_OFFSET = /(Z|[+-]\d\d:\d\d)$/;

/** Exactly one of `cron` and `at` is set, and `at` is in UTC. */
export interface Timing {
  cron?: string;
  at?: string;
  timezone: string;
}

/** Yields the due times after a moment, in order. Times here are milliseconds since 1970. */
export function* dueTimesAfter({ cron, at, timezone }: Timing, after: number): Generator<number> {
  if (at !== undefined && Date.parse(at) > after) yield Date.parse(at);
  if (cron === undefined) return;

  const pattern = new Cron(cron, { timezone });
  for (let next = pattern.nextRun(new Date(after)); next; next = pattern.nextRun(next)) {
    yield next.getTime();
  }
}

/** Returns up to `count` due times after a moment, in ISO 8601. */
export function listDueTimes(timing: Timing, after: number, count: number): string[] {
  const times: string[] = [];

  for (const time of dueTimesAfter(timing, after)) {
    times.push(new Date(time).toISOString());
    if (times.length === count) break;
  }
  return times;
}

/** Returns the timing that a caller asks for. Refuses one that is malformed, or never comes. */
export function parseTiming(asked: Partial<Timing>, now: number): Timing {
  const { cron, at, timezone = "UTC" } = asked;
  checkTimezone(timezone);

  if (cron !== undefined && at === undefined) return parseCron(cron, timezone, now);
  if (at !== undefined && cron === undefined) return parseAt(at, timezone, now);
  throw createError("Give either `cron` (--cron) to repeat, or `at` (--at) to run once.");
}

export function checkTimezone(timeZone: string): void {
  try {
    new Intl.DateTimeFormat("en", { timeZone }).format();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;

    const advice = "Give a name such as Europe/Berlin, America/New_York or UTC.";
    throw createError(`${JSON.stringify(timeZone)} is not a time zone. ${advice}`);
  }
}

function parseCron(given: string, timezone: string, now: number): Timing {
  const cron = given.trim().split(/\s+/).join(" ");
  const shown = JSON.stringify(cron);

  // Croner would take this for a date.
  if (cron.includes(":")) {
    throw createError(`${shown} is a time. Give it as \`at\`, or an expression ${CRON_EXAMPLE}.`);
  }

  let times: string[];
  try {
    times = listDueTimes({ cron, timezone }, now, 1);
  } catch (error) {
    const cause = messageOf(error).replace(/^Cron\w*: |\.$/g, "");
    throw createError(`${shown} is not a cron expression ${CRON_EXAMPLE}: ${cause}.`);
  }

  if (times.length === 0) throw createError(`${shown} never fires: no date to come matches it.`);
  return { cron, timezone };
}

function parseAt(given: string, timezone: string, now: number): Timing {
  const time = readTime(given.trim(), timezone, now);
  if (!time) {
    const forms = "03:00, 2030-01-15T03:00 or 2030-01-15T03:00:00+01:00";
    throw createError(`${JSON.stringify(given)} is not a time. Give one such as ${forms}.`);
  }

  const at = time.toISOString();
  if (time.getTime() <= now) throw createError(`${at} is past, so it never fires.`);
  if (time.getUTCFullYear() > 9999) throw createError(`${at} is too far ahead.`);
  return { at, timezone };
}

function readTime(text: string, timezone: string, now: number): Date | null {
  const [, hour, minute] = TIME_OF_DAY.exec(text) ?? [];
  if (hour) return new Cron(`${minute} ${hour} * * *`, { timezone }).nextRun(new Date(now));

  const iso = text
    .toUpperCase()
    .replace(" ", "T")
    .replace(/T\d\d:\d\d(?!:)/, "$&:00");
  if (!z.iso.datetime({ local: true, offset: true }).safeParse(iso).success) return null;

  const hasOffset = UTC_OFFSET.test(iso);
  return hasOffset ? new Date(iso) : new Cron(iso, { timezone }).nextRun(new Date(0));
}

function createError(detail: string): Refusal {
  return new Refusal("invalid_request", detail);
}
