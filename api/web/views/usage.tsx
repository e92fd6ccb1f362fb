import type { Chi, Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatCost, formatCount, formatPlural } from "../content/format.ts";
import { Problem } from "../content/problem.tsx";
import type { Client } from "../state/account.ts";
import { getSessionLink } from "../state/route.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { SelectField } from "./fields.tsx";
import { Pane } from "./pane.tsx";
import { TopBar } from "./top-bar.tsx";

type Figures = Schemas["UsageTotal"];
type Grouping = Schemas["UsageGrouping"];

const PERIODS = [7, 30, 90];
const MAX_ROWS = 100;

const GROUPINGS: Array<[Grouping, string]> = [
  ["session", "Session"],
  ["model", "Model"],
  ["dir", "Folder"],
  ["token", "Token"],
  ["day", "Day"],
];

interface Day {
  date: Date;
  /** Absent for a day on which nothing ran. */
  figures?: Figures;
}

interface Report {
  days: Day[];
  by: Grouping;
  table: Schemas["UsageReport"];
}

const countTokens = (figures: Figures): number => figures.input_tokens + figures.output_tokens;

const formatDay = (date: Date): string =>
  date.toLocaleDateString(undefined, { day: "numeric", month: "short" });

/** The browser's own midnights, up to today's. */
function listDates(count: number): Date[] {
  const now = new Date();
  return Array.from({ length: count }, (_, place) => {
    return new Date(now.getFullYear(), now.getMonth(), now.getDate() - count + 1 + place);
  });
}

/** As the server names a day: `2026-01-15`. */
function toKey(date: Date): string {
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return parts.map((part) => `${part}`.padStart(2, "0")).join("-");
}

async function fetchReport(
  chi: Chi,
  period: number,
  by: Grouping,
  signal: AbortSignal,
): Promise<Report> {
  const dates = listDates(period);
  const since = dates[0]?.toISOString();
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;

  const fetchBy = (by: Grouping): Promise<Schemas["UsageReport"]> => {
    const query = { since, by, limit: MAX_ROWS, ...(by === "day" && { timezone }) };
    return chi.call("get", "/v1/usage", { query, signal });
  };
  const [daily, table] = await Promise.all([fetchBy("day"), fetchBy(by)]);

  const days = dates.map((date) => {
    return { date, figures: daily.items.find(({ key }) => key === toKey(date)) };
  });
  return { days, by, table };
}

/** A bar for each day. The table, grouped by day, has the same figures as text. */
function Chart({ days, measure }: { days: Day[]; measure: "Cost" | "Tokens" }): VNode {
  const format = measure === "Cost" ? formatCost : formatCount;
  const getValue = ({ figures }: Day): number => {
    if (!figures) return 0;
    return measure === "Cost" ? (figures.cost ?? 0) : countTokens(figures);
  };
  const highest = Math.max(...days.map(getValue));
  const caption = `${measure} by day, up to ${format(highest)}`;
  const ends = [days[0], days.at(-1)].map((day) => day && formatDay(day.date));

  return (
    <figure class="chart">
      <figcaption>{caption}</figcaption>
      <svg
        role="img"
        aria-label={caption}
        viewBox={`0 0 ${days.length} 1`}
        preserveAspectRatio="none"
      >
        {days.map((day, place) => {
          const value = getValue(day);
          // A day with very little can still be told from one with nothing.
          const height = value === 0 ? 0 : Math.max(value / highest, 0.015);
          return (
            <rect key={place} x={place + 0.12} y={1 - height} width={0.76} height={height}>
              <title>{`${formatDay(day.date)}: ${format(value)}`}</title>
            </rect>
          );
        })}
      </svg>
      <p>
        <span>{ends[0]}</span> <span>{ends[1]}</span>
      </p>
    </figure>
  );
}

function Table({ report: { by, table } }: { report: Report }): VNode {
  const hasCost = table.total.cost !== undefined;

  return (
    <>
      <table class="figures">
        <thead>
          <tr>
            <th>{GROUPINGS.find(([grouping]) => grouping === by)?.[1]}</th>
            <th>Turns</th>
            <th>Tokens</th>
            {hasCost && <th>Cost</th>}
          </tr>
        </thead>
        <tbody>
          {table.items.map((item) => (
            <tr key={item.key}>
              <td>
                {by === "session" ? (
                  <a href={getSessionLink(item.key)}>{item.title || item.key.slice(0, 8)}</a>
                ) : (
                  item.key || "Not known"
                )}
              </td>
              <td>{item.turns}</td>
              <td>{formatCount(countTokens(item))}</td>
              {hasCost && <td>{item.cost?.toFixed(4) ?? "–"}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      {table.next_page_token && <p class="muted">These are the {MAX_ROWS} that used the most.</p>}
    </>
  );
}

function describeTotal({ turns, input_tokens, output_tokens, cost }: Figures): string {
  const parts = [
    formatPlural(turns, "turn"),
    `${formatCount(input_tokens)} tokens in`,
    `${formatCount(output_tokens)} out`,
    cost !== undefined && `cost ${formatCost(cost)}`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** What all sessions have used. */
export function UsagePage({ client: { chi } }: { client: Client }): VNode {
  const [period, setPeriod] = useState(30);
  const [by, setBy] = useState<Grouping>("session");
  const { value, error } = useLoaded(
    (signal) => fetchReport(chi, period, by, signal),
    [period, by],
  );
  const total = value?.table.total;

  return (
    <main class="page">
      <TopBar title="Usage" />
      <Pane label="Usage">
        <div class="fields">
          <SelectField
            label="Period"
            options={PERIODS.map((days) => [`${days}`, `Last ${days} days`])}
            value={`${period}`}
            onChange={(days) => setPeriod(Number(days))}
          />
          <SelectField
            label="A row for each"
            options={GROUPINGS}
            value={by}
            onChange={(chosen) => setBy(GROUPINGS.find(([one]) => one === chosen)?.[0] ?? by)}
          />
        </div>
        <Problem text={error} />
        {value?.table.items.length === 0 && <p class="empty">Nothing has run in this period.</p>}
        {value && total && value.table.items.length > 0 && (
          <>
            <h2>{describeTotal(total)}</h2>
            <Chart days={value.days} measure={total.cost ? "Cost" : "Tokens"} />
            <Table report={value} />
          </>
        )}
      </Pane>
    </main>
  );
}
