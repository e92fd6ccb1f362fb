import type { Socket } from "node:net";
import { messageOf } from "../base/errors.ts";
import type { Delta } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Services } from "../engine/feature.ts";
import type { Order } from "../engine/peers.ts";
import type { Owner } from "../store/owner.ts";
import { createNoSessionError } from "../store/session-view.ts";
import { checkOrder } from "./check-order.ts";
import { type Host, HostedSession } from "./hosted-session.ts";
import { installStamp } from "./install.ts";
import { LiveCursor } from "./live-text.ts";
import {
  type FromWorker,
  type OrderReply,
  type Redirect,
  readLines,
  sendLine,
  type ToWorker,
} from "./protocol.ts";

/** How long an empty worker waits for a session: long enough for its first, or for a script's next command. */
const FIRST_SESSION_MS = 10_000;
const NEXT_SESSION_MS = 2000;

/** The sessions of one worker process, and the clients on its socket. */
export class Worker implements Host {
  readonly sessions = new Map<string, HostedSession>();
  /** Each client, with the sessions whose live text it wants. */
  private readonly clients = new Map<Socket, Set<string>>();
  private readonly stamp = installStamp();
  private emptyTimer: NodeJS.Timeout;
  private ordersOpen = 0;
  closing = false;

  constructor(
    readonly self: Owner,
    readonly solo: boolean,
    readonly services: Services,
    private readonly onEmpty: () => void,
  ) {
    this.emptyTimer = setTimeout(() => this.exitIfEmpty(), FIRST_SESSION_MS);
  }

  accept(socket: Socket): void {
    const wanted = new Set<string>();
    this.clients.set(socket, wanted);
    socket.on("error", () => socket.destroy()).on("close", () => this.clients.delete(socket));
    sendLine(socket, { op: "hello", pid: this.self.pid, version: this.self.version });
    readLines<ToWorker>(socket, async (message) => {
      const session = typeof message.session === "string" ? message.session : "";
      if (message.op === "order") {
        sendLine(socket, {
          op: "reply",
          id: message.id,
          ...(await this.reply(session, message.order)),
        });
      } else if (message.op === "deltas" && message.on) {
        wanted.add(session);
        const live = this.sessions.get(session)?.live;
        if (!live) return;
        for (const delta of new LiveCursor().advance(live)) {
          sendLine(socket, { op: "delta", session, since: live.since, delta });
        }
      } else if (message.op === "deltas") wanted.delete(session);
    });
  }

  private async reply(id: string, order: Order): Promise<OrderReply> {
    this.ordersOpen++;
    try {
      checkOrder(order);
      const holdsOnly = order.type === "restart" || order.type === "release";
      const session = this.sessions.get(id) ?? (holdsOnly ? "moved" : this.take(id));
      const result = typeof session === "string" ? session : await session.order(order);
      return typeof result === "string" ? { redirect: result } : { result };
    } catch (error) {
      if (error instanceof Refusal)
        return { refusal: { code: error.code, detail: error.message, fields: error.fields } };
      this.services.log.error({ session: id, err: error }, "order failed");
      return { refusal: { code: "internal", detail: messageOf(error), fields: {} } };
    } finally {
      this.ordersOpen--;
    }
  }

  private take(id: string): HostedSession | Redirect {
    if (!this.services.peers.store.has(id)) throw createNoSessionError(id);
    if (this.closing || !this.makeRoom()) return "full";
    const session = HostedSession.take(id, this);
    if (typeof session !== "string") this.sessions.set(id, session);
    return session;
  }

  /** A full worker lets its longest idle session go rather than have another process started. */
  private makeRoom(): boolean {
    if (this.solo) return this.sessions.size === 0;
    if (installStamp() !== this.stamp) return false;
    const most = this.services.config.latest().worker.max_sessions;
    if (this.sessions.size < most) return true;
    if (most === 1) return false;
    const staying = [...this.sessions.values()].filter((session) => !session.leaving);
    if (staying.length < most) return true;
    const oldest = staying.sort((a, b) => a.lastUsed - b.lastUsed).find((session) => session.idle);
    oldest?.sleep();
    return oldest !== undefined;
  }

  private broadcast(message: FromWorker): void {
    for (const socket of this.clients.keys()) sendLine(socket, message);
  }

  appended({ id, agent }: HostedSession): void {
    this.broadcast({ op: "appended", session: id, size: agent.view.log.size });
  }

  delta({ id }: HostedSession, since: number, delta: Delta): void {
    for (const [socket, wanted] of this.clients) {
      if (wanted.has(id)) sendLine(socket, { op: "delta", session: id, since, delta });
    }
  }

  released({ id }: HostedSession): void {
    this.sessions.delete(id);
    this.broadcast({ op: "released", session: id });
    if (this.sessions.size === 0) this.exitIfEmptyLater();
  }

  stayFor<T>(work: Promise<T>): Promise<T> {
    this.ordersOpen++;
    return work.finally(() => this.ordersOpen--);
  }

  private exitIfEmptyLater(): void {
    clearTimeout(this.emptyTimer);
    this.emptyTimer = setTimeout(() => this.exitIfEmpty(), NEXT_SESSION_MS);
  }

  private exitIfEmpty(): void {
    if (this.sessions.size > 0) return;
    if (this.ordersOpen > 0) this.exitIfEmptyLater();
    else this.onEmpty();
  }

  /** Lets every session go. Their turns go on in the next worker. */
  async close(): Promise<void> {
    this.closing = true;
    await Promise.allSettled([...this.sessions.values()].map((session) => session.letGo()));
  }
}
