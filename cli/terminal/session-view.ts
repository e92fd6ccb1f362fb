import type { ChiEvent, Message, Question, Schemas, Session } from "chi-sdk";
import {
  ASKS,
  answerEntry,
  cardEntry,
  type Entry,
  failure,
  info,
  replyEntries,
  resultEntry,
  type ToolCall,
  userEntry,
  warning,
} from "./entries.ts";
import { OWN_HELP } from "./own-commands.ts";

/** What is going on in a session now. What is over leaves it as entries of the transcript. */
export interface SessionView {
  cursor: number;
  model?: string;
  title?: string;
  dir?: string;
  context?: Schemas["ContextUse"];
  turn?: { id: string; since: number };
  writing?: { id: string; text: string; reasoning: string };
  calls: Map<string, { call: ToolCall; started: boolean }>;
  /** Steers and notes that the model has not read, by message id. */
  unread: Map<string, Message>;
  /** Prompts, by turn id. */
  queue: Map<string, string>;
  question?: Question;
  /** Oldest first. The last one's actions are on offer. */
  cards: Array<Schemas["Card"]>;
}

export function emptyView(): SessionView {
  return { cursor: 0, calls: new Map(), unread: new Map(), queue: new Map(), cards: [] };
}

/** Sets what the tail of a log may be too short to tell. */
export function adopt(view: SessionView, session: Session): void {
  const { turn_id: id } = session;
  view.cursor = session.cursor;
  view.model = session.model ?? view.model;
  view.title = session.title ?? undefined;
  view.dir = session.dir;
  view.context = session.context;
  view.question = session.question ?? undefined;
  if (view.turn?.id !== id) view.turn = id === undefined ? undefined : { id, since: Date.now() };
}

const REWRITES: Record<string, string> = {
  compaction: "Compacted: the model now has a summary of the earlier conversation.",
  rollback: "Rolled back: the model no longer sees the last turn.",
  stale: "Old tool outputs were dropped from the context.",
  forget: "The model dropped outputs that it no longer needs.",
  images: "Images were dropped from the context.",
};

function write(
  view: SessionView,
  { message_id: id, channel, offset, text }: ChiEvent<"message.delta">,
): void {
  if (view.writing?.id !== id) view.writing = { id, text: "", reasoning: "" };
  if (channel !== "text" && channel !== "reasoning") return;
  view.writing[channel] = view.writing[channel].slice(0, offset) + text;
}

function addMessage(
  view: SessionView,
  { message, window_tokens }: ChiEvent<"message.added">,
): Entry[] {
  view.unread.delete(message.id);
  // A turn note is for the model, and a shell command's output comes again with its turn's ending.
  if (message.kind === "turn_note" || message.kind === "shell") return [];
  if (message.role !== "assistant") return [userEntry(message)];
  const { usage, tool_calls = [] } = message;
  view.writing = undefined;
  view.calls = new Map(tool_calls.map((call) => [call.id, { call, started: false }]));
  if (usage)
    view.context = { used_tokens: usage.input_tokens + usage.output_tokens, window_tokens };
  return [
    ...replyEntries(message),
    ...(message.interrupted && message.text ? [info("The reply was cut short.")] : []),
  ];
}

function endTurn(
  view: SessionView,
  { turn_id, status, text, detail }: ChiEvent<"turn.ended">,
): Entry[] {
  const queued = view.queue.get(turn_id);
  if (view.queue.delete(turn_id))
    return [{ ...info("Withdrawn from the queue:"), body: queued, fold: 3 }];
  if (view.turn?.id === turn_id) {
    view.turn = view.writing = undefined;
    view.calls.clear();
  }
  if (status === "answered") return [];
  const output: Entry[] = text ? [{ body: text.trimEnd(), fold: 60 }] : [];
  if (status === "command") return output;
  const say =
    status === "canceled" || status === "stopped" ? info : status === "limit" ? warning : failure;
  return [...output, say(detail ?? `The turn ended: ${status}.`)];
}

function rewrite(
  view: SessionView,
  { reason, summary, used_tokens }: ChiEvent<"context.rewritten">,
): Entry[] {
  if (used_tokens !== undefined) view.context = { ...view.context, used_tokens };
  const text = REWRITES[reason] ?? `The context changed (${reason}), so the model reads it afresh.`;
  return [{ ...info(text), body: summary?.text, format: "output", fold: 0 }];
}

function newsOf(event: ChiEvent): Entry | undefined {
  switch (event.type) {
    case "notice":
      return (event.level === "warn" ? warning : info)(event.text);
    case "restart.requested":
      return info("The session will restart when it is idle.");
    case "restart.finished":
      return event.detail
        ? warning(event.detail)
        : info(`The session restarted on version ${event.version}.`);
    case "task.started":
      return info(`Background task ${event.task.id}: ${event.task.command}`);
    case "task.ended":
      return info(
        `Background task ${event.task.id}: ${event.task.status} ${event.task.exit_code ?? ""}`.trim(),
      );
    case "reminder.set":
      return info(
        `Reminder "${event.reminder.name}", every ${event.reminder.interval_minutes} min.`,
      );
    case "delegate.started":
      return info(`Delegated to the session ${event.delegation.session_id.slice(0, 8)}.`);
    default:
      return undefined;
  }
}

/** Applies one event in place, and returns what it adds to the transcript. */
export function applyEvent(view: SessionView, event: ChiEvent): Entry[] {
  if ("seq" in event) view.cursor = event.seq;
  switch (event.type) {
    case "message.delta":
      write(view, event);
      break;
    case "message.added":
      return addMessage(view, event);
    case "message.queued":
      view.unread.set(event.message.id, event.message);
      break;
    case "session.updated":
      view.model = event.setup.model ?? view.model;
      view.title = event.setup.title ?? (view.title || event.setup.auto_title);
      break;
    case "command.started":
      return [
        userEntry(event.message),
        ...(event.message.text.trim() === "/help" ? [{ body: OWN_HELP }] : []),
      ];
    case "turn.queued":
      view.queue.set(event.turn_id, event.message.text);
      break;
    case "turn.started":
      view.queue.delete(event.turn_id);
      view.turn = { id: event.turn_id, since: Date.parse(event.at) };
      break;
    case "turn.resumed":
      view.writing = undefined;
      return [warning("The session's worker died. The turn goes on in a new one.")];
    case "turn.ended":
      return endTurn(view, event);
    case "tool.started":
      view.calls.set(event.call.id, { call: event.call, started: true });
      break;
    case "tool.finished": {
      const id = event.message.tool_call_id ?? "";
      const call = view.calls.get(id)?.call;
      view.calls.delete(id);
      return call?.name === ASKS && event.message.tool_status !== "error"
        ? []
        : [resultEntry(call, event.message)];
    }
    case "question.asked":
      view.question = event.question;
      break;
    case "question.answered":
    case "question.withdrawn": {
      const { question } = view;
      view.question = undefined;
      return event.type === "question.answered"
        ? [answerEntry(question, event.answer, event.by)]
        : [];
    }
    case "card":
      view.cards = view.cards.filter(({ id }) => id !== event.card.id);
      if (event.card.title) view.cards.push(event.card);
      return [cardEntry(event.card)];
    case "context.rewritten":
      return rewrite(view, event);
  }
  const news = newsOf(event);
  return news ? [news] : [];
}
