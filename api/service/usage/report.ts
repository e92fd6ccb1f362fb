// Adds up the ledgers that the session index holds. Only a period's edge takes a look at a log.
import { parseMoment } from "../../contract/period.ts";
import { Refusal } from "../../contract/refusal.ts";
import type {
  UsageGrouping,
  UsageGroupTotal,
  UsageReport,
  UsageTotal,
} from "../../contract/usage.ts";
import {
  accumulateUsage,
  foldLedger,
  type Ledger,
  type LedgerEntry,
  type Period,
} from "../../session/ledger.ts";
import type { SessionIndex } from "../../store/session-index.ts";
import type { Store } from "../../store/store.ts";
import type { Summary } from "../../store/summary.ts";
import { getCheckoutFolder } from "../../workspace/worktrees/record.ts";
import type { CallContext } from "../api.ts";
import { isVisible } from "../confined/access.ts";
import { type PageRequest, paginateArray } from "../paging.ts";
import { Calendar } from "./calendar.ts";

/** An imported log can name any session as its parent, itself included. */
const MAX_ANCESTORS = 16;

export interface UsageQuery extends PageRequest {
  since?: string;
  before?: string;
  by: UsageGrouping;
  timezone: string;
}

type GetKey = (summary: Summary, entry: LedgerEntry) => string;

/** Returns what the sessions that the caller may see have spent in a period. */
export async function reportUsage(call: CallContext, query: UsageQuery): Promise<UsageReport> {
  const { store, workers } = call.api;
  const period = parsePeriod(query);
  const getKey = chooseKey(workers.index, query);
  await workers.index.refresh();

  const groups = new Map<string, UsageGroupTotal>();
  const total = createItem("");
  for (const summary of workers.index.newestFirst()) {
    if (!isVisible(call.by, summary.session)) continue;

    for (const entry of findEntries(store, summary, period)) {
      const key = getKey(summary, entry);
      let group = groups.get(key);
      if (!group) {
        group = createItem(key);
        groups.set(key, group);
      }

      addEntry(group, entry);
      addEntry(total, entry);
    }
  }

  const sorted = [...groups.values()].sort(query.by === "day" ? compareKeys : compareSpending);
  const { items, next_page_token } = paginateArray(sorted, query);
  const describe = (item: UsageGroupTotal): UsageGroupTotal => {
    const session = query.by === "session" ? workers.index.get(item.key)?.session : undefined;
    const title = session && (session.title ?? session.preview);
    return { key: item.key, title, parent_id: session?.parent_id ?? undefined, ...round(item) };
  };
  return { items: items.map(describe), next_page_token, total: round(total) };
}

function parsePeriod(query: UsageQuery): Period {
  const since = query.since === undefined ? -Infinity : parseMoment(query.since);
  const before = query.before === undefined ? Infinity : parseMoment(query.before);

  if (since > before) {
    throw new Refusal("invalid_request", "The period ends before it starts. Swap its two ends.");
  }
  return { since, before };
}

function chooseKey(index: SessionIndex, { by, timezone }: UsageQuery): GetKey {
  // This refuses an unknown zone. Loading the zones takes tens of milliseconds, which UTC skips.
  if (timezone !== "UTC") Calendar.of(timezone);

  switch (by) {
    case "session":
      return ({ session }) => session.id;
    case "model":
      return (_summary, { model }) => model ?? "";
    case "dir":
      return ({ session }) => getCheckoutFolder(session.dir, session.worktree);
    case "day":
      return (_summary, { from }) => Calendar.of(timezone).getDay(from);
    case "token":
      return (summary, entry) => entry.token ?? findParentToken(index, summary, entry.from) ?? "";
  }
}

/** A delegate works for the token whose turn its parent was in at the time. */
function findParentToken(index: SessionIndex, delegate: Summary, at: number): string | undefined {
  let current = delegate;

  for (let count = 0; count < MAX_ANCESTORS; count++) {
    const parent = index.get(current.session.parent_id ?? "");
    if (!parent) return undefined;

    const token = parent.ledger.findLast(({ from }) => from <= at)?.token;
    if (token !== undefined) return token;
    current = parent;
  }
  return undefined;
}

/** Returns what a session spent in the period. */
function findEntries(store: Store, summary: Summary, period: Period): readonly LedgerEntry[] {
  const isInside = ({ from, to }: LedgerEntry): boolean =>
    from >= period.since && to < period.before;
  if (summary.ledger.every(isInside)) return summary.ledger;

  const touched = summary.ledger.filter(
    ({ from, to }) => to >= period.since && from < period.before,
  );
  if (touched.every(isInside)) return touched;

  return readEntries(store, summary.session.id, period) ?? touched;
}

/** Reads a period's entries from the log. Returns undefined if the log is damaged or gone. */
function readEntries(store: Store, id: string, period: Period): LedgerEntry[] | undefined {
  const ledger: Ledger = { entries: [] };

  try {
    for (const event of store.view(id).log.events(0)) foldLedger(ledger, event, period);
    return ledger.entries;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function createItem(key: string): UsageGroupTotal {
  return { key, turns: 0, input_tokens: 0, output_tokens: 0, cached_tokens: 0, cost: undefined };
}

function addEntry(sum: UsageTotal, entry: LedgerEntry): void {
  sum.turns += entry.turns;
  accumulateUsage(sum, entry);
}

/** Adds the share of cache hits, and drops the noise that a sum of fractions gathers. */
function round({
  turns,
  input_tokens,
  output_tokens,
  cached_tokens,
  cost,
}: UsageTotal): UsageTotal {
  const share = Math.round((cached_tokens / input_tokens) * 1000) / 1000;

  return {
    turns,
    input_tokens,
    output_tokens,
    cached_tokens,
    cost: cost && Math.round(cost * 1e10) / 1e10,
    cache_hit_share: input_tokens > 0 ? share : undefined,
  };
}

function compareKeys(a: UsageGroupTotal, b: UsageGroupTotal): number {
  return a.key < b.key ? -1 : 1;
}

/** The costliest first. Where there are no prices, the one with the most tokens. */
function compareSpending(a: UsageGroupTotal, b: UsageGroupTotal): number {
  const costGap = (b.cost ?? 0) - (a.cost ?? 0);
  return costGap || b.input_tokens + b.output_tokens - (a.input_tokens + a.output_tokens);
}
