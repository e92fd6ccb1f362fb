// Every metric that chi exposes. Dashboards are written against these names and labels.
import { setImmediate } from "node:timers/promises";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { SessionEvent } from "../../contract/events.ts";
import { Refusal } from "../../contract/refusal.ts";
import { type Session, SessionStatus } from "../../contract/sessions.ts";
import { ENDINGS } from "../../contract/turns.ts";
import type { CallContext } from "../../service/api.ts";
import { isVisible } from "../../service/confined/access.ts";
import { copiedUntil } from "../../session/fork.ts";
import { getModelUse } from "../../session/ledger.ts";
import { findOwner } from "../../store/owner.ts";
import type { Store } from "../../store/store.ts";

const TOKEN_KINDS = ["input", "cached", "output"] as const;
const TOOL_STATUSES = ["ok", "error", "denied"];

export interface RequestSample {
  /** The `operationId`, where a route of the contract matched. */
  operation?: string;
  status: number;
  ms: number;
}

/** Reads the store, and returns all metrics in Prometheus's text format. */
export async function scrape(
  { api, by }: CallContext,
  counters: Counters | undefined,
): Promise<string> {
  await api.workers.index.refresh();
  const sessions = [...api.workers.index.newestFirst()].map(({ session }) => session);

  // The process and its counters tell of everyone's work.
  if (by.confined !== undefined) {
    const own = sessions.filter((session) => isVisible(by, session));
    return formatMetrics([measureSessions(api.store, own)]);
  }

  const registries = [measureProcess(api.version), measureSessions(api.store, sessions)];
  if (counters) {
    await counters.countNewEvents(api.store, sessions);
    registries.push(counters.registry);
  }
  return formatMetrics(registries);
}

