import { statSync } from "node:fs";
import type { Socket } from "node:net";
import {
  getDescriptorLimit,
  isOutOfDescriptors,
  isShortOfDescriptors,
} from "../base/descriptors.ts";
import { messageOf } from "../base/errors.ts";
import type { Delta } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Services } from "../engine/feature.ts";
import { needsOwner, type Order, parseOrder } from "../session/orders.ts";
import { isPassingFault } from "../store/durable.ts";
import type { Owner } from "../store/owner.ts";
import { createNoSessionError } from "../store/session-view.ts";
import { type Host, HostedSession } from "./hosted-session.ts";
import { installStamp } from "./install.ts";
import { LiveCursor } from "./live-text.ts";
import type { Pool } from "./pool.ts";
import {
  type OrderReply,
  type Redirect,
  readLines,
  readMachineClock,
  type SessionNews,
  sendLine,
  type ToWorker,
} from "./protocol.ts";
import { PROTOCOL_LEVEL } from "./protocol-level.ts";

// How long an empty worker waits for its first session, and then for a script's next command.
const FIRST_SESSION_MS = 10_000;
const NEXT_SESSION_MS = 2000;

/** Of all conversations together. Each is held twice: as text, and encoded for the model. */
const MAX_HELD_CHARACTERS = 48 * 1024 * 1024;
/** Measuring them visits every message, so it waits until the logs have grown by this much. */
const RECOUNT_BYTES = 1024 * 1024;

/** What Node and the worker itself keep open. */
const OWN_DESCRIPTORS = 40;
/** A session at work has its lock, its log, a connection to the model and a command's pipes. */
const DESCRIPTORS_PER_SESSION = 8;

/** The sessions of one worker process, and the clients on its socket. */
export class Worker implements Host {
  readonly sessions = new Map<string, HostedSession>();
  isClosing = false;
  lastAppendAt = 0;

  /** Each client, with the sessions whose live text it wants. */
  private readonly clients = new Map<Socket, Set<string>>();
  private readonly startedFrom = installStamp();
  /** The file at its socket's path when the first client came. A copy of it leads nowhere. */
  private socketFile?: string;
  private readonly logSizes = new Map<string, number>();
  /** How much the logs held here have grown since the conversations were last measured. */
  private uncountedBytes = 0;
  private exitTimer: NodeJS.Timeout;
  /** Work that keeps the process alive even when it has no session. */
  private pendingWork = 0;

  constructor(
    readonly self: Owner,
    readonly isSolo: boolean,
    readonly services: Services,
    readonly pool: Pool,
    private readonly onEmpty: () => void,
  ) {
    this.exitTimer = setTimeout(() => this.exitIfEmpty(), FIRST_SESSION_MS);
  }

  /** Serves a client that has connected. */
  accept(socket: Socket): void {
    this.socketFile ??= identifyFile(this.self.socket);
    this.clients.set(socket, new Set());
    socket.on("error", () => socket.destroy());
    socket.on("close", () => this.clients.delete(socket));

    const { pid, version } = this.self;
    sendLine(socket, { op: "hello", pid, version, level: PROTOCOL_LEVEL });
    readLines<ToWorker>(socket, (message) => this.handleMessage(socket, message));
  }

  /** Lets every session go. Their turns go on in the next worker. */
  async close(): Promise<void> {
    this.isClosing = true;
    await Promise.allSettled([...this.sessions.values()].map((session) => session.release()));
  }

  onAppend({ id }: HostedSession, size: number): void {
    this.lastAppendAt = performance.now();
    this.noteLogSize(id, size);
    this.broadcast({ op: "appended", session: id, size });
  }

  onDelta({ id }: HostedSession, since: number, delta: Delta): void {
    for (const [socket, wanted] of this.clients) {
      if (wanted.has(id)) sendLine(socket, { op: "delta", session: id, since, delta });
    }
  }

  onRelease({ id }: HostedSession): void {
    this.sessions.delete(id);
    this.logSizes.delete(id);
    this.broadcast({ op: "released", session: id });
    if (this.sessions.size === 0) this.scheduleExit();
  }

  keepAliveFor<T>(work: Promise<T>): Promise<T> {
    this.pendingWork++;
    return work.finally(() => this.pendingWork--);
  }

  /** An op that a newer client may send is skipped. */
  private async handleMessage(socket: Socket, message: ToWorker): Promise<void> {
    const id = typeof message.session === "string" ? message.session : "";

    if (message.op === "order") {
      const hasExpired = readMachineClock() > (message.expires ?? Infinity);
      const reply: OrderReply = hasExpired
        ? { redirect: "moved" }
        : await this.keepAliveFor(this.replyTo(id, message.order));
      sendLine(socket, { op: "reply", id: message.id, ...reply });
    } else if (message.op === "deltas") {
      if (message.on) this.startDeltas(socket, id);
      else this.clients.get(socket)?.delete(id);
    }
  }

