// The turn loop only asks the model and runs its calls. Everything else that a session can do is a
// Feature, and this file is what a feature is given and what it may provide.
import type { Env } from "../base/env.ts";
import type { Logger } from "../base/logger.ts";
import type { ConfigSource } from "../config/source.ts";
import type { EventDraft, SessionEvent } from "../contract/events.ts";
import type { Message, ToolCall } from "../contract/messages.ts";
import type { Answer, Question } from "../contract/questions.ts";
import type { CreateScheduleRequest, Schedule } from "../contract/schedules.ts";
import type { Sender } from "../contract/sender.ts";
import type { SlashCommand } from "../contract/sessions.ts";
import type { Guardrails } from "../guardrails/guardrails.ts";
import type { ModelError } from "../models/errors.ts";
import type { ChatRequest, ModelCatalog, ModelFacts, ModelTarget, Reply } from "../models/types.ts";
import type { Conversation } from "../session/conversation.ts";
import type { Action } from "../session/orders.ts";
import type { ActiveTurn, SessionState } from "../session/state.ts";
import type { TurnEnding } from "../session/turn-events.ts";
import type { PreparedCall, Tool, ToolResult } from "../tools/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { DelegateRequest, Peers } from "./peers.ts";

/** A schedule that a model proposes for its own session. */
export interface ScheduleProposal {
  request: Pick<CreateScheduleRequest, "name" | "cron" | "at" | "timezone" | "prompt" | "if">;
  session: SessionState;
  /** The same in each repeat of the tool call. */
  callKey: string;
}

/** What the sessions of one worker share. */
export interface Services {
  /** The worker's whole environment, secrets included. Commands get `workspace.env` instead. */
  env: Env;
  config: ConfigSource;
  models: ModelCatalog;
  log: Logger;
  peers: Peers;
  /** Creates a child session, or throws if its folder, model or toolkit is refused. */
  createDelegate(request: DelegateRequest): Promise<void>;
  schedules: {
    /** Returns what a proposal would create, or throws if it would be refused. */
    preview(proposal: ScheduleProposal): Promise<Schedule>;
    /** Creates it, once however often this is called. */
    accept(proposal: ScheduleProposal, approver: Sender): Promise<Schedule>;
  };
  guardrails(): Promise<Guardrails>;
  /** Whether any session of this worker has a turn running. */
  anyTurnRunning(): boolean;
}

export type NewQuestion = Omit<Question, "id" | "turn_id" | "allowed_options">;

/** A session in the worker that holds its lock. */
export interface LiveSession extends Services {
  readonly state: SessionState;
  readonly conversation: Conversation;
  /** chi's own folder for the session; `state.dir` is the user's. */
  readonly sessionDir: string;
  /** Where the agent works. It resolves a model's paths and starts the session's processes. */
  readonly workspace: Workspace;
  /** Aborts when the worker lets go of the session. Nothing can be committed after that. */
  readonly released: AbortSignal;

  /**
   * Writes one batch, all or nothing, and folds it. If the batch starts a turn, that turn then
   * runs. The batch reaches the disk a moment later, and no other process sees it until then.
   */
  commit(drafts: readonly EventDraft[]): SessionEvent[];
  /**
   * Resolves once all that has been committed is on disk. Await it before doing anything outside
   * the process that rests on a commit. Turns, commands, tool calls, `ask`, `models`, `peers` and
   * `createDelegate` do so already. If it rejects, the session has left this worker.
   */
  synced(): Promise<void>;
  read(seq: number): SessionEvent;
  /** Calls back after each commit, once for each event. Returns a function that ends the calls. */
  listen(listener: (event: SessionEvent) => void): () => void;

