import type { Env } from "../base/env.ts";
import type { Logger } from "../base/logger.ts";
import type { Config } from "../config/schema.ts";
import type { ConfigSource } from "../config/source.ts";
import type { Delta, EventDraft, SessionEvent } from "../contract/events.ts";
import type { Answer } from "../contract/questions.ts";
import { Refusal } from "../contract/refusal.ts";
import { withoutSecrets } from "../models/secrets.ts";
import type { ModelCatalog, ModelTarget } from "../models/types.ts";
import { needsWorker } from "../session/busy.ts";
import { type Conversation, emptyConversation, foldConversation } from "../session/conversation.ts";
import { fold } from "../session/fold.ts";
import type { SessionState } from "../session/state.ts";
import type { TurnEnding } from "../session/turn-events.ts";
import { LogWriter } from "../store/log-writer.ts";
import { logPath, SessionView } from "../store/session-view.ts";
import type { Tool } from "../tools/tool.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { Feature, FeatureFactory, LiveSession, NewQuestion, Services } from "./feature.ts";
import type { Peers } from "./peers.ts";
import { ask } from "./questions.ts";
import { Scheduler } from "./scheduler.ts";

/** How a session tells its worker what happens. */
export interface Announcer {
  committed(): void;
  delta(delta: Delta): void;
}

/** A session in the worker that holds its lock: its log, its state and its features. */
export class Agent implements LiveSession {
  readonly env: Env;
  readonly config: ConfigSource;
  readonly models: ModelCatalog;
  readonly log: Logger;
  readonly peers: Peers;
  readonly createDelegate: Services["createDelegate"];
  readonly guardrails: Services["guardrails"];
  readonly anyTurnRunning: Services["anyTurnRunning"];
  readonly workspace: Workspace;
  readonly view: SessionView;
  readonly state: SessionState;
  readonly conversation: Conversation = emptyConversation();
  readonly features: readonly Feature[];
  readonly scheduler: Scheduler;
  private readonly writer: LogWriter;
  private readonly release = new AbortController();
  readonly released: AbortSignal = this.release.signal;
  private readonly listeners = new Set<(event: SessionEvent) => void>();
  /** Committed events that the listeners have yet to be told of, since a listener may itself commit. */
  private readonly untold: SessionEvent[] = [];
  /** A step asks for the model several times. */
  private resolved?: { config: Config; target: ModelTarget };

  /** `load` comes next, then `open`; nothing is written before that. */
  constructor(
    id: string,
    readonly sessionDir: string,
    services: Services,
    features: readonly FeatureFactory[],
    private readonly announcer: Announcer,
  ) {
    this.env = services.env;
    this.workspace = new Workspace({
      sessionDir,
      getDir: () => this.state.dir,
      getEnv: () => this.getCommandEnv(),
      getSetup: () => this.state.setup,
      getConfig: () => this.config.latest(),
    });
    this.config = services.config;
    this.models = services.models;
    this.log = services.log;
    this.peers = services.peers;
    this.createDelegate = services.createDelegate;
    this.guardrails = services.guardrails;
    this.anyTurnRunning = services.anyTurnRunning;
    this.writer = new LogWriter(logPath(sessionDir));
    this.view = new SessionView(id, sessionDir, this.writer);
    this.state = this.view.state;
    this.scheduler = new Scheduler(this, announcer.delta);
    this.features = features.map((create) => create(this));
  }

  /** `synced` says that the last writer let go cleanly, so that all it wrote is on disk. */
  load(synced: boolean): void {
    if (synced) this.writer.durable = Infinity;
    this.view.refresh(undefined, (event) => this.foldOwn(event));
  }

  /** `recovery` is what the previous worker's death calls for. */
  async open(recovery: readonly EventDraft[]): Promise<void> {
    this.commit(recovery);
    for (const feature of this.features) await feature.opened?.();
    this.scheduler.start();
  }

  /** Lets go without ending anything: a turn that was running goes on in the next worker. */
  async close(): Promise<void> {
    this.release.abort();
    const closing = this.features.map(async (feature) => feature.close?.());
    for (const outcome of await Promise.allSettled([this.scheduler.close(), ...closing])) {
      if (outcome.status === "rejected")
        this.log.warn({ session: this.state.id, err: outcome.reason }, "close failed");
    }
    this.writer.close();
  }

  private foldOwn(event: SessionEvent): void {
    foldConversation(this.conversation, event);
    for (const feature of this.features) feature.fold?.(event);
  }

  commit(drafts: readonly EventDraft[]): SessionEvent[] {
    if (this.released.aborted)
      throw new Refusal("unavailable", "The session has left its worker. Try again.");
    if (drafts.length === 0) return [];
    const events = this.writer.append(drafts);
    for (const event of events) {
      fold(this.state, event);
      this.foldOwn(event);
    }
    this.announcer.committed();
    this.tell(events);
    return events;
  }

  private tell(events: SessionEvent[]): void {
    const telling = this.untold.length > 0;
    this.untold.push(...events);
    if (telling) return;
    for (const event of this.untold) {
      for (const listener of [...this.listeners]) {
        try {
          listener(event);
        } catch (error) {
          this.log.error({ session: this.state.id, err: error }, "a listener failed");
        }
      }
    }
    this.untold.length = 0;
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
    return ask(this, turnId, askedBy, question, signal);
  }

  interrupt(turnId: string, ending: TurnEnding): Promise<void> {
    return this.scheduler.interrupt(turnId, ending);
  }

  async model(): ReturnType<LiveSession["model"]> {
    const { model, model_alias } = this.state.setup;
    const config = this.config.latest();
    const last = this.resolved;
    const same =
      last?.config === config &&
      last.target.id === model &&
      last.target.alias === (model_alias || undefined);
    const target = same ? last.target : await this.models.resolve(model, model_alias);
    this.resolved = { config, target };
    return { target, facts: await this.models.facts(target) };
  }

  tools(): Map<string, Tool> {
    return new Map(
      this.features.flatMap((feature) => feature.tools?.() ?? []).map((tool) => [tool.name, tool]),
    );
  }

  private getCommandEnv(): Env {
    // The variable makes a chi that the agent runs act as a parent.
    return {
      ...withoutSecrets(this.env, this.config.latest()),
      SAMAGOTCHI_PARENT_SESSION: this.state.id,
    };
  }

  /** Whether letting go now would lose nothing. A turn that waits for an answer can go on from its log. */
  canSleep(): boolean {
    const { turn, question } = this.state;
    const started = [...(turn?.calls.values() ?? [])].filter((open) => open.started);
    const parked =
      question !== undefined && started.every(({ call }) => this.tools().get(call.name)?.resumable);
    return (
      (!turn || parked) &&
      !needsWorker(this.state) &&
      !this.features.some((feature) => feature.awake?.())
    );
  }
}