  private startDeltas(socket: Socket, id: string): void {
    this.clients.get(socket)?.add(id);

    const live = this.sessions.get(id)?.live;
    if (!live) return;

    for (const delta of new LiveCursor().advance(live)) {
      sendLine(socket, { op: "delta", session: id, since: live.since, delta });
    }
  }

  private async replyTo(id: string, given: unknown): Promise<OrderReply> {
    try {
      const order = parseOrder(given);

      const session = this.findOrTake(id, order);
      if (!(session instanceof HostedSession)) return { redirect: session };
      return await session.order(order);
    } catch (error) {
      if (error instanceof Refusal) return { refusal: error.toData() };

      this.services.log.error({ session: id, err: error }, "order failed");
      const code = isPassingFault(error) ? "unavailable" : "internal";
      return { refusal: { code, detail: messageOf(error), fields: {} } };
    }
  }

  private findOrTake(id: string, order: Order): HostedSession | Redirect {
    const held = this.sessions.get(id);
    if (held) return held;

    if (needsOwner(order)) return "moved";
    if (!this.services.peers.store.has(id)) throw createNoSessionError(id);
    if (this.isClosing || !this.makeRoom()) return "full";

    try {
      const taken = HostedSession.take(id, this);
      if (!(taken instanceof HostedSession)) return taken;

      this.sessions.set(id, taken);
      this.noteLogSize(id, taken.agent.writer.size);
      return taken;
    } catch (error) {
      if (isOutOfDescriptors(error) && this.sessions.size > 0) return "full";
      throw error;
    }
  }

  /**
   * Returns whether this worker can take one more session. A full one lets its longest idle
   * session go, which is cheaper than starting another process.
   */
  private makeRoom(): boolean {
    if (this.isSolo) return this.sessions.size === 0;

    const isOutdated = installStamp() !== this.startedFrom;
    if (isOutdated) return false;

    // Once the state folder has been replaced, no other process could reach a session here.
    if (identifyFile(this.self.socket) !== this.socketFile) return false;

    if (this.uncountedBytes > RECOUNT_BYTES) this.limitMemory();

    const limit = this.getSessionLimit();
    if (this.sessions.size < limit) return true;
    if (limit === 1) return false;

    const staying = [...this.sessions.values()].filter((session) => !session.isLeaving);
    if (staying.length < limit) return true;

    staying.sort((a, b) => a.lastUsed - b.lastUsed);
    const longestIdle = staying.find((session) => session.isIdle);
    longestIdle?.sleep();
    return longestIdle !== undefined;
  }

  private noteLogSize(id: string, size: number): void {
    this.uncountedBytes += size - (this.logSizes.get(id) ?? 0);
    this.logSizes.set(id, size);
  }

  /** Lets the longest idle sessions go, once the conversations held here are large together. */
  private limitMemory(): void {
    this.uncountedBytes = 0;

    const staying = [...this.sessions.values()].filter((session) => !session.isLeaving);
    let excess = countCharacters(staying) - MAX_HELD_CHARACTERS;
    if (excess <= 0) return;

    const idle = staying.filter((session) => session.isIdle);
    for (const session of idle.sort((a, b) => a.lastUsed - b.lastUsed)) {
      if (excess > 0) session.sleep();
      excess -= countCharacters([session]);
    }
  }

  /** The config's limit, or fewer where the descriptors would not last. */
  private getSessionLimit(): number {
    const configured = this.services.config.latest().worker.max_sessions;
    const affordable = (getDescriptorLimit() - OWN_DESCRIPTORS) / DESCRIPTORS_PER_SESSION;

    // Sandboxes, tasks and MCP servers take more than was reckoned with.
    const forNow = isShortOfDescriptors() ? this.sessions.size : Infinity;
    return Math.max(1, Math.min(configured, Math.floor(affordable), forNow));
  }

  private broadcast(news: SessionNews): void {
    for (const socket of this.clients.keys()) sendLine(socket, news);
  }

  private scheduleExit(): void {
    clearTimeout(this.exitTimer);
    this.exitTimer = setTimeout(() => this.exitIfEmpty(), NEXT_SESSION_MS);
  }

  private exitIfEmpty(): void {
    if (this.sessions.size > 0) return;

    if (this.pendingWork > 0) this.scheduleExit();
    else this.onEmpty();
  }
}

function countCharacters(sessions: HostedSession[]): number {
  let count = 0;
  for (const { agent } of sessions) {
    for (const { text } of agent.conversation.messages) count += text.length;
  }
  return count;
}

function identifyFile(path: string): string {
  const stat = statSync(path, { throwIfNoEntry: false });
  return `${stat?.dev} ${stat?.ino}`;
}
