import { errnoOf } from "../base/errors.ts";
import { MAX_TIMER_MS } from "../base/time-limit.ts";
import type { Delta } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Services } from "../engine/feature.ts";
import type { OrderResult } from "../engine/peers.ts";
import { FEATURES } from "../features/index.ts";
import { checkAtRest } from "../session/busy.ts";
import type { Order } from "../session/orders.ts";
import { planRecovery, type Recovery } from "../session/recovery.ts";
import { storageError } from "../store/durable.ts";
import { createReplacedError } from "../store/log-writer.ts";
import { type Owner, OwnerLock } from "../store/owner.ts";
import { createNoSessionError } from "../store/session-view.ts";
import { logStamp, saveSummary, summarize } from "../store/summary.ts";
import { endLeftovers } from "../workspace/processes/running-commands.ts";
import { Agent } from "./agent.ts";
import { applyDelta, type LiveText } from "./live-text.ts";
import type { Pool } from "./pool.ts";
import type { OrderReply, Redirect } from "./protocol.ts";
import { Restarter } from "./restarter.ts";
import { takeOrder } from "./take-order.ts";

const HEARTBEAT_MS = 30_000;
const SUMMARY_DELAY_MS = 500;
/**
 * While a summary is stale, a list reads the log instead. For a short log that costs little, so its
 * summary waits for a quiet moment, up to this long.
 */
const SHORT_LOG = { bytes: 64 * 1024, maxSummaryDelayMs: 10_000 };
/** A session that waits for an answer is let go this soon, whatever the config's idle time is. */
const PARKED_MS = 3000;
/** A session that could not sleep when its idle time was up is looked at again after this long. */
const IDLE_RECHECK_MS = 30_000;

/** The worker, as its sessions see it. */
export interface Host {
  readonly self: Owner;
  readonly isSolo: boolean;
  readonly isClosing: boolean;
  readonly pool: Pool;
  readonly services: Services;
  /** When any of its sessions last reached the disk, by `performance.now()`. */
  readonly lastAppendAt: number;

  /** The session's log is on disk up to `size`. */
  onAppend(session: HostedSession, size: number): void;
  onDelta(session: HostedSession, since: number, delta: Delta): void;
  onRelease(session: HostedSession): void;
  /** Keeps the worker from exiting, even with no session left, until `work` is over. */
  keepAliveFor<T>(work: Promise<T>): Promise<T>;
}

/**
 * A session from when a worker takes its lock until it lets go. This keeps its orders in line, its
 * heartbeat and its idle time; the Agent does its work.
 */
export class HostedSession {
  readonly agent: Agent;
  live?: LiveText;
  lastUsed = 0;
  /** It has been told to sleep. */
  isLeaving = false;

  private readonly restarter: Restarter;
  private opening: Promise<unknown> = Promise.resolve();
  private releasing?: Promise<void>;
  /** Orders are carried out one at a time, in the order that they came. This is the last one. */
  private queueTail: Promise<unknown> = Promise.resolve();
  private queueLength = 0;
  /** Other processes have been told that this worker has the session. */
  private isAnnounced = false;
  /** It has this worker to itself only because its turn may be what killed the last two. */
  private isSuspect = false;

  private idleTimer?: NodeJS.Timeout;
  private summaryTimer?: NodeJS.Timeout;
  private heartbeatTimer?: NodeJS.Timeout;

  /** Takes the session, or says where else it must go. */
  static take(id: string, host: Host): HostedSession | Redirect {
    const dir = host.services.peers.store.sessionDir(id);
    let lock: OwnerLock | undefined;

    try {
      lock = OwnerLock.take(dir, host.self.socket);
      if (!lock) return "moved";

      const session = new HostedSession(id, dir, lock, host);
      const recovery = session.load();
      if (host.isSolo || !session.needsOwnWorker(recovery)) {
        session.open(recovery);
        return session;
      }
    } catch (error) {
      lock?.drop();
      throw errnoOf(error) === "ENOENT" ? createNoSessionError(id) : storageError(error);
    }

    lock.drop();
    return "solo";
  }