/** For scripts that match lines as text, there are no blank lines and `le` is the last label. */
async function formatMetrics(registries: Registry[]): Promise<string> {
  const text = await Registry.merge(registries).metrics();
  return text.replace(/\n+/g, "\n").replace(/\{(le="[^"]*"),([^}]*)\}/g, "{$2,$1}");
}

/** What has happened since the server started. */
export class Counters {
  readonly registry = new Registry();

  readonly failingWebhooks = new Gauge({
    name: "chi_webhooks_failing",
    help: "Webhook deliveries that wait for a retry.",
    registers: [this.registry],
  });

  // By `operationId` and never by path, so that the number of series is bounded.
  private readonly requests = new Counter({
    name: "chi_http_requests_total",
    help: "Requests answered.",
    labelNames: ["operation", "status"],
    registers: [this.registry],
  });

  private readonly requestSeconds = new Histogram({
    name: "chi_http_request_duration_seconds",
    help: "Time to the end of an answer.",
    labelNames: ["operation"],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300],
    registers: [this.registry],
  });

  private readonly turns = new Counter({
    name: "chi_turns_total",
    help: "Turns ended.",
    labelNames: ["status"],
    registers: [this.registry],
  });

  private readonly toolCalls = new Counter({
    name: "chi_tool_calls_total",
    help: "Tool calls ended.",
    labelNames: ["status"],
    registers: [this.registry],
  });

  private readonly tokens = new Counter({
    name: "chi_tokens_total",
    help: "Tokens; input includes cached.",
    labelNames: ["kind"],
    registers: [this.registry],
  });

  private readonly cost = new Counter({
    name: "chi_cost_total",
    help: "Cost, in the currency of the configured prices.",
    registers: [this.registry],
  });

  private readonly firstTokenSeconds = new Histogram({
    name: "chi_first_token_seconds",
    help: "Time to a reply's first token.",
    buckets: [0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300],
    registers: [this.registry],
  });

  /** The last `seq` that has been counted, by session. */
  private readonly countedSeqs = new Map<string, number>();

  constructor(private readonly startTime: string) {
    // Prometheus cannot see the step with which a series appears, so these start at 0.
    for (const status of ENDINGS) this.turns.inc({ status }, 0);
    for (const status of TOOL_STATUSES) this.toolCalls.inc({ status }, 0);
    for (const kind of TOKEN_KINDS) this.tokens.inc({ kind }, 0);
  }

  countRequest({ operation = "other", status, ms }: RequestSample): void {
    this.requests.inc({ operation, status });
    this.requestSeconds.observe({ operation }, ms / 1000);
  }

  /** Counts what is new in the logs. A scrape does this, so that a turn pays nothing for it. */
  async countNewEvents(store: Store, sessions: readonly Session[]): Promise<void> {
    for (const id of this.countedSeqs.keys()) {
      if (!store.has(id)) this.countedSeqs.delete(id);
    }

    for (const { id, updated_at, cursor } of sessions) {
      if (updated_at < this.startTime || cursor <= (this.countedSeqs.get(id) ?? 0)) continue;

      this.countSession(store, id);
      // Other requests get their turn between two logs.
      await setImmediate();
    }
  }

  private countSession(store: Store, id: string): void {
    try {
      const { log } = store.view(id);
      const countedSeq = this.countedSeqs.get(id) ?? copiedUntil(log.events(0));
      this.countedSeqs.set(id, log.cursor);

      for (const event of log.events(countedSeq)) {
        if (event.at >= this.startTime) this.countEvent(event);
      }
    } catch (error) {
      // A session that is damaged, or was just deleted, adds nothing. The session list reports it.
      if (!(error instanceof Refusal) && store.has(id)) throw error;
    }
  }

  private countEvent(event: SessionEvent): void {
    if (event.type === "turn.ended") this.turns.inc({ status: event.status });
    if (event.type === "tool.finished") {
      this.toolCalls.inc({ status: event.message.tool_status ?? "ok" });
    }
    if (event.type === "message.added" && event.message.timing) {
      this.firstTokenSeconds.observe(event.message.timing.first_token_ms / 1000);
    }

    const usage = getModelUse(event)?.usage;
    if (!usage) return;

    for (const kind of TOKEN_KINDS) this.tokens.inc({ kind }, usage[`${kind}_tokens`]);
    this.cost.inc(usage.cost ?? 0);
  }
}

function measureProcess(version: string): Registry {
  const registry = new Registry();

  const build = addGauge(registry, "chi_build_info", "The server's version.", ["version"]);
  build.set({ version }, 1);

  const start = addGauge(registry, "process_start_time_seconds", "When the server started.");
  start.set(performance.timeOrigin / 1000);

  const memoryHelp = "The server's memory, without workers.";
  addGauge(registry, "process_resident_memory_bytes", memoryHelp).set(process.memoryUsage.rss());

  const { user, system } = process.cpuUsage();
  const cpu = new Counter({
    name: "process_cpu_seconds_total",
    help: "The server's CPU time.",
    registers: [registry],
  });
  cpu.inc((user + system) / 1e6);

  return registry;
}

function measureSessions(store: Store, sessions: readonly Session[]): Registry {
  const registry = new Registry();

  const byStatus = addGauge(registry, "chi_sessions", "Sessions that are not archived.", [
    "status",
  ]);
  for (const status of SessionStatus.options) byStatus.set({ status }, 0);
  for (const { archived, status } of sessions) {
    if (!archived) byStatus.inc({ status });
  }

  const pids = sessions.flatMap(({ id }) => findOwner(store.sessionDir(id))?.pid ?? []);
  const workerCount = new Set(pids).size;
  addGauge(registry, "chi_live_sessions", "Sessions that a worker holds.").set(pids.length);
  addGauge(registry, "chi_workers", "Worker processes that hold a session.").set(workerCount);

  const queuedTurns = sessions.reduce((sum, { queued }) => sum + queued, 0);
  addGauge(registry, "chi_queued_turns", "Turns that wait in a queue.").set(queuedTurns);

  return registry;
}

function addGauge(
  registry: Registry,
  name: string,
  help: string,
  labelNames: string[] = [],
): Gauge {
  return new Gauge({ name, help, labelNames, registers: [registry] });
}
