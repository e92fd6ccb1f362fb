import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../contract/refusal.ts";
import type { Order, OrderResult } from "../engine/peers.ts";
import { newId } from "../session/ids.ts";
import { findOwner } from "../store/owner.ts";
import type { Store } from "../store/store.ts";
import type { WorkerConnection } from "./connection.ts";
import type { Pool } from "./pool.ts";

const PATIENCE_MS = 45_000;
const MOST_DEATHS = 5;

/** Brings an order to the worker that holds its session, or to one that will take it. */
export class Dispatcher {
  /** The worker that last answered for each session, until it lets go or dies. */
  readonly owners = new Map<string, WorkerConnection>();
  private readonly solos = new Map<string, Promise<WorkerConnection | undefined>>();

  constructor(
    private readonly store: Store,
    private readonly pool: Pool,
  ) {}

  /** The worker that holds a session now, if any. Starts none. */
  async owner(id: string): Promise<WorkerConnection | undefined> {
    const known = this.owners.get(id);
    if (known?.open) return known;
    const owner = findOwner(this.store.sessionDir(id));
    return owner && this.pool.connect(owner.socket);
  }

  /**
   * How far a session's worker has said that its log is on disk, if it will also tell of what follows. Reading no
   * further saves a sync, which would wait for the worker's own.
   */
  vouched(id: string): number | undefined {
    return (this.owners.get(id)?.open && this.store.cachedView(id)?.log.durable) || undefined;
  }

  async order(id: string, given: Order): Promise<OrderResult> {
    // A worker may die after it has written and before it has replied; the receipt makes the repeat harmless.
    const repeatable = given.type === "send" || given.type === "note" || given.type === "answer";
    const order =
      repeatable && !given.receipt
        ? { ...given, receipt: { key: newId("k"), request: "" } }
        : given;
    const needsOwner = order.type === "restart" || order.type === "release";
    const deadline = Date.now() + PATIENCE_MS;
    let [solo, deaths] = [false, 0];
    for (
      let pause = 1;
      Date.now() < deadline && deaths < MOST_DEATHS;
      pause = Math.min(pause * 2, 200)
    ) {
      const owner = await this.owner(id);
      if (!owner && needsOwner) return {};
      const link = owner ?? (await (solo ? this.soloFor(id) : this.pool.shared()));
      const reply = await link?.order(id, order);
      if (reply?.refusal)
        throw new Refusal(reply.refusal.code, reply.refusal.detail, reply.refusal.fields);
      if (reply?.result) return reply.result;
      this.owners.delete(id);
      if (!reply) deaths++;
      if (reply?.redirect === "solo") solo = true;
      else if (link && reply?.redirect === "full") this.pool.retire(link);
      else await sleep(pause);
    }
    throw new Refusal(
      "unavailable",
      "No worker could take the session. The worker's log may say why; try again.",
    );
  }

  /** Orders that arrive together share the worker that is being started for their session. */
  private soloFor(id: string): Promise<WorkerConnection | undefined> {
    const starting = this.solos.get(id) ?? this.pool.solo().finally(() => this.solos.delete(id));
    this.solos.set(id, starting);
    return starting;
  }
}
