import { errnoOf, messageOf } from "../base/errors.ts";
import type { Delta } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import { Agent } from "../engine/agent.ts";
import type { Services } from "../engine/feature.ts";
import type { Order, OrderResult } from "../engine/peers.ts";
import { takeOrder } from "../engine/take-order.ts";
import { FEATURES } from "../features/index.ts";
import { checkAtRest, restartHold } from "../session/busy.ts";
import { planRecovery } from "../session/recovery.ts";
import { storageError } from "../store/durable.ts";
import { type Owner, OwnerLock } from "../store/owner.ts";
import { createNoSessionError } from "../store/session-view.ts";
import { logStamp, saveSummary, summarize } from "../store/summary.ts";
import { endLeftovers } from "../workspace/processes/running-commands.ts";
import { installedVersion } from "./install.ts";
import { type LiveText, withDelta } from "./live-text.ts";
import type { Redirect } from "./protocol.ts";
import { spawnWorker } from "./spawn.ts";

const HEARTBEAT_MS = 30_000;
const SUMMARY_MS = 500;
/** A session that waits for an answer is let go this soon, whatever `session.idle_exit_minutes` says. */
const PARKED_MS = 3000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The worker, as its sessions see it. */
export interface Host {
  self: Owner;
  solo: boolean;
  readonly closing: boolean;
  services: Services;
  appended(session: HostedSession): void;
  delta(session: HostedSession, since: number, delta: Delta): void;
  released(session: HostedSession): void;
  /** Keeps the worker from exiting, even with no session left, until this is over. */
  stayFor<T>(work: Promise<T>): Promise<T>;
}

/** A session from when a worker takes its lock until it lets go: its heartbeat, its idle time and its restart. */
export class HostedSession {
  readonly agent: Agent;
  live?: LiveText;
  lastUsed = 0;
  /** It has been told to sleep. */
  leaving = false;
  private opening: Promise<unknown> = Promise.resolve();
  /** Orders are carried out one at a time, in the order that they came. */
  private line: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  /** Others have been told that this worker has the session: by its first commit, or else after its first order. */
  private announced = false;
  private going?: Promise<void>;
  private idleTimer?: NodeJS.Timeout;
  private summaryTimer?: NodeJS.Timeout;
  private heartbeat?: NodeJS.Timeout;

