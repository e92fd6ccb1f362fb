import type { Config } from "../../config/schema.ts";
import type { Summary } from "../../store/summary.ts";
import type { Api } from "../api.ts";
import { Courier } from "./courier.ts";
import { receiversOf } from "./receiver.ts";
import { forgetOthers, startTimeOf } from "./start-times.ts";

/**
 * Keeps a courier for each receiver in the config, and tells them of each session that the index finds changed.
 * The server's first scan finds them all, and so what was logged while no server ran. It sets no timer of its own.
 */
export class Webhooks {
  private couriers: Courier[] = [];
  private config?: Config;
  private readonly unsubscribe: () => void;

  constructor(
    private readonly api: Api,
    private readonly warn: (line: string) => void,
  ) {
    this.followConfig();
    this.unsubscribe = api.hub.index.onChange((_id, summary) => {
      this.followConfig();
      if (summary) this.announce(summary);
    });
  }

  /** How many pairs of a receiver and a session are waiting to be tried again. */
  get failing(): number {
    return this.couriers.reduce((sum, courier) => sum + courier.failing, 0);
  }

  stop(): void {
    this.unsubscribe();
    for (const courier of this.couriers) courier.stop();
  }

  private announce({ session }: Summary): void {
    for (const courier of this.couriers)
      if (session.updated_at >= courier.since) courier.visit(session.id, session.cursor);
  }

  private followConfig(): void {
    const config = this.api.config.latest();
    if (config === this.config) return;
    try {
      if (JSON.stringify(config.webhooks) !== JSON.stringify(this.config?.webhooks))
        this.replaceCouriers(config);
      this.config = config;
    } catch (error) {
      // As on a full disk. The index must go on, and the next change tries again.
      this.api.log.error({ err: error }, "cannot set up webhooks");
    }
  }

  private replaceCouriers(config: Config): void {
    const { api } = this;
    const receivers = receiversOf(config, api.env);
    forgetOthers(
      api.config,
      receivers.map(({ key }) => key),
    );
    for (const courier of this.couriers) courier.stop();
    this.couriers = receivers.flatMap((receiver) => {
      const since = startTimeOf(api.config, receiver.key);
      if (receiver.problem === undefined) return new Courier(api, receiver, since);
      const line = `${receiver.label} gets nothing until this is mended: ${receiver.problem}.`;
      api.log.warn({}, line);
      this.warn(line);
      return [];
    });
    for (const summary of api.hub.index.newestFirst()) this.announce(summary);
  }
}
