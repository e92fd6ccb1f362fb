import type { Config } from "../../config/schema.ts";
import { getScheduleStore } from "../../store/schedule-store.ts";
import type { Summary } from "../../store/summary.ts";
import type { Api } from "../api.ts";
import { parseReceivers } from "./receiver.ts";
import { pruneStartingPoints, StartingPoint } from "./starting-point.ts";
import { WebhookSender } from "./webhook-sender.ts";

/**
 * Keeps a sender for each receiver in the config, and tells them of each session and schedule that
 * changes. The server's first scan finds every session, and so what was logged while no server ran.
 * It sets no timer of its own.
 */
export class Webhooks {
  private senders: WebhookSender[] = [];
  /** The config that `senders` were made from. */
  private config?: Config;
  private unwatchers: Array<() => void> = [];

  /** `warn` shows the operator a mistake in a receiver's entry. */
  constructor(
    private readonly api: Api,
    private readonly warn: (line: string) => void,
  ) {}

  /** This may scan the store, so whoever must hear of the first scan subscribes before. */
  start(): void {
    const { workers, store } = this.api;
    this.applyLatestConfig();

    const unwatchSessions = workers.index.onChange((_id, summary) => {
      this.applyLatestConfig();
      if (summary) this.notifyOfSession(summary);
    });
    const unwatchSchedules = getScheduleStore(store).watch((ids) => {
      this.applyLatestConfig();
      for (const id of ids) this.notifyOfSchedule(id);
    });
    this.unwatchers = [unwatchSessions, unwatchSchedules];
  }

  /** The number of deliveries, one for each receiver and session or schedule, that wait for a retry. */
  get failingCount(): number {
    return this.senders.reduce((sum, sender) => sum + sender.failingCount, 0);
  }

  stop(): void {
    for (const unwatch of this.unwatchers) unwatch();
    for (const sender of this.senders) sender.stop();
  }

  private notifyOfSession({ session }: Summary): void {
    for (const sender of this.senders) sender.addSession(session);
  }

  private notifyOfSchedule(id: string): void {
    for (const sender of this.senders) sender.addSchedule(id);
  }

  private applyLatestConfig(): void {
    const config = this.api.config.latest();
    if (config === this.config) return;

    try {
      const hasChanged = JSON.stringify(config.webhooks) !== JSON.stringify(this.config?.webhooks);
      if (hasChanged) this.replaceSenders(config);
      this.config = config;
    } catch (error) {
      // A full disk does this. The index must go on, and its next change tries again.
      this.api.log.error({ err: error }, "cannot set up webhooks");
    }
  }

  private replaceSenders(config: Config): void {
    const { api } = this;

    // Most servers have none, and start 6 ms sooner without the code for them.
    const receivers = config.webhooks.length > 0 ? parseReceivers(config, api.env) : [];
    const keys = receivers.map(({ key }) => key);
    pruneStartingPoints(api.config, keys);

    for (const sender of this.senders) sender.stop();
    this.senders = receivers.flatMap((receiver) => {
      // A receiver with a mistake gets its start too, so that it misses nothing once mended.
      const start = new StartingPoint(api, receiver.key);
      start.getHistory().catch((error) => api.log.error({ err: error }, "cannot set up a webhook"));
      if (receiver.problem === undefined) return [new WebhookSender(api, receiver, start)];

      const line = `${receiver.label} gets nothing until this is mended: ${receiver.problem}.`;
      api.log.warn({}, line);
      this.warn(line);
      return [];
    });

    if (this.senders.length === 0) return;

    for (const summary of api.workers.index.newestFirst()) this.notifyOfSession(summary);
    for (const { id, disabled } of getScheduleStore(api.store).list()) {
      if (disabled) this.notifyOfSchedule(id);
    }
  }
}
