// What a session itself has asked of models: when, of which model, and for whom.
import type { SessionEvent } from "../contract/events.ts";
import type { Usage } from "../contract/messages.ts";

/** Every time zone's day begins on a quarter of an hour, so no entry lies in two days. */
const QUARTER_HOUR_MS = 15 * 60_000;

/** A run of turns and requests with one model and one token, within a quarter of an hour. */
export interface LedgerEntry extends Usage {
  /** The times of the earliest and the latest, in milliseconds since 1970. */
  from: number;
  to: number;
  model?: string;
  /** The name of the token that started the turn. A delegate's own log does not have it. */
  token?: string;
  turns: number;
}

export interface Ledger {
  entries: LedgerEntry[];
  /** The session's model, and the token that last gave it work. */
  model?: string;
  token?: string;
}

/** From `since` up to but not including `before`, in milliseconds since 1970. */
export interface Period {
  since: number;
  before: number;
}

const ALL_TIME: Period = { since: -Infinity, before: Infinity };

/** Whether this is the notice with which a fork or an import ends the history that it copied. */
export function isEndOfCopy(event: SessionEvent): boolean {
  return event.type === "notice" && (event.code === "forked" || event.code === "imported");
}

/** Returns the request to a model that an event records, if it records one. */
export function getModelUse(event: SessionEvent): { usage?: Usage; model?: string } | undefined {
  if (event.type === "usage.added") return event;
  if (event.type === "context.rewritten") return event.summary;
  if (event.type === "message.added" && event.message.role === "assistant") return event.message;
  return undefined;
}

/** Applies one event to a ledger, in place. What is spent outside `period` is left out. */
export function foldLedger(ledger: Ledger, event: SessionEvent, period: Period = ALL_TIME): void {
  if (isEndOfCopy(event)) ledger.entries = [];

  if (event.type === "session.created" || event.type === "session.updated") {
    ledger.model = event.setup.model ?? ledger.model;
  }

  const startsTurn = event.type === "turn.started" && !event.is_command;
  if (event.type === "session.created" || event.type === "turn.started") {
    ledger.token = event.by?.token ?? ledger.token;
  }

  const use = getModelUse(event);
  const usage = use?.usage;
  if (!startsTurn && !usage) return;

  const at = Date.parse(event.at);
  const isInPeriod = at >= period.since && at < period.before;
  if (!isInPeriod) return;

  const entry = openEntry(ledger, at, use?.model ?? ledger.model);
  if (startsTurn) entry.turns++;
  if (usage) accumulateUsage(entry, usage);
}

/** Adds `more` to `sum`, in place. The sum has a cost only if one of them has. */
export function accumulateUsage(sum: Usage, more: Usage): void {
  sum.input_tokens += more.input_tokens;
  sum.output_tokens += more.output_tokens;
  sum.cached_tokens += more.cached_tokens;
  if (more.cost !== undefined) sum.cost = (sum.cost ?? 0) + more.cost;
}

/** Returns the last entry, widened to `at`, if it can take what happened then. Else adds one. */
function openEntry({ entries, token }: Ledger, at: number, model: string | undefined): LedgerEntry {
  const last = entries.at(-1);
  const isSameQuarter = last !== undefined && getQuarter(last.from) === getQuarter(at);

  if (isSameQuarter && last.model === model && last.token === token) {
    last.from = Math.min(last.from, at);
    last.to = Math.max(last.to, at);
    return last;
  }

  const counts = { turns: 0, input_tokens: 0, output_tokens: 0, cached_tokens: 0 };
  const entry = { from: at, to: at, model, token, ...counts };
  entries.push(entry);
  return entry;
}

/** Numbers the quarters of an hour since 1970. */
export function getQuarter(at: number): number {
  return Math.floor(at / QUARTER_HOUR_MS);
}
