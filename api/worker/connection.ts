import { connect, type Socket } from "node:net";
import { Refusal } from "../contract/refusal.ts";
import type { Order } from "../session/orders.ts";
import {
  type FromWorker,
  type OrderReply,
  readLines,
  type SessionNews,
  sendLine,
} from "./protocol.ts";

const REPLY_TIMEOUT_MS = 60_000;
const MAX_BACKLOG_BYTES = 32 * 1024 * 1024;

export interface ConnectionListener {
  message(connection: WorkerConnection, news: SessionNews): void;
  closed(connection: WorkerConnection): void;
}

/** A client's connection to one worker. */
export class WorkerConnection {
  /** Resolves with whether the worker said hello. */
  readonly ready: Promise<boolean>;
  /** The protocol level that the worker stated in its hello, if it stated one. */
  level?: number;

  private readonly socket: Socket;
  /** For each order that has no reply yet, by its id, the function that settles it. */
  private readonly pending = new Map<number, (reply: OrderReply | undefined) => void>();
  private lastId = 0;

  constructor(
    readonly path: string,
    listener: ConnectionListener,
  ) {
    this.socket = connect(path);

    // Every error is followed by "close", which is where a dead worker is dealt with.
    this.socket.on("error", () => this.socket.destroy());

    this.ready = new Promise((resolve) => {
      const helloTimer = setTimeout(() => this.close(), REPLY_TIMEOUT_MS);

      readLines<FromWorker>(this.socket, (message) => {
        if (message.op === "reply") return this.pending.get(message.id)?.(message);
        if (message.op !== "hello") return listener.message(this, message);

        clearTimeout(helloTimer);
        this.level = message.level;
        resolve(true);
      });

      this.socket.on("close", () => {
        clearTimeout(helloTimer);
        resolve(false);

        listener.closed(this);
        for (const settle of this.pending.values()) settle(undefined);
      });
    });
  }

  get isOpen(): boolean {
    return !this.socket.destroyed;
  }

  /** Resolves with nothing when the worker dies first, having carried the order out or not. */
  async order(session: string, order: Order): Promise<OrderReply | undefined> {
    if (!this.isOpen) return undefined;

    if (this.socket.writableLength > MAX_BACKLOG_BYTES) {
      const detail = "The session's worker is behind with its messages. Try again.";
      throw new Refusal("unavailable", detail);
    }

    const id = ++this.lastId;
    sendLine(this.socket, { op: "order", id, session, order });
    return this.waitForReply(id);
  }

  /** Starts or stops the stream of a session's live text. */
  requestDeltas(session: string, on: boolean): void {
    sendLine(this.socket, { op: "deltas", session, on });
  }

  close(): void {
    this.socket.destroy();
  }

  private waitForReply(id: number): Promise<OrderReply | undefined> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.pending.delete(id);

        const detail = "The session's worker does not answer. Try again with the same key.";
        reject(new Refusal("unavailable", detail));
      }, REPLY_TIMEOUT_MS);

      this.pending.set(id, (reply) => {
        clearTimeout(timer);
        this.pending.delete(id);
        resolve(reply);
      });
    });
  }
}
