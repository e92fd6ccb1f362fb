import { connect, type Socket } from "node:net";
import { Refusal } from "../contract/refusal.ts";
import type { Order } from "../engine/peers.ts";
import { type FromWorker, type OrderReply, readLines, sendLine } from "./protocol.ts";

const REPLY_MS = 60_000;
const MOST_BACKLOG = 32 * 1024 * 1024;

export interface ConnectionListener {
  message(link: WorkerConnection, message: FromWorker): void;
  closed(link: WorkerConnection): void;
}

/** A client's connection to one worker. */
export class WorkerConnection {
  /** Whether the worker answered. */
  readonly ready: Promise<boolean>;
  private readonly socket: Socket;
  private readonly awaited = new Map<number, (reply: OrderReply | undefined) => void>();
  private lastId = 0;

  constructor(
    readonly path: string,
    listener: ConnectionListener,
  ) {
    this.socket = connect(path);
    // Every error is followed by "close", which is where a dead worker is dealt with.
    this.socket.on("error", () => this.socket.destroy());
    this.ready = new Promise((resolve) => {
      const silence = setTimeout(() => this.close(), REPLY_MS);
      readLines<FromWorker>(this.socket, (message) => {
        if (message.op === "reply") this.awaited.get(message.id)?.(message);
        else if (message.op !== "hello") listener.message(this, message);
        else {
          clearTimeout(silence);
          resolve(true);
        }
      });
      this.socket.on("close", () => {
        clearTimeout(silence);
        resolve(false);
        listener.closed(this);
        for (const settle of this.awaited.values()) settle(undefined);
      });
    });
  }

  get open(): boolean {
    return !this.socket.destroyed;
  }

  /** Undefined when the worker died first, having carried the order out or not. */
  order(session: string, order: Order): Promise<OrderReply | undefined> {
    if (!this.open) return Promise.resolve(undefined);
    if (this.socket.writableLength > MOST_BACKLOG) {
      return Promise.reject(
        new Refusal("unavailable", "The session's worker is behind with its messages. Try again."),
      );
    }
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      const silence = setTimeout(() => {
        this.awaited.delete(id);
        reject(
          new Refusal(
            "unavailable",
            "The session's worker does not answer. Try again with the same key.",
          ),
        );
      }, REPLY_MS);
      this.awaited.set(id, (reply) => {
        clearTimeout(silence);
        this.awaited.delete(id);
        resolve(reply);
      });
      sendLine(this.socket, { op: "order", id, session, order });
    });
  }

  wantDeltas(session: string, on: boolean): void {
    sendLine(this.socket, { op: "deltas", session, on });
  }

  close(): void {
    this.socket.destroy();
  }
}