  /** Takes the session, or says where else it must go. */
  static take(id: string, host: Host): HostedSession | Redirect {
    const dir = host.services.peers.store.sessionDir(id);
    let lock: OwnerLock | undefined;
    try {
      lock = OwnerLock.take(dir, host.self.socket);
      if (!lock) return "moved";
      const session = new HostedSession(id, dir, lock, host);
      if (session.begin()) return session;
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
      committed: () => this.committed(),
      delta: (delta) => {
        this.live = withDelta(this.live, this.agent.state.cursor, delta);
        host.delta(this, this.live.since, delta);
      },
    });
  }

  private begin(): boolean {
    const { agent, lock, host } = this;
    agent.load(!lock.abandoned);
    const { drafts, alone } = planRecovery(agent.state, Date.now() - lock.lastHeartbeat);
    if (!host.solo && (alone || agent.features.some((feature) => feature.needsOwnWorker?.())))
      return false;
    lock.announce(host.self);
    this.opening = this.inLine(async () => {
      try {
        if (lock.abandoned) await endLeftovers(this.dir);
        await agent.open(drafts);
      } catch (error) {
        await this.letGo();
        throw error;
      }
    });
    return true;
  }

  get idle(): boolean {
    return this.waiting === 0 && this.agent.canSleep();
  }

  async order(order: Order): Promise<OrderResult | "moved"> {
    try {
      await this.opening;
      return await this.inLine(() => this.carryOut(order));
    } catch (error) {
      // The worker was told to exit in the middle of the order, which the next one can carry out.
      if (this.host.closing && error instanceof Refusal && error.code === "unavailable")
        return "moved";
      throw error;
    } finally {
      if (!this.announced && !this.agent.released.aborted) this.committed();
    }
  }

  private inLine<T>(work: () => Promise<T>): Promise<T | "moved"> {
    this.waiting++;
    const result = this.line.then(
      async (): Promise<T | "moved"> => (this.agent.released.aborted ? "moved" : work()),
    );
    const next = (): void => {
      this.waiting--;
      this.restartIdleTimer();
    };
    this.line = result.then(next, next);
    return result;
  }

  private async carryOut(order: Order): Promise<OrderResult> {
    const { state } = this.agent;
    if (order.type === "wake") return {};
    if (order.type === "restart") return { restart: await this.restart(order) };
    if (order.type === "release") checkAtRest(state);
    const result = order.type === "release" ? {} : await takeOrder(this.agent, order);
    if (order.type === "release" || order.type === "stop") await this.letGo();
    return result;
  }

  private async restart({
    when_idle,
    by,
  }: Extract<Order, { type: "restart" }>): Promise<OrderResult["restart"]> {
    const { agent, host } = this;
    const from_version = host.self.version;
    const { env, peers } = host.services;
    let hold = restartHold(agent.state);
    const failed = (error: unknown): never => {
      const detail = `The session stays on ${from_version}. ${messageOf(error)}`;
      throw new Refusal("restart_refused", detail, { reason: "failed" });
    };
    const successor = hold
      ? undefined
      : await spawnWorker(env, peers.store.stateDir, ["--solo"]).catch(failed);
    // Orders have waited meanwhile, but a reminder or a report may have started a turn.
    hold ??= restartHold(agent.state);
    if (hold || !successor) {
      if (!when_idle) throw hold;
      if (!agent.state.restartRequested) agent.commit([{ type: "restart.requested", by }]);
      return { from_version, version: installedVersion(), deferred: true };
    }
    agent.commit([{ type: "restart.finished", from_version, version: successor.version, by }]);
    await this.letGo(successor);
    await host.stayFor(peers.order(this.id, { type: "wake" }));
    return { from_version, version: successor.version, deferred: false };
  }

  private restartIfDue(): void {
    const { agent, host } = this;
    const due = (): boolean => agent.state.restartRequested && !restartHold(agent.state);
    if (!due()) return;
    const { version } = host.self;
    this.inBackground(async () => {
      if (!due()) return;
      await this.restart({ type: "restart", when_idle: true }).catch((error) => {
        agent.commit([
          { type: "restart.finished", from_version: version, version, detail: messageOf(error) },
        ]);
      });
    });
  }

  private inBackground(work: () => Promise<void>): void {
    this.inLine(work).catch((error) =>
      this.agent.log.error({ session: this.id, err: error }, "housekeeping failed"),
    );
  }

  private committed(): void {
    const { agent, host } = this;
    this.announced = true;
    if (this.live && agent.state.liveTextResetSeq > this.live.since) this.live = undefined;
    // The journal first, so that whoever hears of the change finds it in a list too.
    host.services.peers.store.journal.record(this.id);
    host.appended(this);
    this.summaryTimer ??= setTimeout(() => this.summarize(), SUMMARY_MS);
    this.keepHeartbeat(agent.state.turn !== undefined && !agent.state.question);
    this.restartIdleTimer();
    this.restartIfDue();
  }

  private keepHeartbeat(running: boolean): void {
    if (running === (this.heartbeat !== undefined)) return;
    if (running) this.lock.beat();
    clearInterval(this.heartbeat);
    this.heartbeat = running ? setInterval(() => this.lock.beat(), HEARTBEAT_MS) : undefined;
  }

  private summarize(): void {
    clearTimeout(this.summaryTimer);
    this.summaryTimer = undefined;
    const stamp = logStamp(this.dir);
    if (stamp) saveSummary(this.dir, summarize(this.agent.view, stamp));
  }

  private restartIdleTimer(atLeastMs = 0): void {
    clearTimeout(this.idleTimer);
    this.lastUsed = performance.now();
    const { state, released, config } = this.agent;
    if (released.aborted || (state.turn && !state.question)) return;
    const idleMs = Math.min(
      config.latest().session.idle_exit_minutes * 60_000 || Infinity,
      LONGEST_TIMER_MS,
    );
    this.idleTimer = setTimeout(
      () => (this.idle ? this.sleep() : this.restartIdleTimer(HEARTBEAT_MS)),
      Math.max(state.question ? Math.min(idleMs, PARKED_MS) : idleMs, atLeastMs),
    );
  }

  /** Lets go, unless there is work by the time that its turn comes. */
  sleep(): void {
    this.leaving = true;
    this.inBackground(async () => {
      this.leaving = this.agent.canSleep();
      if (this.leaving) await this.letGo();
    });
  }

  /** Resolves when the session's commands have ended and its lock is free, however many ask. */
  letGo(successor?: Owner): Promise<void> {
    this.going ??= this.leave(successor).finally(() => {
      this.host.services.peers.store.journal.record(this.id);
      this.host.released(this);
    });
    return this.going;
  }

  private async leave(successor?: Owner): Promise<void> {
    await this.agent.close();
    clearTimeout(this.idleTimer);
    this.keepHeartbeat(false);
    try {
      await endLeftovers(this.dir);
      this.summarize();
    } finally {
      this.lock.release(successor);
    }
  }
}
