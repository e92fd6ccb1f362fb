import type { Delegation } from "../../contract/delegates.ts";
import type { SessionEvent } from "../../contract/events.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { newId } from "../../session/ids.ts";
import { startTurn } from "../../session/turn-events.ts";
import { loadSummary } from "../../store/summary.ts";
import { cutOutput } from "../../tools/cut-output.ts";
import { createCallReceipt } from "../shared/call-receipt.ts";
import { createReportMessage, deliverReports, isIdle, type Report } from "../shared/reports.ts";
import { Timer, WAKE_GRACE_MS } from "../shared/timer.ts";
import { type Wait, type WaitResult, waitForWork } from "../shared/wait.ts";
import { createFirstJob, getJobOutcome, hasJobEnded, LostFollowUps } from "./jobs.ts";
import { Relay } from "./relay.ts";

/** The parent's events after which there may be something to do about its children. */
const RELEVANT_EVENTS: ReadonlySet<string> = new Set([
  "delegate.started",
  "delegate.reported",
  "question.answered",
  "question.withdrawn",
  "tool.finished",
  "turn.ended",
  "session.updated",
]);

/** What the model asks of a new child. */
export interface NewChild {
  task: string;
  /** An absolute path. */
  dir: string;
  model?: string;
  toolkit?: string;
  worktree?: boolean;
}

/**
 * A parent's side of its delegates. At each change it compares the parent's log with the children's
 * and does what the difference calls for, so it goes on from wherever a crash left it.
 */
export class Delegates {
  readonly relay: Relay;
  /** Each child's latest job, by the child's id, oldest first. */
  readonly latestJobs = new Map<string, Delegation>();
  /** The last turn that was started only to ask a child's question. */
  relayTurn?: { id: string; job: Delegation };

  /** Children that are being given a job which the logs do not show yet. */
  private readonly reservedChildren = new Set<string>();
  /** For each child that is watched, the function that ends the watch. */
  private readonly watches = new Map<string, () => void>();
  private readonly waiters = new Set<() => void>();
  private readonly lostFollowUps = new LostFollowUps();
  private readonly timer: Timer;
  private graceEndsAt = 0;
  private isStopping = false;

  constructor(readonly session: LiveSession) {
    this.relay = new Relay(session);
    this.timer = new Timer(session, () => this.reconcile());
  }

  /** The jobs whose reply the parent's model has yet to get. */
  get openJobs(): Delegation[] {
    return [...this.session.state.delegations.values()];
  }

  fold(event: SessionEvent): void {
    this.relay.fold(event);
    this.lostFollowUps.fold(event);

    if (event.type === "delegate.asked") {
      this.relayTurn = { id: event.turn_id, job: event.delegation };
    }

    if (event.type === "delegate.started") {
      // Deleting first moves the child to the end of the map.
      this.latestJobs.delete(event.delegation.session_id);
      this.latestJobs.set(event.delegation.session_id, event.delegation);
    }
  }

  /** Starts to follow the children. Call it once the parent's log has been read. */
  open(): void {
    const { state } = this.session;
    if (!state.setup.continued_by) this.logLostFollowUps();

    this.session.listen(({ type }) => {
      const hasChildren = state.delegations.size > 0 || this.watches.size > 0;
      if (hasChildren && RELEVANT_EVENTS.has(type)) this.timer.schedule();
    });

    if (state.delegations.size === 0) return;
    this.graceEndsAt = performance.now() + WAKE_GRACE_MS;
    this.timer.schedule();
  }

  /** The session is being stopped, so no child may start a turn in it. */
  stop(): void {
    this.isStopping = true;
  }

  close(): void {
    this.timer.cancel();
    for (const unwatch of this.watches.values()) unwatch();
  }