  /**
   * Asks a question, after any that is open, and waits for the answer. `askedBy` is a key for the
   * question: a turn that wakes and asks under the same key gets the answer that was given.
   * A withdrawn question counts as dismissed, as does any for a person under `on_ask: deny`.
   */
  ask(turnId: string, askedBy: string, question: NewQuestion, signal: AbortSignal): Promise<Answer>;
  /** Ends a running turn, a queued one or a side command, and resolves when it has ended. */
  interrupt(turnId: string, ending: TurnEnding): Promise<void>;

  /** The features that have a hook, in their order. */
  featuresWith<Hook extends keyof Feature>(hook: Hook): ReadonlyArray<FeatureWith<Hook>>;
  /** The session's model as it is set now. Throws the refusal `no_model`. */
  model(): Promise<{ target: ModelTarget; facts: ModelFacts }>;
  /** Every tool that can be called, offered or not. */
  tools(): Map<string, Tool>;
}

/** One run of the running turn. After a wake or a crash, the turn goes on in a new run. */
export interface TurnRun {
  readonly id: string;
  readonly session: LiveSession;
  readonly turn: ActiveTurn;
  /** False when the turn began in an earlier run. */
  readonly fresh: boolean;
  /** Aborts when the turn is interrupted, or the session released. */
  readonly signal: AbortSignal;
  /** Is aborted from when a message joins the turn until the model is given it. */
  readonly steered: AbortSignal;

  /** As `session.commit`, but throws once this run is over. */
  commit(drafts: readonly EventDraft[]): SessionEvent[];
  /** Ends the turn at once, even if a steer is unread. It throws, in order to leave the loop. */
  end(ending: TurnEnding): never;
}

/** One use of a slash command. */
export interface CommandCall {
  args: string;
  by: Sender;
  turnId: string;
  signal: AbortSignal;
}

/** A slash command. */
export interface Command {
  /** Without the slash. A built-in's usage and summary are in contract/slash-commands.ts. */
  name: string;
  /** A plugin's command replaces one of chi's that has the same name. */
  fromPlugin?: true;
  /** It waits its turn and has the conversation to itself. Others run at once, beside any turn. */
  takesTurn?: boolean;
  /** Throws a Refusal to turn the command away before anything is logged. */
  check?(args: string, by: Sender): void;
  /** Returns the output. A thrown error ends the command as `failed`. It is never run twice. */
  run(call: CommandCall): string | Promise<string>;
}

/** A slash command that stands for a message to the model, as a skill or a command file does. */
export interface PromptCommand extends SlashCommand {
  /** Another name for it, which works unless several commands have it. */
  alias?: string;
  /** The file that it comes from. */
  path: string;
  /** Returns the message. Throws a Refusal if these arguments make it too large. */
  expand(args: string): string;
}

/** What a feature wants done with a tool call. */
export interface CallReview {
  /** Run this instead. It is what later reviews and the guardrails see. */
  call?: Pick<ToolCall, "name" | "arguments">;
  deny?: { rule: string; reason: string };
  ask?: { rule: string; reason: string };
}

/** What a feature wants done with a reply that calls no tool. */
export type AnswerReview =
  /** End the turn, with these changes to its ending. */
  | { kind: "accept"; ending: Partial<Omit<TurnEnding, "reply">> }
  /** Ask the model again, with this note. */
  | { kind: "retry"; note: string }
  /** Log this event with the reply, and go on. The feature decides later, in `afterCalls`. */
  | { kind: "defer"; event: EventDraft };

/** Text that a compaction keeps word for word, after its summary. */
export interface PreservedSection {
  /** The message that holds it. While that stays in the conversation, the text is not repeated. */
  messageId?: string;
  title: string;
  text: string;
}

export interface TrustedServers {
  file: string;
  servers: Record<string, unknown>;
}

type Maybe<T> = T | undefined | Promise<T | undefined>;
type Done = void | Promise<void>;

/** Hooks run in the order of features/index.ts. One that throws during a turn fails that turn. */
export interface Feature {
  // What it adds to the session.

