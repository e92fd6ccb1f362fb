// The terminal's picture of a session, built from its events.
import type { ChiEvent, Message, Question, Schemas, Session } from "chi-sdk";
import { shortenId } from "../io/output.ts";
import { formatPlan } from "../turns/plan.ts";
import {
  ASK_TOOL,
  answerEntry,
  cardEntry,
  type Entry,
  failureEntry,
  infoEntry,
  replyEntries,
  resultEntry,
  type ToolCall,
  userEntry,
  warningEntry,
} from "./entries.ts";
import { TERMINAL_HELP } from "./typed-line.ts";

/** What is going on in a session. What is over leaves the view as entries of the transcript. */
export interface SessionView {
  /** The last event that was applied. */
  cursor: number;
  model?: string;
  title?: string;
  dir?: string;
  context?: Schemas["ContextUse"];
  /** What the session has cost, where its models have prices. */
  cost?: number;
  plan?: Array<Schemas["PlanStep"]>;
  /** The branch that is checked out in its folder, and the one that its worktree was made with. */
  branch?: string;
  worktreeBranch?: string;
  sandbox?: string;
  turn?: { id: string; startedAt: number };
  /** Set while the turn waits out its model's host. `code` says why, as in an outcome's error. */
  pause?: { until: number; code?: string; host?: string };
  /** The reply that the model is writing. */
  reply?: { id: string; text: string; reasoning: string };
  /** The calls that have no result yet, by their ids. */
  calls: Map<string, { call: ToolCall; started: boolean }>;
  /** The steers and notes that the model has not read, by their ids. */
  unread: Map<string, Message>;
  /** The prompts of queued turns, by the turns' ids. */
  queue: Map<string, string>;
  question?: Question;
  /** Oldest first. The last one's actions are on offer. */
  cards: Array<Schemas["Card"]>;
}

const PLAN_TOOL = "update_plan";

const REWRITE_NOTICES: Record<string, string> = {
  compaction: "Compacted: the model now has a summary of the earlier conversation.",
  rollback: "Rolled back: the model no longer sees the last turn.",
  redo: "Redone: the model sees the turn again.",
  stale: "Old tool outputs were dropped from the context.",
  forget: "The model dropped outputs that it no longer needs.",
  images: "Images were dropped from the context.",
};

export function createView(): SessionView {
  return { cursor: 0, calls: new Map(), unread: new Map(), queue: new Map(), cards: [] };
}

/** Takes from the session's summary what the tail of its log may be too short to tell. */
export function applySession(view: SessionView, session: Session): void {
  applySetup(view, session);
  view.cursor = session.cursor;
  view.title = session.title ?? undefined;
  view.context = session.context;
  view.cost = session.usage.cost;
  view.plan = session.plan;
  view.question = session.question ?? undefined;

  const { paused_until } = session;
  view.pause = paused_until ? { ...view.pause, until: Date.parse(paused_until) } : undefined;

  const turnId = session.turn_id;
  if (turnId === undefined) view.turn = undefined;
  else if (turnId !== view.turn?.id) view.turn = { id: turnId, startedAt: Date.now() };
}

/** Takes what was settled when the session was created. */
export function applySetup(view: SessionView, session: Session): void {
  view.model = session.model ?? view.model;
  view.dir = session.dir;
  view.worktreeBranch = session.worktree?.branch;
  view.sandbox = session.sandbox;
}

/** Returns a sentence and a space on what goes on without the terminal, or nothing. */
export function describeOngoingWork({ question, turn }: SessionView): string {
  if (question) return "A question waits. ";
  return turn ? "The turn goes on. " : "";
}

