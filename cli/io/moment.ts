/** A date, with or without a time of day, that names no time zone. */
const LOCAL_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?))?$/;

/**
 * Parses the value of a flag such as `--since`. A date or a time with no zone is taken as this
 * machine's. Any other form is passed on for the server to read or refuse.
 */
export function parseMomentFlag(value: string): string {
  const [, date, time = "00:00"] = LOCAL_TIME.exec(value) ?? [];
  if (!date) return value;

  // `Date` would turn 31 February into 3 March.
  const exists = new Date(date).toJSON()?.startsWith(date);
  const local = new Date(`${date}T${time}`).toJSON();
  return exists && local ? local : value;
}
