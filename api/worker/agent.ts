import { setImmediate as nextImmediate } from "node:timers/promises";
import type { Env } from "../base/env.ts";
import type { Logger } from "../base/logger.ts";
import type { Config } from "../config/schema.ts";
import type { ConfigSource } from "../config/source.ts";
import type { Delta, EventDraft, SessionEvent } from "../contract/events.ts";
import type { Answer } from "../contract/questions.ts";
import { Refusal } from "../contract/refusal.ts";
import type {
  Feature,
  FeatureFactory,
  FeatureWith,
  LiveSession,
  NewQuestion,
  Services,
} from "../engine/feature.ts";
import { FeatureList } from "../engine/feature-list.ts";
import type { Peers } from "../engine/peers.ts";
import { meterModels } from "../features/daily-cost/feature.ts";
import { getSecretMask } from "../guardrails/known-secrets.ts";
import { withoutSecrets } from "../models/secrets.ts";
import type { ModelCatalog, ModelTarget } from "../models/types.ts";
import { needsWorker } from "../session/busy.ts";
import { type Conversation, emptyConversation, foldConversation } from "../session/conversation.ts";
import { fold } from "../session/fold.ts";
import type { ActiveTurn, SessionState } from "../session/state.ts";
import type { TurnEnding } from "../session/turn-events.ts";
import { type LogObserver, LogWriter } from "../store/log-writer.ts";
import { findCheckedSize } from "../store/saved-state.ts";
import { logPath, SessionView } from "../store/session-view.ts";
import type { Tool } from "../tools/tool.ts";
import { Workspace } from "../workspace/workspace.ts";
import { holdUntilSynced } from "./after-sync.ts";
import { maskEvent } from "./mask-events.ts";
import { askQuestion } from "./questions.ts";
import { Scheduler } from "./scheduler.ts";

/** What nobody waits for goes to disk after this long. Most of it shares an earlier sync. */
const SYNC_DELAY_MS = 10;

/** How an agent tells its worker what happens. */
export interface AgentObserver extends LogObserver {
  onCommit(): void;
  onDelta(delta: Delta): void;
}

/**
 * The LiveSession that features are given: a session's log, state and features, in the worker that
 * holds its lock. Call `load`, then `open`; nothing is written before that.
 */
export class Agent implements LiveSession {
  readonly env: Env;
  readonly config: ConfigSource;
  readonly models: ModelCatalog;
  readonly log: Logger;
  readonly peers: Peers;
  readonly createDelegate: Services["createDelegate"];
  readonly schedules: Services["schedules"];
  readonly guardrails: Services["guardrails"];
  readonly anyTurnRunning: Services["anyTurnRunning"];

  readonly workspace: Workspace;
  readonly view: SessionView;
  readonly state: SessionState;
  readonly conversation: Conversation = emptyConversation();
  readonly scheduler: Scheduler;

  private readonly releaseController = new AbortController();
  readonly released: AbortSignal = this.releaseController.signal;

  readonly writer: LogWriter;
  private readonly features: FeatureList;
  private syncTimer?: NodeJS.Timeout;
  private readonly listeners = new Set<(event: SessionEvent) => void>();
  /** Events that the listeners have yet to see. A listener may itself commit, which adds more. */
  private readonly undelivered: SessionEvent[] = [];
  /** The model as last resolved, since one step asks for it several times. */
  private resolved?: { config: Config; target: ModelTarget };

  constructor(
    id: string,
    readonly sessionDir: string,
    services: Services,
    features: readonly FeatureFactory[],
    private readonly observer: AgentObserver,
  ) {
    const { models, peers, createDelegate } = holdUntilSynced(services, this);

    this.env = services.env;
    this.config = services.config;
    this.models = meterModels(models, this);
    this.log = services.log;
    this.peers = peers;
    this.createDelegate = createDelegate;
    this.schedules = services.schedules;
    this.guardrails = services.guardrails;
    this.anyTurnRunning = services.anyTurnRunning;

    this.workspace = new Workspace({
      sessionDir,
      getDir: () => this.state.dir,
      getEnv: () => this.getCommandEnv(),
      getSetup: () => this.state.setup,
      getConfig: () => this.config.latest(),
      getSecretMask: () => getSecretMask(this.config, this.env, this),
    });
    this.writer = new LogWriter(logPath(sessionDir), observer);
    this.view = new SessionView(id, sessionDir, this.writer);
    this.state = this.view.state;
    this.scheduler = new Scheduler(this, observer.onDelta);
    this.features = new FeatureList(features.map((create) => create(this)));
  }

  /** Reads the log, of which its last writer had `syncedSize` bytes on disk. */
  load(syncedSize: number): void {
    this.writer.checkedSize = findCheckedSize(this.state.id, this.sessionDir);
    this.view.refresh(undefined, (event) => this.foldLiveState(event));
    this.writer.inherit(syncedSize);
  }

  /** Starts the session's work. `recovery` is what the previous worker's death calls for. */
  async open(recovery: readonly EventDraft[]): Promise<void> {
    await this.synced();
    this.commit(recovery);
    for (const feature of this.featuresWith("opened")) await feature.opened();
    this.scheduler.start();
  }