  private constructor(
    readonly id: string,
    private readonly dir: string,
    private readonly lock: OwnerLock,
    private readonly host: Host,
  ) {
    this.agent = new Agent(id, dir, host.services, FEATURES, {
      onCommit: () => this.followState(),
      onSynced: (size) => {
        lock.announce(host.self, size);
        this.announce(size);
      },
      onLost: (cause) => queueMicrotask(() => this.abandon(cause)),
      onDelta: (delta) => {
        this.live = applyDelta(this.live, this.agent.state.cursor, delta);
        host.onDelta(this, this.live.since, delta);
      },
    });
    this.restarter = new Restarter(this.agent, host, (successor) => this.handOver(successor));
  }

  get isIdle(): boolean {
    return this.queueLength === 0 && this.agent.canSleep();
  }

  /**
   * Carries out an order, after those that came before it, and answers once what it did or saw is
   * on disk. The next order need not wait for that. Throws a Refusal to say no.
   */
  async order(order: Order): Promise<OrderReply> {
    const { agent } = this;

    try {
      await this.opening;
      this.checkFiles();
      if (agent.writer.isLost) {
        await this.release();
        return { redirect: "moved" };
      }

      const result = await this.enqueue(() => this.carryOut(order))
        .finally(() => agent.yieldToFirstTurn())
        .finally(() => agent.synced());
      return result ? { result } : { redirect: "moved" };
    } catch (error) {
      // So that a repeat finds the session free, and reads its log anew.
      if (agent.writer.isLost) await this.release();

      // The worker was told to exit in the middle of the order, which the next one can carry out.
      const wasCutShort = error instanceof Refusal && error.code === "unavailable";
      if (wasCutShort && this.host.isClosing) return { redirect: "moved" };
      throw error;
    } finally {
      if (!this.isAnnounced && !agent.released.aborted) {
        this.announce(agent.writer.durable);
        this.followState();
      }
    }
  }

  /** Gives up the log if it is no longer this worker's, as when a backup has been put back. */
  private checkFiles(): void {
    const { writer, released } = this.agent;

    const isReplaced = !released.aborted && !(this.lock.isCurrent() && writer.isCurrent());
    if (isReplaced) writer.giveUp(createReplacedError(writer.path));
  }

  /** The state is ahead of the log, so the session goes on as if this worker had died. */
  private abandon(cause: unknown): void {
    const { log } = this.agent;

    log.error({ session: this.id, err: cause }, "cannot write the log");
    this.release().catch((error) => log.error({ session: this.id, err: error }, "release failed"));
  }

  /** Lets go, unless there is work by the time that the orders before this are done. */
  sleep(): void {
    this.isLeaving = true;

    this.enqueueHousekeeping(async () => {
      this.isLeaving = this.agent.canSleep();
      if (this.isLeaving) await this.release();
    });
  }

  /** Resolves when the session's commands have ended and its lock is free, however many ask. */
  release(successor?: Owner): Promise<void> {
    this.releasing ??= this.close(successor).finally(() => {
      this.host.services.peers.store.journal.record(this.id);
      this.host.onRelease(this);
    });
    return this.releasing;
  }

  private load(): Recovery {
    const { agent, lock } = this;

    agent.load(lock.syncedSize);
    return planRecovery(agent.state, Date.now() - lock.lastHeartbeat);
  }

  private needsOwnWorker({ isSuspect }: Recovery): boolean {
    if (isSuspect) return true;
    return this.agent.featuresWith("needsOwnWorker").some((feature) => feature.needsOwnWorker());
  }

  private open({ drafts, isSuspect }: Recovery): void {
    this.isSuspect = isSuspect;

    const { size, durable } = this.agent.writer;
    this.lock.announce(this.host.self, durable === size ? size : undefined);

    this.opening = this.enqueue(async () => {
      try {
        if (this.lock.abandoned) await endLeftovers(this.dir);
        await this.agent.open(drafts);
      } catch (error) {
        await this.release();
        throw error;
      }
    });
  }

  private async close(successor?: Owner): Promise<void> {
    const { agent, lock } = this;

    await agent.close();
    clearTimeout(this.idleTimer);
    this.setHeartbeat(false);

    try {
      // The commands that a replaced folder names may be another worker's by now.
      if (lock.isCurrent()) await endLeftovers(this.dir);
      if (this.summaryTimer) this.writeSummary();
    } finally {
      if (agent.writer.isLost) lock.drop();
      else lock.release(agent.writer.size, successor);
    }
  }

  /** Reserves the session for a successor, and stays until that has taken it. */
  private async handOver(successor: Owner): Promise<void> {
    const { host } = this;

    await this.release(successor);
    await host.keepAliveFor(host.services.peers.order(this.id, { type: "wake" }));
  }

