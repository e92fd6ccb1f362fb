import type { Config } from "../../config/schema.ts";
import type { Summary } from "../../store/summary.ts";
import type { Api } from "../api.ts";
import { loadStartTime, pruneStartTimes } from "./cursor.ts";
import { parseReceivers } from "./receiver.ts";
import { WebhookSender } from "./webhook-sender.ts";

/**
 * Keeps a sender for each receiver in the config, and tells them of each session that the index
 * finds changed. The server's first scan finds every session, and so what was logged while no
 * server ran. It sets no timer of its own.
 */
export class Webhooks {
  private senders: WebhookSender[] = [];
  /** The config that `senders` were made from. */
  private config?: Config;
  private readonly unsubscribe: () => void;

  /** `warn` shows the operator a mistake in a receiver's entry. */
  constructor(
    private readonly api: Api,
    private readonly warn: (line: string) => void,
  ) {
    this.applyLatestConfig();
    this.unsubscribe = api.workers.index.onChange((_id, summary) => {
      this.applyLatestConfig();
      if (summary) this.notifySenders(summary);
    });
  }

  /** The number of deliveries, one for each receiver and session, that wait for a retry. */
  get failingCount(): number {
    return this.senders.reduce((sum, sender) => sum + sender.failingCount, 0);
  }

  stop(): void {
    this.unsubscribe();
    for (const sender of this.senders) sender.stop();
  }

  private notifySenders({ session }: Summary): void {
    for (const sender of this.senders) {
      if (session.updated_at >= sender.startTime) sender.enqueue(session.id, session.cursor);
    }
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
    const receivers = parseReceivers(config, api.env);
    const keys = receivers.map(({ key }) => key);
    pruneStartTimes(api.config, keys);

    for (const sender of this.senders) sender.stop();
    this.senders = receivers.flatMap((receiver) => {
      // A receiver with a mistake gets its start time too, so that it misses nothing once mended.
      const startTime = loadStartTime(api.config, receiver.key);
      if (receiver.problem === undefined) return [new WebhookSender(api, receiver, startTime)];

      const line = `${receiver.label} gets nothing until this is mended: ${receiver.problem}.`;
      api.log.warn({}, line);
      this.warn(line);
      return [];
    });

    for (const summary of api.workers.index.newestFirst()) this.notifySenders(summary);
  }
}