/** Applies one event in place, and returns what it adds to the transcript. */
export function applyEvent(view: SessionView, event: ChiEvent): Entry[] {
  if ("seq" in event) view.cursor = event.seq;

  switch (event.type) {
    case "message.delta":
      applyDelta(view, event);
      return [];

    case "message.added":
      return addMessage(view, event);

    case "message.queued":
      view.unread.set(event.message.id, event.message);
      return [];

    case "session.updated":
      view.model = event.setup.model ?? view.model;
      view.title = event.setup.title ?? (view.title || event.setup.auto_title);
      return [];

    case "command.started":
      return getCommandEntries(event.message);

    case "turn.queued":
      view.queue.set(event.turn_id, event.message.text);
      return [];

    case "turn.started":
      view.queue.delete(event.turn_id);
      view.turn = { id: event.turn_id, startedAt: Date.parse(event.at) };
      return [];

    case "turn.resumed":
      view.reply = undefined;
      return [warningEntry("The session's worker died. The turn goes on in a new one.")];

    case "turn.paused":
      view.reply = undefined;
      view.pause = { until: Date.parse(event.paused_until), code: event.code, host: event.host };
      return [];

    case "turn.unpaused":
      view.pause = undefined;
      return [];

    case "usage.added":
      addCost(view, event.usage);
      return [];

    case "plan.updated":
      view.plan = event.plan;
      return [toPlanEntry(event.plan)];

    case "turn.ended":
      return endTurn(view, event);

    case "tool.started":
      view.calls.set(event.call.id, { call: event.call, started: true });
      return [];

    case "tool.finished":
      return finishCall(view, event.message);

    case "question.asked":
      view.question = event.question;
      return [];

    case "question.answered": {
      const { question } = view;
      view.question = undefined;

      // A client tool's result is shown with its call.
      return question?.call ? [] : [answerEntry(question, event.answer, event.by)];
    }

    case "question.withdrawn":
      view.question = undefined;
      return [];

    case "card":
      view.cards = view.cards.filter(({ id }) => id !== event.card.id);
      if (event.card.title) view.cards.push(event.card);
      return [cardEntry(event.card)];

    case "context.rewritten":
      return applyRewrite(view, event);

    default: {
      const notice = toNoticeEntry(event);
      return notice ? [notice] : [];
    }
  }
}

function addCost(view: SessionView, usage: Schemas["Usage"] | undefined): void {
  if (usage?.cost !== undefined) view.cost = (view.cost ?? 0) + usage.cost;
}

function applyDelta(view: SessionView, delta: ChiEvent<"message.delta">): void {
  const { message_id: id, channel, offset, text } = delta;
  if (view.reply?.id !== id) view.reply = { id, text: "", reasoning: "" };

  if (channel === "text" || channel === "reasoning") {
    view.reply[channel] = view.reply[channel].slice(0, offset) + text;
  }
}

function addMessage(view: SessionView, event: ChiEvent<"message.added">): Entry[] {
  const { message, window_tokens } = event;
  view.unread.delete(message.id);

  // A turn note is for the model, and a shell command's output comes again with its turn's ending.
  if (message.kind === "turn_note" || message.kind === "shell") return [];
  if (message.role !== "assistant") return [userEntry(message)];

  const { usage, tool_calls = [] } = message;
  view.reply = undefined;
  view.calls = new Map(tool_calls.map((call) => [call.id, { call, started: false }]));
  addCost(view, usage);
  if (usage) {
    view.context = { used_tokens: usage.input_tokens + usage.output_tokens, window_tokens };
  }

  const entries = replyEntries(message);
  if (message.interrupted && message.text) entries.push(infoEntry("The reply was cut short."));
  return entries;
}

function getCommandEntries(command: Message): Entry[] {
  const entries = [userEntry(command)];
  if (command.text.trim() === "/help") entries.push({ body: TERMINAL_HELP });
  return entries;
}

function finishCall(view: SessionView, result: Message): Entry[] {
  const id = result.tool_call_id ?? "";
  const call = view.calls.get(id)?.call;
  view.calls.delete(id);

  const wasShownAsQuestion = call?.name === ASK_TOOL && result.tool_status !== "error";
  const wasShownAsPlan = call?.name === PLAN_TOOL && result.tool_status === "ok";
  return wasShownAsQuestion || wasShownAsPlan ? [] : [resultEntry(call, result)];
}

