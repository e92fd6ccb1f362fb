import * as z from "zod";

const UNIT_MS: Record<string, number> = {
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
};

const AGE = /^(\d{1,5}(?:\.\d+)?)([smhdw])$/i;
const DateOrTime = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);

/** The forms that `parseMoment` reads, for a parameter's description or a refusal. */
export const MOMENT_FORMS =
  "an age such as `30m`, `24h`, `7d` or `2w`, a date in UTC such as `2026-01-15`, " +
  "or a time such as `2026-01-15T09:30:00Z`";

/** Returns the moment in milliseconds since 1970, or NaN for text that is of no known form. */
export function parseMoment(text: string, now: number = Date.now()): number {
  const [, count, unit = ""] = AGE.exec(text) ?? [];
  if (count) return now - Number(count) * (UNIT_MS[unit.toLowerCase()] ?? NaN);

  return DateOrTime.safeParse(text).success ? Date.parse(text) : NaN;
}

/** One end of a period. */
export const Moment = z
  .string()
  .refine(
    (text) => !Number.isNaN(parseMoment(text)),
    `give ${MOMENT_FORMS.replace(" in UTC", "")}`,
  );
