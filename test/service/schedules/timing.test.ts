import { describe, expect, test } from "vitest";
import { planFromNow, recordDueTimes } from "../../../api/service/schedules/rules.ts";
import { listDueTimes, parseTiming } from "../../../api/service/schedules/timing.ts";

const MINUTE = 60_000;
const NOW = Date.parse("2027-01-10T12:00:00Z");

/** Looks at a schedule every few minutes, as a server would, and returns its runs' due times. */
function live(cron, timezone, from, to, stepMinutes = 7) {
  const schedule = { cron, timezone, run_count: 0 };
  planFromNow(schedule, Date.parse(from));

  const dueTimes = [];
  for (let now = Date.parse(from); now < Date.parse(to); now += stepMinutes * MINUTE) {
    const before = schedule.run_count;
    recordDueTimes(schedule, now);
    if (schedule.run_count === before) continue;

    schedule.last_run.ended_at = "now";
    dueTimes.push(schedule.last_run.due_at.slice(5, 16));
  }
  return dueTimes;
}

describe("daylight saving", () => {
  test.for([
    ["Europe/Berlin", "30 2", "2027-03-27", ["03-27T01:30", "03-28T01:00", "03-29T00:30"]],
    ["America/New_York", "30 2", "2027-03-13", ["03-13T07:30", "03-14T07:00", "03-15T06:30"]],
  ])("a time that %s skips runs when the gap ends", ([zone, time, day, expected]) => {
    const end = new Date(Date.parse(day) + 3 * 1440 * MINUTE).toISOString();
    expect(live(`${time} * * *`, zone, day, end)).toEqual(expected);
  });

  test.for([
    ["Europe/Berlin", "30 2", "2027-10-30", ["10-30T00:30", "10-31T00:30", "11-01T01:30"]],
    ["America/New_York", "30 1", "2027-11-06", ["11-06T05:30", "11-07T05:30", "11-08T06:30"]],
    ["Australia/Lord_Howe", "45 1", "2027-04-02", ["04-02T14:45", "04-03T14:45", "04-04T15:15"]],
  ])("a time that %s has twice runs once", ([zone, time, day, expected]) => {
    const end = new Date(Date.parse(day) + 3 * 1440 * MINUTE).toISOString();
    expect(live(`${time} * * *`, zone, day, end)).toEqual(expected);
  });

  test.for([
    ["2027-03-27T23:30Z", "2027-03-28T03:30Z"],
    ["2027-10-30T23:30Z", "2027-10-31T03:30Z"],
  ])("an hourly schedule runs each real hour from %s", ([from, to]) => {
    const hours = live("0 * * * *", "Europe/Berlin", from, to).map((time) => time.slice(6));
    expect(hours).toEqual(["00:00", "01:00", "02:00", "03:00"]);
  });

  test.for(["30 2 * * *", "0,30 1-3 * * *", "*/20 2 * * *", "15 */2 * * *", "*/15 * * * *"])(
    "the due times of %s do not depend on when they are looked for",
    (cron) => {
      for (const from of ["2027-03-27T22:01Z", "2027-10-30T22:01Z"]) {
        const end = Date.parse(from) + 365 * MINUTE;
        const chain = listDueTimes({ cron, timezone: "Europe/Berlin" }, Date.parse(from), 40)
          .filter((time) => Date.parse(time) < end)
          .map((time) => time.slice(5, 16));

        expect(live(cron, "Europe/Berlin", from, new Date(end).toISOString(), 3)).toEqual(chain);
        expect(new Set(chain).size).toBe(chain.length);
      }
    },
  );
});

test("a jump of years makes one catch-up, and is not counted out", () => {
  const schedule = { cron: "* * * * * *", timezone: "UTC", run_count: 0 };
  planFromNow(schedule, NOW);

  recordDueTimes(schedule, Date.parse("2040-01-01T00:00:00.500Z"));

  expect(schedule).toMatchObject({ run_count: 1, next_due_at: "2040-01-01T00:00:01.000Z" });
  expect(schedule.last_run).toMatchObject({ trigger: "catch_up", due_count: undefined });
});

test.for([
  ["18:30", "2027-01-10T17:30:00.000Z"],
  ["3:00", "2027-01-11T02:00:00.000Z"],
  ["2027-07-01T03:00", "2027-07-01T01:00:00.000Z"],
  [" 2027-07-01 03:00:05 ", "2027-07-01T01:00:05.000Z"],
  ["2027-07-01t03:00z", "2027-07-01T03:00:00.000Z"],
  ["2027-07-01T03:00-04:00", "2027-07-01T07:00:00.000Z"],
])("`at` takes %j", ([at, expected]) => {
  expect(parseTiming({ at, timezone: "Europe/Berlin" }, NOW).at).toBe(expected);
});

test.for([
  [{ cron: "0 0 31 2 *" }, /never fires/],
  [{ cron: "0 0 31 4,6 *" }, /never fires/],
  [{ cron: "0 0 0 1 1 * 2020" }, /never fires/],
  [{ cron: "61 * * * *" }, /not a cron expression.*minute: 61/],
  [{ cron: "" }, /not a cron expression/],
  [{ cron: "@reboot" }, /not a cron expression/],
  [{ cron: "2030-01-01T00:00:00" }, /is a time/],
  [{ cron: "@daily", timezone: "Mars/Olympus" }, /not a time zone/],
  [{ at: "2027-02-31T03:00" }, /not a time/],
  [{ at: "tomorrow" }, /not a time/],
  [{ at: "2020-01-01T03:00" }, /is past/],
  [{ at: "1960-01-01T03:00" }, /is past|not a time/],
  [{ at: "03:00", cron: "@daily" }, /either/],
  [{}, /either/],
])("%j is refused", ([timing, cause]) => {
  expect(() => parseTiming(timing, NOW)).toThrow(cause);
});