  /**
   * Creates a child with its first job. The parent's log is written first, so that no child can
   * work without its reply being owed.
   */
  async startChild({ task, ...setup }: NewChild, callId: string): Promise<Delegation> {
    const { state, peers } = this.session;
    const job = createFirstJob(state.id, callId);
    const { session_id: id, turn_id } = job;
    if (peers.store.has(id)) {
      // The worker that created it may have died before its sync.
      await peers.store.syncList();
      return job;
    }

    try {
      await this.session.createDelegate({
        ...setup,
        id,
        parent: state,
        prepareEvents: () => {
          if (!state.delegations.has(turn_id)) {
            this.checkRoomFor(id);
            this.logJob(job);
          }
          this.reservedChildren.add(id);

          // The job is among the child's first events, so no child ever exists without one.
          const message = { id: newId("m"), role: "user", text: task };
          return [{ type: "turn.queued", turn_id, message }];
        },
      });
    } finally {
      this.reservedChildren.delete(id);
      this.timer.schedule();
    }
    return job;
  }

  /** Gives a further job to the child that an id or a prefix names. */
  async sendFollowUp(child: string, prompt: string, call_id: string): Promise<Delegation> {
    const alreadySent = this.openJobs.find((job) => job.call_id === call_id);
    if (alreadySent) return alreadySent;

    const { state, peers } = this.session;
    const { session_id } = this.requireLatestJob(child);
    this.checkRoomFor(session_id);

    this.reservedChildren.add(session_id);
    try {
      const { turn_id = "" } = await peers.order(session_id, {
        type: "send",
        prompt,
        delivery: "queue",
        receipt: createCallReceipt(state.id, call_id),
      });

      const job = { session_id, turn_id, call_id };
      this.logJob(job);
      return job;
    } finally {
      this.reservedChildren.delete(session_id);
    }
  }

  /** Returns the latest job of the one child that an id or a prefix names, or throws. */
  requireLatestJob(child: string): Delegation {
    const prefix = child.toLowerCase();
    const jobs = [...this.latestJobs.values()];
    const [job, another] = jobs.filter(({ session_id }) => session_id.startsWith(prefix));
    if (job && !another) return job;

    const known = [...this.latestJobs.keys()].join(", ") || "you have none";
    throw new Error(`"${child.slice(0, 64)}" does not name one of your delegates: ${known}.`);
  }

  hasEnded(job: Delegation): boolean {
    return !this.isBeingCreated(job) && hasJobEnded(this.session.peers.store, job);
  }

  /** A first job is logged before its child exists, which is not to be taken for a deleted one. */
  private isBeingCreated({ session_id }: Delegation): boolean {
    return this.reservedChildren.has(session_id) && !this.session.peers.store.has(session_id);
  }

  /** Waits in the running turn for `find` to give a job. Meanwhile it asks children's questions. */
  wait(
    { seconds, signal }: Pick<Wait<Delegation>, "seconds" | "signal">,
    find: () => Delegation | undefined,
  ): Promise<WaitResult<Delegation>> {
    return waitForWork(this.session, {
      seconds,
      signal,
      find: () => {
        const job = find();
        if (!job) this.askNextQuestion();
        return job;
      },
      watch: (onChange) => {
        this.waiters.add(onChange);
        return () => this.waiters.delete(onChange);
      },
    });
  }

  /** Tells the model how a finished job ended. */
  formatReply(job: Delegation): string {
    const { status, text, detail } = getJobOutcome(this.session.peers.store, job);
    const ending = status === "answered" ? "answered:" : `ended as ${status}.`;

    const heading = `Delegate ${job.session_id} ${ending}`;
    const lines = [...this.relay.describeAnswers(job), this.describeWorktree(job), heading];
    return [...lines, detail, text].filter(Boolean).join("\n");
  }

  /** Says where a child's work is, if that is not the parent's folder. */
  private describeWorktree({ session_id }: Delegation): string | undefined {
    const { peers, state } = this.session;
    const worktree = loadSummary(session_id, peers.store.sessionDir(session_id))?.session.worktree;
    if (!worktree || worktree.path === state.setup.worktree?.path) return undefined;

    return (
      `Its commits are on the branch ${worktree.branch}, for you to merge. ` +
      `Anything that it left uncommitted is in ${worktree.path}.`
    );
  }