function endTurn(view: SessionView, ending: ChiEvent<"turn.ended">): Entry[] {
  const { turn_id, status, text } = ending;

  const queuedPrompt = view.queue.get(turn_id);
  if (queuedPrompt !== undefined) {
    view.queue.delete(turn_id);
    return [{ ...infoEntry("Withdrawn from the queue:"), body: queuedPrompt, fold: 3 }];
  }

  if (view.turn?.id === turn_id) {
    view.turn = undefined;
    view.pause = undefined;
    view.reply = undefined;
    view.calls.clear();
  }

  // The answer is in the transcript already, as the model's last message.
  if (status === "answered") return [];

  const entries: Entry[] = [];
  if (text) entries.push(toOutputEntry(text.trimEnd()));
  if (status !== "command") entries.push(toEndingEntry(ending));
  return entries;
}

/** A command's output. One that holds a patch, as that of `/diff` does, gets a diff's colours. */
function toOutputEntry(body: string): Entry {
  return /^diff --git /m.test(body) ? { body, format: "diff", fold: 200 } : { body, fold: 60 };
}

function toPlanEntry(plan: Array<Schemas["PlanStep"]>): Entry {
  if (plan.length === 0) return infoEntry("The plan was cleared.");
  return { ...infoEntry("Plan"), body: formatPlan(plan), format: "output", fold: 12 };
}

function toEndingEntry({ status, detail }: ChiEvent<"turn.ended">): Entry {
  const text = detail ?? `The turn ended: ${status}.`;

  if (status === "canceled" || status === "stopped") return infoEntry(text);
  if (status === "limit") return warningEntry(text);
  return failureEntry(text);
}

function applyRewrite(view: SessionView, event: ChiEvent<"context.rewritten">): Entry[] {
  const { reason, summary, used_tokens } = event;
  addCost(view, summary?.usage);
  if (used_tokens !== undefined) view.context = { ...view.context, used_tokens };

  const text =
    REWRITE_NOTICES[reason] ?? `The context changed (${reason}), so the model reads it afresh.`;
  return [{ ...infoEntry(text), body: summary?.text, format: "output", fold: 0 }];
}

/** Returns the line for an event that changes nothing in the view, if it has one. */
export function toNoticeEntry(event: ChiEvent): Entry | undefined {
  switch (event.type) {
    case "notice":
      return event.level === "warn" ? warningEntry(event.text) : infoEntry(event.text);

    case "question.denied":
      return warningEntry(`Denied without asking: ${event.denial.command ?? event.denial.text}`);

    case "check.started":
      return infoEntry(`Running the check: ${event.until}`);

    case "check.finished": {
      const { passed, output } = event.check;
      if (passed) return infoEntry("The check passed.");
      return { ...warningEntry("The check failed."), body: output, format: "output", fold: 10 };
    }

    case "restart.requested":
      return infoEntry("The session will restart when it is idle.");

    case "restart.finished":
      if (event.detail) return warningEntry(event.detail);
      return infoEntry(`The session restarted on version ${event.version}.`);

    case "task.started":
      return infoEntry(`Background task ${event.task.id}: ${event.task.command}`);

    case "task.ended": {
      const { id, status, exit_code } = event.task;
      const text = `Background task ${id}: ${status} ${exit_code ?? ""}`.trim();
      return exit_code ? warningEntry(text) : infoEntry(text);
    }

    case "reminder.set": {
      const { name, interval_minutes } = event.reminder;
      return infoEntry(`Reminder "${name}", every ${interval_minutes} min.`);
    }

    case "delegate.started":
      return infoEntry(`Delegated to the session ${shortenId(event.delegation.session_id)}.`);

    default:
      return undefined;
  }
}