  private async carryOut(order: Order): Promise<OrderResult> {
    switch (order.type) {
      case "wake":
        return {};

      case "restart":
        return { restart: await this.restarter.restart(order) };

      case "release":
        // On a full disk, deleting the session may be the only way to make room for its ending.
        if (!this.agent.scheduler.isStuck) checkAtRest(this.agent.state);
        await this.release();
        return {};

      case "stop":
        await takeOrder(this.agent, order);
        await this.release();
        return {};

      default:
        return takeOrder(this.agent, order);
    }
  }

  /** Runs `work` after all that is queued. Gives nothing if the session has left by then. */
  private enqueue<T>(work: () => Promise<T>): Promise<T | undefined> {
    const result = this.queueTail.then(() => (this.agent.released.aborted ? undefined : work()));
    const leaveQueue = (): void => {
      this.queueLength--;
      this.resetIdleTimer();
    };

    this.queueLength++;
    this.queueTail = result.then(leaveQueue, leaveQueue);
    return result;
  }

  private enqueueHousekeeping(work: () => Promise<void>): void {
    this.enqueue(work).catch((error) => {
      this.agent.log.error({ session: this.id, err: error }, "housekeeping failed");
    });
  }

  /** Tells other processes that the log is on disk up to `size`. */
  private announce(size: number): void {
    const { host } = this;
    this.isAnnounced = true;

    // The journal first, so that whoever hears of the change finds it in a list too.
    host.services.peers.store.journal.record(this.id);
    host.onAppend(this, size);

    if (!this.summaryTimer) this.scheduleSummary(performance.now() + SHORT_LOG.maxSummaryDelayMs);
  }

  private scheduleSummary(deadline: number): void {
    this.summaryTimer = setTimeout(() => {
      const now = performance.now();
      const isBusy = now - this.host.lastAppendAt < SUMMARY_DELAY_MS;
      const mayWait = this.agent.writer.size < SHORT_LOG.bytes && now < deadline;

      if (isBusy && mayWait) this.scheduleSummary(deadline);
      else this.writeSummary();
    }, SUMMARY_DELAY_MS);
  }

  /** Keeps the live text, the timers and a deferred restart in step with the state. */
  private followState(): void {
    const { restarter } = this;
    const { state } = this.agent;
    if (this.live && state.liveTextResetSeq > this.live.since) this.live = undefined;

    this.setHeartbeat(state.turn !== undefined && !state.question);
    this.resetIdleTimer();
    if (restarter.isDue) this.enqueueHousekeeping(() => restarter.restartIfDue());
  }

  /** The heartbeat tells a later worker how long ago a running turn was cut short. */
  private setHeartbeat(isOn: boolean): void {
    if (!isOn) {
      clearInterval(this.heartbeatTimer);
      this.heartbeatTimer = undefined;
    } else if (!this.heartbeatTimer) {
      this.lock.beat();
      this.heartbeatTimer = setInterval(() => this.lock.beat(), HEARTBEAT_MS);
    }
  }

  private writeSummary(): void {
    clearTimeout(this.summaryTimer);
    this.summaryTimer = undefined;

    // Each sync asks for another summary.
    const { writer, view } = this.agent;
    if (writer.isLost || writer.durable < writer.size) return;

    const stamp = logStamp(this.dir);
    if (stamp && writer.isCurrent()) saveSummary(this.dir, summarize(view, stamp));
  }

  private resetIdleTimer(minimumMs = 0): void {
    clearTimeout(this.idleTimer);
    this.lastUsed = performance.now();

    const { state, released } = this.agent;
    const isRunning = state.turn && !state.question;
    if (released.aborted || isRunning) return;

    const sleepIfIdle = (): void => {
      if (this.isIdle) this.sleep();
      else this.resetIdleTimer(IDLE_RECHECK_MS);
    };
    this.idleTimer = setTimeout(sleepIfIdle, Math.max(this.getIdleMs(), minimumMs));
  }

  private getIdleMs(): number {
    const { state, config } = this.agent;

    // It has outlived the turn, so its next one can share a worker again.
    if (this.isSuspect) return 0;

    // Zero minutes means never.
    const configuredMs = config.latest().session.idle_exit_minutes * 60_000 || Infinity;
    return Math.min(configuredMs, state.question ? PARKED_MS : MAX_TIMER_MS);
  }
}