  /** Delivers the replies that no tool call collects. Call it only before a step, or when idle. */
  reportEndedJobs(): void {
    const { sessionDir, config, peers } = this.session;
    const limits = { sessionDir, config: config.latest() };

    const ended = this.openJobs.filter((job) => this.hasEnded(job));
    const reports = ended.map(
      (job): Report => ({
        source: `delegate ${job.session_id}`,
        text: cutOutput({ text: this.formatReply(job) }, limits).text,
        deliveredEvent: { type: "delegate.reported", delegation: job },
        // A new turn would go on with the work that the budget has ended.
        wakes: getJobOutcome(peers.store, job).error?.code !== "budget",
      }),
    );
    deliverReports(this.session, "delegate_reports", reports);
  }

  private logJob(delegation: Delegation): void {
    const turn_id = this.session.state.turn?.id;
    this.session.commit([{ type: "delegate.started", turn_id, delegation }]);
  }

  private logLostFollowUps(): void {
    const { state, peers } = this.session;
    const jobs = this.lostFollowUps.find(peers.store, state.id, [...this.latestJobs.keys()]);
    this.session.commit(jobs.map((delegation) => ({ type: "delegate.started", delegation })));
  }

  /** Throws if as many other children are at work as the config allows. */
  private checkRoomFor(childId: string): void {
    const limit = this.session.config.latest().session.max_children;
    const running = this.openJobs.filter((job) => !this.hasEnded(job));

    const others = new Set([...running.map((job) => job.session_id), ...this.reservedChildren]);
    others.delete(childId);
    if (others.size < limit) return;

    throw new Error(
      `At most ${limit} delegates may run at once (session.max_children). ` +
        "Wait with delegate_result first.",
    );
  }

  private async reconcile(): Promise<void> {
    if (this.isStopping) return;

    this.updateWatches();
    this.relay.withdrawIfSettled();

    const { state } = this.session;
    const graceMs = this.graceEndsAt - performance.now();
    if (graceMs > 0) {
      this.timer.schedule(graceMs);
    } else if (isIdle(state) && !state.stopped) {
      this.reportEndedJobs();
      this.startRelayTurn();
    }

    for (const notify of this.waiters) notify();
    await this.relay.forwardAnswers();
  }

  /** Watches exactly the children with open jobs. A watched child with work is given a worker. */
  private updateWatches(): void {
    const jobs = this.openJobs.filter((job) => !this.isBeingCreated(job));
    const childIds = new Set(jobs.map((job) => job.session_id));

    for (const [id, unwatch] of this.watches) {
      if (childIds.has(id)) continue;
      unwatch();
      this.watches.delete(id);
    }

    for (const id of childIds) {
      if (this.watches.has(id)) continue;
      const unwatch = this.session.peers.watch(id, () => this.timer.schedule(), { wake: true });
      this.watches.set(id, unwatch);
    }
  }

  /** Asks a child's question in the running turn, if one is waiting. */
  private askNextQuestion(): void {
    const { turn } = this.session.state;
    const next = this.relay.findNextQuestion();
    if (turn && next) this.session.commit([this.relay.createAskedEvent(turn.id, next)]);
  }

  /** A question belongs to a turn, so an idle parent starts one to ask a child's question. */
  private startRelayTurn(): void {
    if (!isIdle(this.session.state)) return;

    const next = this.relay.findNextQuestion();
    if (!next) return;

    const turn_id = newId("t");
    const message = createReportMessage({
      source: `delegate ${next.job.session_id}`,
      text: "It has a question, which is being put to the user.",
    });
    this.session.commit([
      ...startTurn({ turn_id, message }),
      { type: "delegate.asked", turn_id, delegation: next.job },
      this.relay.createAskedEvent(turn_id, next),
    ]);
  }
}
