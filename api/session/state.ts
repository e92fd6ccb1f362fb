import type { Delegation } from "../contract/delegates.ts";
import type { SessionEvent } from "../contract/events.ts";
import type { Message, ToolCall, Usage } from "../contract/messages.ts";
import type { PlanStep } from "../contract/plans.ts";
import type { Answer, Question } from "../contract/questions.ts";
import type { Reminder } from "../contract/reminders.ts";
import type { ScheduleMark } from "../contract/schedule-mark.ts";
import type { Receipt, Sender } from "../contract/sender.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import type { Task } from "../contract/tasks.ts";
import type { Budget, Check, Denial } from "../contract/unattended.ts";
import type { Ledger } from "./ledger.ts";

/** Where a turn is in the log. Its text stays there, and is read by `seq` when needed. */
export interface TurnRecord {
  id: string;
  inputSeq: number;
  startSeq?: number;
  endSeq?: number;
  /** It is a slash command or a `!CMD`. */
  isCommand?: true;
  /** Set once the turn has started. */
  spending?: Spending;
  /** While it is rolled back, the `seq` of each of its messages. */
  undoneMessages?: number[];
}

/** What a turn may spend, and what it has spent itself. */
export interface Spending {
  budget?: Budget;
  startedAt: string;
  steps: number;
  tokens: number;
  cost: number;
  /** The jobs that it gave to delegates, which draw on the same budget. */
  jobs?: Delegation[];
}

/** An answer that the model has given, and that ends the turn if its check passes. */
export interface PendingAnswer {
  text?: string;
  output?: unknown;
  isChecked: boolean;
}

/** The turn that is running. */
export interface ActiveTurn {
  id: string;
  promptId: string;
  by?: Sender;
  outputSchema?: Record<string, unknown>;
  isCommand: boolean;
  schedule?: ScheduleMark;
  /** The command that must pass before the turn ends, and how often it may be run. */
  until?: string;
  untilRounds?: number;
  /** That command's last result. */
  check?: Check;
  /** Cleared by any later message, which the model then has to answer. */
  pendingAnswer?: PendingAnswer;
  /** Replies from the model since the turn began, or was last continued. */
  steps: number;
  /** Times that it was resumed with no step finished in between. */
  resumes: number;
  /** Set from a pause until the model next answers. Between pauses, `pausedUntil` is unset. */
  outage?: { since: string; pauses: number; pausedUntil?: string };
  /** How long its earlier outages lasted. */
  waitedMs?: number;
  usage: Usage;
  /** The last reply's tool calls that have no result yet. */
  calls: Map<string, { call: ToolCall; started: boolean }>;
  /** This step's answers by their question's `asked_by`, where a resumed turn finds them. */
  answers: Map<string, Answer>;
  /** For each of `answers` that allows a tool call, the scope of the approval. */
  approvedScopes: Map<string, string | undefined>;
}

/** What a request did, kept so that a repeat of it can be answered without doing it again. */
export interface Accepted {
  turn_id?: string;
  message_id?: string;
  delivery?: "started" | "steered" | "cut" | "queued";
}

/** Sums over the whole session. */
export interface Totals {
  usage: Usage;
  steps: number;
  toolCalls: number;
  timed: { replies: number; firstTokenMs: number; writingMs: number; outputTokens: number };
}

/** All that is known of a session but its conversation. Only `fold` changes it. */
export interface SessionState {
  id: string;
  dir: string;
  parentId?: string;
  continues?: string;
  forkedFrom?: string;
  createdWith?: Receipt;
  createdAt: string;
  updatedAt: string;
  /** The `seq` of the last event that was applied. */
  cursor: number;
  setup: SessionSetup;
  /** The first prompt on one short line, or a note that stands in for it. */
  preview: string;
  /** As much of the first prompt as a search of the list looks in. */
  firstPrompt?: string;
  stopped: boolean;
  restartRequested: boolean;

  turn?: ActiveTurn;
  queue: TurnRecord[];
  /** The ids of side commands, which run beside the turn and do not wait for it. */
  sideCommands: Set<string>;
  /** Steers and notes that the model has not been given yet. */
  inbox: Array<SessionEvent<"message.queued">>;
  question?: { question: Question; askedBy: string };
  settledQuestions: Set<string>;

  turns: TurnRecord[];
  turnsById: Map<string, TurnRecord>;
  /** The `seq` of each `turn.ended`, ascending. */
  endings: number[];
  lastTurn?: { id: string; status: string; ended_at: string };
  /** The `seq` of each message of the conversation, ascending. */
  messages: number[];
  /** The warnings that the next ending will carry. */
  warnings: string[];
  /** The denials that the next ending will carry, by their `asked_by`. */
  denials: Map<string, Denial>;
  /** A turn note has been left since the model last spoke. */
  hasUnansweredNote: boolean;
  /** Live text from a generation that began before this `seq` is out of date. */
  liveTextResetSeq: number;

  /** By idempotency key. */
  receipts: Map<string, { request: string; accepted: Accepted }>;
  totals: Totals;
  ledger: Ledger;
  context: { used: number; window?: number };

  /** The last plan of each turn that made one, oldest first. `getPlan` gives the one in force. */
  plans: Array<{ turnId?: string; steps: PlanStep[] }>;
  tasks: Map<string, Task>;
  reminders: Map<string, Reminder>;
  /** Jobs given to delegates whose reply has not arrived, by the child's turn id. */
  delegations: Map<string, Delegation>;
}

export function createEmptyUsage(): Usage {
  return { input_tokens: 0, output_tokens: 0, cached_tokens: 0 };
}

/** Returns the state of a session before its first event. */
export function emptyState(id: string): SessionState {
  return {
    id,
    dir: "",
    createdAt: "",
    updatedAt: "",
    cursor: 0,
    setup: {},
    preview: "",
    stopped: false,
    restartRequested: false,
    queue: [],
    sideCommands: new Set(),
    inbox: [],
    settledQuestions: new Set(),
    turns: [],
    turnsById: new Map(),
    endings: [],
    messages: [],
    warnings: [],
    denials: new Map(),
    hasUnansweredNote: false,
    liveTextResetSeq: 0,
    receipts: new Map(),
    totals: {
      usage: createEmptyUsage(),
      steps: 0,
      toolCalls: 0,
      timed: { replies: 0, firstTokenMs: 0, writingMs: 0, outputTokens: 0 },
    },
    ledger: { entries: [] },
    context: { used: 0 },
    plans: [],
    tasks: new Map(),
    reminders: new Map(),
    delegations: new Map(),
  };
}

/** Whether a question offers to go past this session's step limit. A delegate's does not count. */
export function isContinueOffer(question: Question | undefined): boolean {
  return question?.kind === "continue" && question.relayed_from === undefined;
}

/** Returns the messages that joined the running turn and that the model has not read. */
export function unreadSteers(state: SessionState): Message[] {
  return state.inbox.filter((entry) => entry.turn_id !== undefined).map((entry) => entry.message);
}

/** Returns a copy of the running turn's warnings, or undefined when it has none. */
export function getWarnings({ warnings }: SessionState): string[] | undefined {
  return warnings.length > 0 ? [...warnings] : undefined;
}

export function hasEnded({ turnsById }: SessionState, turnId: string): boolean {
  return turnsById.get(turnId)?.endSeq !== undefined;
}
