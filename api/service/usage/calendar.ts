import { Refusal } from "../../contract/refusal.ts";
import { getQuarter } from "../../session/ledger.ts";

/** A year has 35,000 quarters of an hour. */
const MAX_REMEMBERED_QUARTERS = 100_000;

/** Tells the day on which a moment falls in one time zone. */
export class Calendar {
  /** Formatting is most of the time that a report by day takes, so the last calendar is kept. */
  private static last?: Calendar;

  private readonly daysByQuarter = new Map<number, string>();
  private readonly format: Intl.DateTimeFormat;

  /** Refuses a time zone that is not known. */
  static of(timeZone: string): Calendar {
    if (Calendar.last?.timeZone !== timeZone) Calendar.last = new Calendar(timeZone);
    return Calendar.last;
  }

  private constructor(private readonly timeZone: string) {
    try {
      // Swedish dates are written as ISO 8601 has them.
      this.format = new Intl.DateTimeFormat("sv-SE", { timeZone });
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;

      const detail = `"${timeZone}" is not a time zone. Give a name such as Europe/Berlin or UTC.`;
      throw new Refusal("invalid_request", detail);
    }
  }

  /** Returns the day as `2026-01-15`. */
  getDay(at: number): string {
    const known = this.daysByQuarter.get(getQuarter(at));
    if (known) return known;

    if (this.daysByQuarter.size >= MAX_REMEMBERED_QUARTERS) this.daysByQuarter.clear();
    const day = this.format.format(at);
    this.daysByQuarter.set(getQuarter(at), day);
    return day;
  }
}
