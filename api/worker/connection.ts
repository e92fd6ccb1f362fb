import { connect, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../contract/refusal.ts";
import type { Order } from "../session/orders.ts";
import {
  type FromWorker,
  type OrderReply,
  readLines,
  type SessionNews,
  sendLine,
} from "./protocol.ts";
import { CHECK_MS, CHECKS_UNTIL_FROZEN, describeFrozenWorker, Watchdog } from "./watchdog.ts";

const REPLY_TIMEOUT_MS = 60_000;
const MAX_BACKLOG_BYTES = 32 * 1024 * 1024;

export interface ConnectionListener {
  message(connection: WorkerConnection, news: SessionNews): void;
  closed(connection: WorkerConnection): void;
  frozen?(connection: WorkerConnection): void;
}

/** A client's connection to one worker. */
export class WorkerConnection {
  /** Resolves with whether the worker said hello. */
  readonly ready: Promise<boolean>;
  /** Resolves like `ready`, or sooner if the worker is found frozen. */
  readonly readyOrFrozen: Promise<unknown>;
  /** From its hello, or from the lock of a session that it holds. */
  pid?: number;
  /** The protocol level that the worker stated in its hello, if it stated one. */
  level?: number;

  private readonly socket: Socket;
  /** For each order that has no reply yet, by its id, the function that settles it. */
  private readonly pending = new Map<number, (reply: OrderReply | undefined) => void>();
  private readonly watchdog: Watchdog;
  private lastId = 0;
  private hasSaidHello = false;
  private onFrozen?: () => void;

  constructor(
    readonly path: string,
    listener: ConnectionListener,
  ) {
    this.socket = connect(path);

    // Every error is followed by "close", which is where a dead worker is dealt with.
    this.socket.on("error", () => this.socket.destroy());

    this.watchdog = new Watchdog({
      isAwaited: () => !this.hasSaidHello || this.pending.size > 0,
      ping: () => this.ping(),
      getPid: () => this.pid,
      onFrozen: () => {
        this.onFrozen?.();
        listener.frozen?.(this);
      },
    });
    this.watchdog.start();

    this.ready = new Promise((resolve) => {
      const helloTimer = setTimeout(() => this.close(), REPLY_TIMEOUT_MS);

      readLines<FromWorker>(this.socket, (message) => {
        this.watchdog.reset();
        if (message.op === "reply") return this.pending.get(message.id)?.(message);
        if (message.op !== "hello") return listener.message(this, message);

        clearTimeout(helloTimer);
        this.hasSaidHello = true;
        this.pid = message.pid;
        this.level = message.level;
        resolve(true);
      });

      this.socket.on("close", () => {
        clearTimeout(helloTimer);
        this.watchdog.stop();
        resolve(false);

        listener.closed(this);
        for (const settle of this.pending.values()) settle(undefined);
      });
    });

    const frozen = new Promise<void>((resolve) => {
      this.onFrozen = resolve;
    });
    this.readyOrFrozen = Promise.race([this.ready, frozen]);
  }

  /** Whether the worker has let seconds pass in silence. It may yet come back. */
  get isFrozen(): boolean {
    return this.watchdog.isFrozen;
  }

  get isOpen(): boolean {
    return !this.socket.destroyed;
  }

  /** Resolves with nothing when the worker dies first, having carried the order out or not. */
  async order(session: string, order: Order, expires?: number): Promise<OrderReply | undefined> {
    if (!this.isOpen) return undefined;

    if (this.socket.writableLength > MAX_BACKLOG_BYTES) {
      const detail = "The session's worker is behind with its messages. Try again.";
      throw new Refusal("unavailable", detail);
    }

    const id = ++this.lastId;
    sendLine(this.socket, { op: "order", id, session, order, expires });
    this.watchdog.start();
    return this.waitForReply(id);
  }

  /** Resolves once the worker has answered a ping, or has had the time in which to be found frozen. */
  async probe(): Promise<void> {
    if (this.isFrozen || !this.isOpen) return;

    const timeUp = sleep((CHECKS_UNTIL_FROZEN + 2) * CHECK_MS, undefined, { ref: false });
    await Promise.race([this.ping(), timeUp]);
  }

  /** The refusal for an order that this worker has left unanswered. */
  createNoAnswerError(): Refusal {
    const cause = this.isFrozen
      ? describeFrozenWorker(this.path, this.pid)
      : "The session's worker does not answer.";
    return new Refusal("unavailable", `${cause} Try again with the same key.`);
  }

  /** Starts or stops the stream of a session's live text. */
  requestDeltas(session: string, on: boolean): void {
    sendLine(this.socket, { op: "deltas", session, on });
  }

  close(): void {
    this.socket.destroy();
  }

  /** Workers of every version answer this order at once, and do nothing, as it names no session. */
  private ping(): Promise<void> {
    const id = ++this.lastId;
    sendLine(this.socket, { op: "order", id, session: "", order: { type: "release" } });
    this.watchdog.start();

    return new Promise((resolve) => {
      this.pending.set(id, () => {
        this.pending.delete(id);
        resolve();
      });
    });
  }

  private waitForReply(id: number): Promise<OrderReply | undefined> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.pending.delete(id);
        reject(this.createNoAnswerError());
      }, REPLY_TIMEOUT_MS);

      this.pending.set(id, (reply) => {
        clearTimeout(timer);
        this.pending.delete(id);
        resolve(reply);
      });
    });
  }
}
