import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../contract/refusal.ts";
import type { OrderResult } from "../engine/peers.ts";
import { newId } from "../session/ids.ts";
import { getLogFormat } from "../session/log-format.ts";
import { needsOwner, type Order } from "../session/orders.ts";
import { findOwner } from "../store/owner.ts";
import type { Store } from "../store/store.ts";
import type { WorkerConnection } from "./connection.ts";
import type { Pool } from "./pool.ts";
import { type OrderReply, readMachineClock } from "./protocol.ts";
import { FIRST_LEVEL, PROTOCOL_LEVEL, translateOrder } from "./protocol-level.ts";
import { CHECK_MS } from "./watchdog.ts";

const ORDER_TIMEOUT_MS = 45_000;
const MAX_WORKER_DEATHS = 5;
const MAX_PAUSE_MS = 200;
/** How long a worker has to take a sleeping session, before another may be asked instead. */
const OFFER_MS = 3000;

/** Brings an order to the worker that holds its session, or to one that will take it. */
export class Dispatcher {
  /** The worker that last spoke of each session, until it lets go or dies. */
  readonly owners = new Map<string, WorkerConnection>();
  /** The workers that are being started for one session each, by its id. */
  private readonly startingSolos = new Map<string, Promise<WorkerConnection | undefined>>();
  /** A session's id is here once for each caller of `keepAsleep`. */
  private readonly keptAsleep: string[] = [];

  constructor(
    private readonly store: Store,
    private readonly pool: Pool,
  ) {}

  /** Returns the worker that holds a session now, if any does. It starts none. */
  async connectToOwner(id: string): Promise<WorkerConnection | undefined> {
    const known = this.owners.get(id);
    if (known?.isOpen) return known;

    const owner = findOwner(this.store.sessionDir(id));
    return owner && this.pool.connect(owner.socket, owner.pid);
  }

  /**
   * Returns how much of a session's log its worker has said is on disk, if that worker will also
   * tell of what follows. Reading no further saves a sync, which would wait for the worker's own.
   */
  getSyncedSize(id: string): number | undefined {
    if (!this.owners.get(id)?.isOpen) return undefined;
    return this.store.cachedView(id)?.log.durable || undefined;
  }

  /** Runs `work`, during which this process does not wake the session of its own accord. */
  async keepAsleep<T>(id: string, work: () => Promise<T>): Promise<T> {
    this.keptAsleep.push(id);
    try {
      return await work();
    } finally {
      this.keptAsleep.splice(this.keptAsleep.indexOf(id), 1);
    }
  }

  /** Implements Peers.order. */
  async order(id: string, given: Order): Promise<OrderResult> {
    if (given.type === "wake" && this.keptAsleep.includes(id)) return {};

    const order = addReceipt(given);
    const deadline = Date.now() + ORDER_TIMEOUT_MS;
    let needsSolo = false;
    let deaths = 0;
    let owner: WorkerConnection | undefined;

    for (let attempt = 0; Date.now() < deadline && deaths < MAX_WORKER_DEATHS; attempt++) {
      owner = await this.connectToOwner(id);
      if (!owner && needsOwner(order)) return {};

      const worker = owner ?? (await (needsSolo ? this.startSolo(id) : this.pool.getShared()));
      const reply = worker && (await this.deliver(worker, id, order, worker === owner));
      if (reply?.result) return reply.result;
      if (reply?.refusal) throw Refusal.fromData(reply.refusal);

      this.owners.delete(id);
      if (!reply) deaths++;

      if (reply?.redirect === "solo") needsSolo = true;
      else if (worker && reply?.redirect === "full") this.pool.retire(worker);
      else await sleep(Math.min(2 ** attempt, MAX_PAUSE_MS));
    }

    if (owner?.isFrozen) throw owner.createNoAnswerError();

    const detail = "No worker could take the session. The worker's log may say why; try again.";
    throw new Refusal("unavailable", detail);
  }

  /** Sends an order, unless the worker is too old for it or for the session. */
  private async deliver(
    worker: WorkerConnection,
    id: string,
    order: Order,
    isOwner: boolean,
  ): Promise<OrderReply | undefined> {
    if (worker.isFrozen && !isOwner) return { redirect: "moved" };

    const hasSaidHello = await worker.ready;
    if (!hasSaidHello) return undefined;

    const level = worker.level ?? FIRST_LEVEL;

    const isOlder = level < PROTOCOL_LEVEL;
    if (isOlder && !isOwner && getLogFormat(this.store.view(id).state.setup) > 1) {
      throw createOldInstallError("this session's setup");
    }

    const translation = translateOrder(order, level);
    if (translation.kind === "order") {
      // An older worker would carry out an offer that has expired.
      const isOffer = !isOwner && !isOlder;
      return isOffer ? this.offer(worker, id, order) : worker.order(id, translation.order);
    }
    if (!isOwner) throw createOldInstallError(translation.part);

    return this.moveOff(worker, id, translation.part);
  }

  /**
   * Sends an order for a sleeping session, and gives up on a worker that freezes before it has taken
   * the session. The order has expired by then, so it does nothing if that worker comes back.
   */
  private async offer(
    worker: WorkerConnection,
    id: string,
    order: Order,
  ): Promise<OrderReply | undefined> {
    const expires = readMachineClock() + OFFER_MS;
    const reply = worker.order(id, order, expires);

    while (!(await settlesWithin(reply, CHECK_MS))) {
      if (!worker.isFrozen || readMachineClock() <= expires) continue;

      const hasTakenIt = findOwner(this.store.sessionDir(id))?.socket === worker.path;
      if (!hasTakenIt) return { redirect: "moved" };
    }
    return reply;
  }

  /** Has an older worker let go, so that the next attempt brings the session to a current one. */
  private async moveOff(
    worker: WorkerConnection,
    id: string,
    part: string,
  ): Promise<OrderReply | undefined> {
    const reply = await worker.order(id, { type: "release" });
    if (reply?.result) return { redirect: "moved" };
    if (reply?.refusal?.code !== "busy") return reply;

    const detail =
      `This session is at work in a worker of an older chi, which does not know ${part}. ` +
      "Try again when its turn and its tasks have ended, or stop the session first.";
    throw new Refusal("busy", detail, reply.refusal.fields);
  }

  /** Orders that arrive together share the worker that is being started for their session. */
  private startSolo(id: string): Promise<WorkerConnection | undefined> {
    let starting = this.startingSolos.get(id);
    if (!starting) {
      starting = this.pool.startSolo().finally(() => this.startingSolos.delete(id));
      this.startingSolos.set(id, starting);
    }
    return starting;
  }
}

/** A worker may die between its write and its reply. A receipt makes the repeat harmless. */
function addReceipt(order: Order): Order {
  switch (order.type) {
    case "send":
    case "note":
    case "answer":
    case "stop_task":
    case "cancel_reminder":
      return { ...order, receipt: order.receipt ?? { key: newId("k"), request: "" } };
    default:
      return order;
  }
}

/** New workers start from the install path, where an older chi has replaced this one. */
function createOldInstallError(part: string): Refusal {
  const detail = `The chi that is installed now is too old for ${part}. Install a newer one.`;
  return new Refusal("unavailable", detail);
}

function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    const settle = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    promise.then(settle, settle);
  });
}