  /** Lets go without ending anything: a turn that was running goes on in the next worker. */
  async close(): Promise<void> {
    this.releaseController.abort();

    const closing = this.featuresWith("close").map(async (feature) => feature.close());
    const outcomes = await Promise.allSettled([this.scheduler.close(), ...closing]);
    outcomes.push(...(await Promise.allSettled([this.workspace.close()])));

    for (const outcome of outcomes) {
      if (outcome.status === "fulfilled") continue;
      this.log.warn({ session: this.state.id, err: outcome.reason }, "close failed");
    }
    this.cancelSyncTimer();
    await this.writer.close();
  }

  /** Whether letting go now would lose nothing. */
  canSleep(): boolean {
    const { turn } = this.state;
    if (turn && !this.isParked(turn)) return false;
    if (needsWorker(this.state)) return false;

    return !this.featuresWith("awake").some((feature) => feature.awake());
  }

  commit(drafts: readonly EventDraft[]): SessionEvent[] {
    if (this.released.aborted) {
      throw new Refusal("unavailable", "The session has left its worker. Try again.");
    }
    if (drafts.length === 0) return [];

    const masked = drafts.map((draft) => maskEvent(draft, () => this.workspace.secretMask));
    const events = this.writer.append(masked);

    if (events.some((event) => this.isAwaited(event))) this.startSync();
    else this.syncTimer ??= setTimeout(() => this.startSync(), SYNC_DELAY_MS);

    for (const event of events) {
      fold(this.state, event);
      this.foldLiveState(event);
    }

    this.observer.onCommit();
    this.notifyListeners(events);
    return events;
  }

  synced(): Promise<void> {
    this.cancelSyncTimer();
    return this.writer.synced();
  }

  syncedFirst(): Promise<void> {
    this.cancelSyncTimer();
    return this.writer.syncedFirst();
  }

  /** Lets a first turn that is about to start log its prompt, so that one sync serves for both. */
  async yieldToFirstTurn(): Promise<void> {
    if (this.state.turn && !this.conversation.prompt) await nextImmediate();
  }

  read(seq: number): SessionEvent {
    return this.writer.read(seq);
  }

  listen(listener: (event: SessionEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  ask(
    turnId: string,
    askedBy: string,
    question: NewQuestion,
    signal: AbortSignal,
  ): Promise<Answer> {
    return askQuestion(this, turnId, askedBy, question, signal);
  }

  interrupt(turnId: string, ending: TurnEnding): Promise<void> {
    return this.scheduler.interrupt(turnId, ending);
  }

  featuresWith<Hook extends keyof Feature>(hook: Hook): ReadonlyArray<FeatureWith<Hook>> {
    return this.features.with(hook);
  }

  async model(): ReturnType<LiveSession["model"]> {
    const target = await this.resolveModel();
    return { target, facts: await this.models.facts(target) };
  }

  /** As `model`, without the facts, which its host may have to be asked for. */
  async resolveModel(): Promise<ModelTarget> {
    const { model, model_alias } = this.state.setup;
    const config = this.config.latest();

    const last = this.resolved;
    const isCurrent =
      last?.config === config &&
      last.target.id === model &&
      last.target.alias === (model_alias || undefined);
    const target = isCurrent ? last.target : await this.models.resolve(model, model_alias);
    this.resolved = { config, target };
    return target;
  }

  tools(): Map<string, Tool> {
    const tools = this.featuresWith("tools").flatMap((feature) => feature.tools());
    return new Map(tools.map((tool) => [tool.name, tool]));
  }

  /** Whether a caller or the model waits for this event, so that the disk should start on it at once. */
  private isAwaited({ type }: SessionEvent): boolean {
    if (type === "turn.ended" || type === "context.prepared") return true;

    // A first turn is about to log its prompt. See `yieldToFirstTurn`.
    return type === "turn.started" && this.conversation.prompt !== undefined;
  }

  private cancelSyncTimer(): void {
    clearTimeout(this.syncTimer);
    this.syncTimer = undefined;
  }

  private startSync(): void {
    // The observer is told of a failure.
    void Promise.allSettled([this.synced()]);
  }

  /** Folds what only a worker keeps: the conversation, and each feature's own state. */
  private foldLiveState(event: SessionEvent): void {
    foldConversation(this.conversation, event);
    for (const feature of this.featuresWith("fold")) feature.fold(event);
  }

  /** Each listener sees the events in the log's order, even when another listener commits. */
  private notifyListeners(events: SessionEvent[]): void {
    const isNested = this.undelivered.length > 0;
    this.undelivered.push(...events);
    if (isNested) return;

    for (const event of this.undelivered) {
      for (const listener of [...this.listeners]) {
        try {
          listener(event);
        } catch (error) {
          this.log.error({ session: this.state.id, err: error }, "a listener failed");
        }
      }
    }
    this.undelivered.length = 0;
  }

  /** Whether a turn waits for an answer, and could go on from its log alone. */
  private isParked(turn: ActiveTurn): boolean {
    if (!this.state.question) return false;

    const started = [...turn.calls.values()].filter((open) => open.started);
    return started.every(({ call }) => this.tools().get(call.name)?.resumable);
  }

  private getCommandEnv(): Env {
    // The variable makes a chi that the agent runs act as a parent.
    return {
      ...withoutSecrets(this.env, this.config.latest()),
      SAMAGOTCHI_PARENT_SESSION: this.state.id,
    };
  }
}
