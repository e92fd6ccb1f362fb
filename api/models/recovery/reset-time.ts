// Each host has its own way to say when a limit will be lifted.

import type { HostErrorDetails } from "../errors.ts";

/** Returns the seconds from `now` that a match stands for. */
type ToSeconds = (found: string, now: number) => number;

const SECONDS_BY_UNIT: Readonly<Record<string, number>> = { h: 3600, m: 60, s: 1, ms: 0.001 };

/** These run on the raw body, because gateways nest one host's JSON, escaped, in another's. */
const BODY_PATTERNS: ReadonlyArray<[RegExp, ToSeconds]> = [
  // Gemini
  [/retryDelay\\*": ?\\*"([\d.]+)s/, Number],
  // OpenAI's and Groq's "try again in 1m2.5s"
  [/(?:try again|retry) in ((?:[\d.]+(?:h|ms|m|s)){1,4})\b/i, parseDuration],
  // Azure
  [/(?:try again|retry) (?:after|in) (\d+) seconds?/i, Number],
  // OpenAI's subscriptions
  [/resets_in_seconds\\*": ?(\d+)/, Number],
  // OpenRouter
  [/X-RateLimit-Reset\\*": ?\\*"?(\d{13})/i, (ms, now) => (Number(ms) - now) / 1000],
  // Anthropic's spending limits
  [
    /regain access on (\d{4}-\d\d-\d\d at \d\d:\d\d) UTC/,
    (time, now) => (Date.parse(`${time.replace(" at ", "T")}Z`) - now) / 1000,
  ],
];

/** Returns how many seconds from `now` the host asks to be left alone, if it says. */
export function findRequestedWait(details: HostErrorDetails, now: number): number | undefined {
  const { retryAfter, retryAfterMs, body = "" } = details;
  if (Number(retryAfterMs) > 0) return Number(retryAfterMs) / 1000;

  const fromHeader = parseRetryAfter(retryAfter, now);
  if (fromHeader !== undefined) return fromHeader;

  for (const [pattern, toSeconds] of BODY_PATTERNS) {
    const found = pattern.exec(body)?.[1];
    const seconds = found === undefined ? 0 : toSeconds(found, now);
    if (seconds > 0) return seconds;
  }
  return undefined;
}

/** Reads a `Retry-After` header, which holds seconds or a date, as seconds from `now`. */
export function parseRetryAfter(header: string | undefined, now: number): number | undefined {
  if (!header?.trim()) return undefined;

  const isDate = Number.isNaN(Number(header));
  const seconds = isDate ? (Date.parse(header) - now) / 1000 : Number(header);
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

function parseDuration(text: string): number {
  let seconds = 0;
  for (const [, amount, unit = ""] of text.toLowerCase().matchAll(/([\d.]+)(h|ms|m|s)/g)) {
    seconds += Number(amount) * (SECONDS_BY_UNIT[unit] ?? 0);
  }
  return seconds;
}
