import type { SessionEvent } from "../contract/events.ts";
import type { Message, ToolSpec } from "../contract/messages.ts";
import { describeAttachment } from "./attachments.ts";

export const MAX_UNDOABLE_TURNS = 20;

/** A turn that can be rolled back. The first `length` of `messages` came before it. */
interface UndoableTurn {
  turnId: string;
  messages: Message[];
  length: number;
  /** The notes that arrived after it, which a rollback keeps. */
  laterNotes: Message[];
}

/** A turn that was rolled back, and the messages that went with it. */
interface RedoableTurn {
  turnId: string;
  messages: Message[];
}

/** What the model is sent. Between two `context.rewritten` events it only grows at the end. */
export interface Conversation {
  prompt?: { system: string; tools: ToolSpec[] };
  /** Grows in place, and a rewrite replaces it, so the array and a length make a snapshot. */
  messages: Message[];
  /** How many messages there were at the last rewrite. */
  rewrittenBefore: number;
  /** The latest turns that the model took part in, oldest first. */
  undoable: UndoableTurn[];
  /** In the order of their rollbacks. */
  redoable: RedoableTurn[];
}

export function emptyConversation(): Conversation {
  return { messages: [], rewrittenBefore: 0, undoable: [], redoable: [] };
}

/** By a message's kind. Changing these words would cost every stored session its prompt cache. */
const HEADERS: Record<string, (source: string | undefined) => string> = {
  steer: (source) => `[Sent by ${source ?? "the user"} while you were working]`,
  note: (source) => {
    const from = source ? ` from ${source}` : "";
    return `[A note${from}, for context. It is not a request from the user.]`;
  },
  turn_note: () => "[From chi, the program that runs you]",
  summary: () => "[A summary of the conversation so far]",
  shell: () => "[The user ran a command]",
  report: (source) => `[A report from ${source ?? "background work"}]`,
  reminder: (source) => `[Your reminder${source ? ` "${source}"` : ""} is due]`,
};

/** Returns a logged message as the model reads it: with a header for its kind, and no diff. */
function formatForModel(logged: Message): Message {
  const hasExtras = logged.diff !== undefined || logged.files !== undefined;
  const message = hasExtras ? withoutDiffAndFiles(logged) : logged;

  if (message.interrupted) {
    return { ...message, text: `${message.text}\n[interrupted]`.trimStart() };
  }

  const header = HEADERS[message.kind ?? ""]?.(message.source);
  return header ? { ...message, text: `${header}\n${message.text}` } : message;
}

/** The text names the files in their place. */
function withoutDiffAndFiles({ diff: _diff, files = [], ...message }: Message): Message {
  return { ...message, text: [message.text, ...files.map(describeAttachment)].join("\n\n") };
}

/** Applies one event to the conversation, in place. */
export function foldConversation(conversation: Conversation, event: SessionEvent): void {
  const { messages, undoable } = conversation;

  switch (event.type) {
    case "message.added": {
      const message = formatForModel(event.message);
      messages.push(message);
      if (event.turn_id === undefined) undoable.at(-1)?.laterNotes.push(message);
      break;
    }

    case "tool.finished":
      insertResult(messages, formatForModel(event.message));
      break;

    case "context.prepared":
      conversation.prompt = { system: event.system, tools: event.tools };
      break;

    case "context.rewritten":
      rewrite(conversation, event);
      break;

    case "turn.started":
      if (!event.is_command) addUndoable(conversation, event.turn_id);
      break;
  }
}

function addUndoable({ messages, undoable }: Conversation, turnId: string): void {
  undoable.push({ turnId, messages, length: messages.length, laterNotes: [] });
  if (undoable.length > MAX_UNDOABLE_TURNS) undoable.shift();
}

/** Parallel calls finish in any order, but hosts want the results in the order of the calls. */
function insertResult(messages: Message[], result: Message): void {
  const calls = messages.findLast((message) => message.role !== "tool")?.tool_calls ?? [];
  const findCallIndex = (message: Message | undefined): number =>
    calls.findIndex((call) => call.id === message?.tool_call_id);

  let index = messages.length;
  while (findCallIndex(messages[index - 1]) > findCallIndex(result)) index--;
  messages.splice(index, 0, result);
}

/** Returns a message with `text` in place of all its content. Its tool calls stay. */
export function applyStubs(message: Message, text: string): Message {
  return { ...message, text, images: undefined, reasoning: undefined };
}

function rewrite(conversation: Conversation, event: SessionEvent<"context.rewritten">): void {
  let messages = event.redone_turn
    ? redoTurn(conversation, event.redone_turn)
    : undoTurns(conversation, event.before_turn);

  if (event.summary) {
    const firstKept = messages.findIndex((message) => message.id === event.keep_from);
    const kept = firstKept < 0 ? [] : messages.slice(firstKept);
    messages = [formatForModel(event.summary), ...kept];
  }

  if (event.stubs) {
    const stubs = new Map(event.stubs.map((stub) => [stub.message_id, stub.text]));
    messages = messages.map((message) => {
      const text = stubs.get(message.id);
      return text === undefined ? message : applyStubs(message, text);
    });
  }

  conversation.messages = messages;
  conversation.rewrittenBefore = messages.length;
}

/** Drops a turn and all later ones from `undoable`, and returns the messages that remain. */
function undoTurns(conversation: Conversation, turnId: string | undefined): Message[] {
  const { messages, undoable, redoable } = conversation;
  const first = undoable.find((turn) => turn.turnId === turnId);
  if (!first) return messages;

  const undone = undoable.splice(undoable.indexOf(first));
  const notes = undone.flatMap((turn) => turn.laterNotes);
  undoable.at(-1)?.laterNotes.push(...notes);

  const remaining = [...first.messages.slice(0, first.length), ...notes];
  const remainingIds = new Set(remaining.map(({ id }) => id));
  const removed = messages.filter(({ id }) => !remainingIds.has(id));

  redoable.push({ turnId: first.turnId, messages: removed });
  if (redoable.length > MAX_UNDOABLE_TURNS) redoable.shift();
  return remaining;
}

/** Makes the last turn that was rolled back the latest again, and returns the messages with it. */
function redoTurn(conversation: Conversation, turnId: string): Message[] {
  const { messages, redoable } = conversation;
  if (redoable.at(-1)?.turnId !== turnId) return messages;

  addUndoable(conversation, turnId);
  return [...messages, ...(redoable.pop()?.messages ?? [])];
}
