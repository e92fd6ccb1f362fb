import type { Delegation } from "../../contract/delegates.ts";
import type { SessionEvent } from "../../contract/events.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { newId } from "../../session/ids.ts";
import { startTurn } from "../../session/turn-events.ts";
import { cutOutput } from "../../tools/cut-output.ts";
import { deliver, isIdle, type Report, reportMessage } from "../shared/reports.ts";
import { Timer, WAKE_GRACE_MS } from "../shared/timer.ts";
import { type Wait, waitForWork } from "../shared/wait.ts";
import { CutFollowUps } from "./follow-ups.ts";
import { hasEnded, progressOf } from "./progress.ts";
import { Relay } from "./relay.ts";

const NEWS: ReadonlySet<string> = new Set([
  "delegate.started",
  "delegate.reported",
  "question.answered",
  "question.withdrawn",
  "tool.finished",
  "turn.ended",
  "session.updated",
]);

/**
 * A parent's side of its delegates. It keeps nothing of its own: at each change it compares its log with its
 * children's, and does what the difference calls for. So it goes on from wherever a crash left it.
 */
export class Delegates {
  readonly relay: Relay;
  /** Each child's latest job, oldest first. */
  readonly latest = new Map<string, Delegation>();
  /** The last turn that was started only to put a child's question. */
  relayTurn?: { id: string; delegation: Delegation };
  /** Children that are being sent a further job, which is not logged yet. */
  readonly claimed = new Set<string>();
  stopping = false;
  private readonly watched = new Map<string, () => void>();
  private readonly waiters = new Set<() => void>();
  private readonly cutFollowUps = new CutFollowUps();
  private readonly chore: Timer;
  private calmUntil = 0;

  constructor(readonly session: LiveSession) {
    this.relay = new Relay(session);
    this.chore = new Timer(session, () => this.catchUp());
  }

  get open(): Delegation[] {
    return [...this.session.state.delegations.values()];
  }

  fold(event: SessionEvent): void {
    this.relay.fold(event);
    this.cutFollowUps.fold(event);
    if (event.type === "delegate.asked")
      this.relayTurn = { id: event.turn_id, delegation: event.delegation };
    if (event.type !== "delegate.started") return;
    this.latest.delete(event.delegation.session_id);
    this.latest.set(event.delegation.session_id, event.delegation);
  }

  start(): void {
    const { session } = this;
    const { id, setup } = session.state;
    const found = setup.continued_by
      ? []
      : this.cutFollowUps.find(session.peers.store, id, [...this.latest.keys()]);
    session.commit(found.map((delegation) => ({ type: "delegate.started", delegation })));
    session.listen(({ type }) => {
      if (session.state.delegations.size + this.watched.size > 0 && NEWS.has(type))
        this.chore.plan();
    });
    if (session.state.delegations.size === 0) return;
    this.calmUntil = performance.now() + WAKE_GRACE_MS;
    this.chore.plan();
  }

  close(): void {
    this.chore.cancel();
    for (const unwatch of this.watched.values()) unwatch();
  }

  private async catchUp(): Promise<void> {
    const { state } = this.session;
    if (this.stopping) return;
    this.watchChildren();
    this.relay.withdrawStale();
    const calm = this.calmUntil - performance.now();
    if (calm > 0) this.chore.plan(calm);
    else if (isIdle(state) && !state.stopped) this.actWhenIdle();
    for (const waiter of this.waiters) waiter();
    await this.relay.forward();
  }

  /** Watching a child also gives it a worker whenever it has work and none. */
  private watchChildren(): void {
    const children = new Set(this.open.map((delegation) => delegation.session_id));
    for (const [id, unwatch] of this.watched) {
      if (children.delete(id)) continue;
      unwatch();
      this.watched.delete(id);
    }
    const changed = (): void => this.chore.plan();
    for (const id of children)
      this.watched.set(id, this.session.peers.watch(id, changed, { wake: true }));
  }

  /** A question belongs to a turn, so an idle parent starts one to put it. */
  private actWhenIdle(): void {
    this.report();
    const asking = isIdle(this.session.state) ? this.relay.next() : undefined;
    if (!asking) return;
    const { delegation } = asking;
    const turn_id = newId("t");
    const text = "It has a question, which is being put to the user.";
    this.session.commit([
      ...startTurn({
        turn_id,
        message: reportMessage({ source: `delegate ${delegation.session_id}`, text }),
      }),
      { type: "delegate.asked", turn_id, delegation },
      this.relay.asked(turn_id, asking),
    ]);
  }

  hasEnded(delegation: Delegation): boolean {
    return hasEnded(progressOf(this.session.peers.store, delegation));
  }

  /** Waits in the running turn, and meanwhile puts the children's questions. */
  wait<Found extends object>(
    { seconds, signal }: Pick<Wait<Found>, "seconds" | "signal">,
    find: () => Found | undefined,
  ): Promise<Found | "timeout" | "steered"> {
    const { session, relay, waiters } = this;
    return waitForWork(session, {
      seconds,
      signal,
      find() {
        const found = find();
        const { turn } = session.state;
        const asking = found ? undefined : relay.next();
        if (turn && asking) session.commit([relay.asked(turn.id, asking)]);
        return found;
      },
      watch(onChange) {
        waiters.add(onChange);
        return () => waiters.delete(onChange);
      },
    });
  }

  /** How a finished job ended, for the model. */
  reply(delegation: Delegation): string {
    const { status, text, detail } = progressOf(this.session.peers.store, delegation);
    const head = `Delegate ${delegation.session_id} ${status === "answered" ? "answered:" : `ended as ${status}.`}`;
    return [...this.relay.outcomes(delegation), head, detail, text].filter(Boolean).join("\n");
  }

  /** Delivers the replies that no tool call is collecting. Only before a step, or when idle. */
  report(): void {
    const { session } = this;
    const limits = { sessionDir: session.sessionDir, config: session.config.latest() };
    const reports = this.open
      .filter((delegation) => this.hasEnded(delegation))
      .map(
        (delegation): Report => ({
          source: `delegate ${delegation.session_id}`,
          text: cutOutput({ text: this.reply(delegation) }, limits).text,
          delivered: { type: "delegate.reported", delegation },
        }),
      );
    deliver(session, "delegate_reports", reports);
  }
}