  /** A later feature's tool replaces an earlier one's of the same name. */
  tools?(): readonly Tool[];
  /**
   * Makes `tools` complete, where listing them costs something, such as starting a server.
   * Returns what went wrong.
   */
  loadTools?(signal: AbortSignal): Promise<string[]>;
  /**
   * The `mcpServers` block of a project's file that the user trusts. It must be ready when this
   * feature's `opened` returns, and the feature must be listed before `plugins`.
   */
  mcpServers?(): TrustedServers | undefined;
  commands?(): readonly Command[];
  /** Asked only when no command has the name that was typed, and by /help. */
  promptCommands?(): Promise<readonly PromptCommand[]>;
  /** Carries out an action and returns its output, or returns nothing for another feature's. */
  perform?(action: Action): Maybe<string>;
  /** Asked once, when the session's prompt is first made and logged. */
  promptSection?(): Maybe<string>;
  /** Narrows which tools the prompt describes. Also asked once. */
  offerTools?(tools: Tool[]): Tool[];
  /** What the model must still know after a compaction. Asked at each one. */
  preservedSections?(): readonly PreservedSection[];

  // The session's life in a worker.

  /** Sees every event, the logged ones first. It must only update the feature's own state. */
  fold?(event: SessionEvent): void;
  /** True when the session must not share a process, as when it loads the user's code. */
  needsOwnWorker?(): boolean;
  /** After the log is read, before any command or turn. */
  opened?(): Done;
  /** True keeps an idle session in its worker. */
  awake?(): boolean;
  /** The session is being stopped: end what would start another turn. */
  stopping?(): Done;
  /** After `released` has aborted: end processes and timers. */
  close?(): Done;

  // A turn, in the order of the loop.

  /**
   * At the start of each run, before the prompt is made. The turn may not be on disk yet, so await
   * `session.synced()` before acting on anything but the session.
   */
  beforeTurn?(run: TurnRun): Done;
  /**
   * When every call has its result, before steers are handed over. An ending that it returns ends
   * the turn without another step, unless a steer is unread.
   */
  afterCalls?(run: TurnRun): Maybe<TurnEnding>;
  /** Before each request to the model. */
  beforeStep?(run: TurnRun): Done;
  /** Must treat each message the same way every time, or the prompt cache is lost. */
  shapeRequest?(request: ChatRequest): ChatRequest;
  /**
   * True when it has removed the cause, and the step should be tried again. If it throws a
   * ModelError, the later features are asked about that one.
   */
  recover?(run: TurnRun, error: ModelError): Maybe<boolean>;
  /** Whether `recover` would wait for this failure to pass, so that no retry has to. */
  willWaitOut?(run: TurnRun, error: ModelError): boolean;
  /** With each finished reply, before it is logged. */
  afterReply?(run: TurnRun, reply: Message): Done;
  /** Judges a reply without tool calls; `ending` is what the turn would end with so far. */
  reviewAnswer?(run: TurnRun, reply: Reply, ending: TurnEnding): Maybe<AnswerReview>;
  /** Before the guardrails. It is asked again for the same call when a waiting turn wakes. */
  reviewCall?(run: TurnRun, call: ToolCall): Maybe<CallReview>;
  /** A call has been allowed and is about to start. */
  beforeTool?(run: TurnRun, call: ToolCall, prepared: PreparedCall): Done;
  /** May replace the result. */
  afterTool?(run: TurnRun, call: ToolCall, result: ToolResult): Maybe<ToolResult>;
  /** The turn is about to end, for any reason, or to wait at its step limit. It may yet go on. */
  beforeEnd?(run: TurnRun): Done;
  /** A `!CMD` has run. Its turn has none of the hooks above. */
  afterShellCommand?(run: TurnRun): Done;
}

export type FeatureWith<Hook extends keyof Feature> = Feature & Required<Pick<Feature, Hook>>;

/**
 * Called each time a worker takes a session, before its log is read. It must be cheap, and the
 * feature cannot gain a hook afterwards.
 */
export type FeatureFactory = (session: LiveSession) => Feature;
