import { type Session, SessionStatus } from "../../contract/sessions.ts";
import type { Api } from "../../service/api.ts";
import type { Webhooks } from "../../service/notifications/webhooks.ts";
import { ownerOf } from "../../store/owner.ts";
import { Family } from "./exposition.ts";
import { RequestTally } from "./request-tally.ts";
import { WorkTally } from "./work-tally.ts";

const gauge = (name: string, help: string): Family => new Family(name, "gauge", help);

/** What a server counts while it runs. A local command has none. */
export class Counters {
  readonly requests = new RequestTally();
  readonly work = new WorkTally();

  constructor(readonly webhooks: Pick<Webhooks, "failing">) {}
}

function storeGauges({ hub }: Api, sessions: readonly Session[]): Family[] {
  const byStatus = gauge("chi_sessions", "Sessions that are not archived.").expect(
    "status",
    SessionStatus.options,
  );
  for (const { archived, status } of sessions) if (!archived) byStatus.add(1, { status });
  const owners = sessions.flatMap(({ id }) => ownerOf(hub.store.dirOf(id))?.pid ?? []);
  return [
    byStatus,
    gauge("chi_live_sessions", "Sessions that a worker holds.").add(owners.length),
    gauge("chi_workers", "Worker processes that hold a session.").add(new Set(owners).size),
    gauge("chi_queued_turns", "Turns that wait in a queue.").add(
      sessions.reduce((sum, { queued }) => sum + queued, 0),
    ),
  ];
}

function processFamilies({ version }: Api): Family[] {
  const { user, system } = process.cpuUsage();
  return [
    gauge("chi_build_info", "The server's version.").add(1, { version }),
    gauge("process_start_time_seconds", "When the server started.").add(
      performance.timeOrigin / 1000,
    ),
    gauge("process_resident_memory_bytes", "The server's memory, without workers.").add(
      process.memoryUsage.rss(),
    ),
    new Family("process_cpu_seconds_total", "counter", "The server's CPU time.").add(
      (user + system) / 1e6,
    ),
  ];
}

export async function metricsReport(api: Api): Promise<string> {
  const { index, store } = api.hub;
  await index.refresh();
  const sessions = [...index.newestFirst()].map(({ session }) => session);
  const families = [...processFamilies(api), ...storeGauges(api, sessions)];
  if ("counters" in api && api.counters instanceof Counters) {
    const { requests, work, webhooks } = api.counters;
    const failing = gauge("chi_webhooks_failing", "Webhook deliveries that wait for a retry.").add(
      webhooks.failing,
    );
    families.push(failing, ...requests.families(), ...(await work.families(store, sessions)));
  }
  return families.join("");
}
