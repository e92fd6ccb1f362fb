import type { Chi, Schemas } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { formatTsvLine } from "../io/escape.ts";
import { parseMomentFlag } from "../io/moment.ts";
import { formatCost, shortenId } from "../io/output.ts";
import { choiceOption, examples, type FormatFlags, formatOption } from "../options.ts";

type Grouping = Schemas["UsageGrouping"];
type Report = Pick<Schemas["UsageReport"], "items" | "total">;

interface UsageQuery {
  since?: string;
  before?: string;
  by: Grouping;
  timezone?: string;
}

interface UsageFlags extends FormatFlags, Omit<UsageQuery, "timezone"> {
  tz?: string;
}

const HEADINGS: Record<Grouping, string> = {
  session: "SESSION",
  model: "MODEL",
  dir: "FOLDER",
  day: "DAY",
  token: "TOKEN",
};

/** `chi usage`: adds up turns, tokens and cost. */
export function usageCommand(cli: Cli): Command {
  const groupings = Object.keys(HEADINGS);

  return new Command("usage")
    .description("add up the turns, tokens and cost of all sessions")
    .option("--since <time>", "from this age or date on, such as 24h or 7d", parseMomentFlag)
    .option("--before <time>", "up to this age or date, such as 2026-02-01", parseMomentFlag)
    .addOption(choiceOption("--by <what>", "what gets a row", groupings).default("session"))
    .option("--tz <zone>", "the time zone of the days in --by day (default: this machine's)")
    .addOption(formatOption("tsv"))
    .addHelpText("after", examples("chi usage --since 24h", "chi usage --since 30d --by day"))
    .action((flags: UsageFlags) => printUsage(cli, flags));
}

/** Returns a report with the items of all its pages. */
export async function fetchUsage(chi: Chi, query: UsageQuery): Promise<Report> {
  const { items, total, ...first } = await chi.call("get", "/v1/usage", { query });

  let page_token = first.next_page_token;
  while (page_token !== null) {
    const page = await chi.call("get", "/v1/usage", { query: { ...query, page_token } });
    items.push(...page.items);
    page_token = page.next_page_token;
  }
  return { items, total };
}

async function printUsage(cli: Cli, { since, before, by, tz, format }: UsageFlags): Promise<void> {
  const timezone = tz ?? (by === "day" ? getLocalTimeZone() : undefined);
  const report = await fetchUsage(await cli.connect(), { since, before, by, timezone });

  if (format === "json") cli.out.json(report);
  else if (format === "tsv") printTsv(cli, report);
  else printTable(cli, report, by);
}

/** Returns undefined where `TZ` holds something that has no name. */
function getLocalTimeZone(): string | undefined {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return timeZone === "Etc/Unknown" ? undefined : timeZone;
}

function printTsv(cli: Cli, { items }: Report): void {
  for (const { key, turns, input_tokens, cached_tokens, output_tokens, cost, title } of items) {
    const fields = [key, turns, input_tokens, cached_tokens, output_tokens, cost, title];
    cli.out.line(formatTsvLine(fields.map((field) => String(field ?? ""))));
  }
}

function printTable(cli: Cli, { items, total }: Report, by: Grouping): void {
  const about = by === "session" ? "ABOUT" : "";
  const rows = [[HEADINGS[by], "TURNS", "INPUT", "CACHED", "OUTPUT", "COST", about]];

  for (const item of items) {
    const name = by === "session" ? shortenId(item.key) : item.key || "(unknown)";
    const parent = item.parent_id ? `(delegate of ${shortenId(item.parent_id)}) ` : "";
    rows.push([name, ...formatFigures(item), `${parent}${item.title ?? ""}`]);
  }
  cli.out.table([...rows, ["total", ...formatFigures(total)]]);
}

function formatFigures(figures: Schemas["UsageTotal"]): string[] {
  const { turns, input_tokens, cache_hit_share: share, output_tokens, cost } = figures;
  const cached = share === undefined ? "-" : `${Math.round(share * 100)}%`;
  return [String(turns), String(input_tokens), cached, String(output_tokens), formatCost(cost)];
}
