// The part of the metrics that loads with the server. prom-client loads only when it is needed.
import type { Api, CallContext } from "../../service/api.ts";
import type { Webhooks } from "../../service/notifications/webhooks.ts";
import type { Counters, RequestSample } from "./registry.ts";

/** With no scrape, this many requests are held before they are moved into counters. */
const MAX_UNCOUNTED_REQUESTS = 10_000;

/** What a server counts while it runs. */
export class ServerMetrics {
  private readonly startTime = new Date().toISOString();
  private uncounted: RequestSample[] = [];
  private counters?: Counters;

  constructor(
    private readonly api: Api,
    private readonly webhooks: Pick<Webhooks, "failingCount">,
  ) {}

  countRequest(sample: RequestSample): void {
    this.uncounted.push(sample);
    if (this.uncounted.length !== MAX_UNCOUNTED_REQUESTS) return;

    this.updateCounters().catch((error) => {
      this.api.log.error({ err: error }, "cannot count requests");
    });
  }

  /** Returns the counters, with every request so far in them. */
  async updateCounters(): Promise<Counters> {
    const { Counters } = await import("./registry.ts");
    this.counters ??= new Counters(this.startTime);

    this.counters.failingWebhooks.set(this.webhooks.failingCount);
    for (const sample of this.uncounted) this.counters.countRequest(sample);
    this.uncounted = [];
    return this.counters;
  }
}

/** Returns the metrics in Prometheus's text format. A local command has only the gauges. */
export async function getMetricsText(
  call: CallContext,
  metrics: ServerMetrics | undefined,
): Promise<string> {
  const { scrape } = await import("./registry.ts");
  return scrape(call, await metrics?.updateCounters());
}
