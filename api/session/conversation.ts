import type { SessionEvent } from "../contract/events.ts";
import type { Message, ToolSpec } from "../contract/messages.ts";

const UNDOABLE_TURNS = 20;

/** What the model is sent. Between two `context.rewritten` events it only grows at the end. */
export interface Conversation {
  prompt?: { system: string; tools: ToolSpec[] };
  /** Appended to in place and replaced whole by a rewrite, so an array and a length are a snapshot. */
  messages: Message[];
  /** How many messages there were at the last rewrite. */
  rewrittenBefore: number;
  /** The latest turns that the model took part in, oldest first, each with the conversation before it. */
  undoable: Array<{ turnId: string; messages: Message[]; length: number; laterNotes: Message[] }>;
}

export function emptyConversation(): Conversation {
  return { messages: [], rewrittenBefore: 0, undoable: [] };
}

const HEADERS: Record<string, (source: string | undefined) => string> = {
  steer: (source) => `[Sent by ${source ?? "the user"} while you were working]`,
  note: (source) =>
    `[A note${source ? ` from ${source}` : ""}, for context. It is not a request from the user.]`,
  turn_note: () => "[From chi, the program that runs you]",
  summary: () => "[A summary of the conversation so far]",
  shell: () => "[The user ran a command]",
  report: (source) => `[A report from ${source ?? "background work"}]`,
  reminder: (source) => `[Your reminder${source ? ` "${source}"` : ""} is due]`,
};

/** A message as the model reads it. Changing these words would cost every stored session its prompt cache. */
function framed({ diff: _diff, ...message }: Message): Message {
  if (message.interrupted)
    return { ...message, text: `${message.text}\n[interrupted]`.trimStart() };
  const header = HEADERS[message.kind ?? ""]?.(message.source);
  return header ? { ...message, text: `${header}\n${message.text}` } : message;
}

export function foldConversation(conversation: Conversation, event: SessionEvent): void {
  const { messages, undoable } = conversation;
  if (event.type === "message.added") {
    const message = framed(event.message);
    messages.push(message);
    if (event.turn_id === undefined) undoable.at(-1)?.laterNotes.push(message);
  } else if (event.type === "tool.finished") addResult(messages, framed(event.message));
  else if (event.type === "context.prepared")
    conversation.prompt = { system: event.system, tools: event.tools };
  else if (event.type === "context.rewritten") rewrite(conversation, event);
  else if (event.type === "turn.started" && !event.is_command) {
    undoable.push({ turnId: event.turn_id, messages, length: messages.length, laterNotes: [] });
    if (undoable.length > UNDOABLE_TURNS) undoable.shift();
  }
}

/** Calls that run side by side finish in any order; hosts want their results in the order of the calls. */
function addResult(messages: Message[], result: Message): void {
  const calls = messages.findLast((message) => message.role !== "tool")?.tool_calls ?? [];
  const rank = (message: Message | undefined): number =>
    calls.findIndex((call) => call.id === message?.tool_call_id);
  let index = messages.length;
  while (rank(messages[index - 1]) > rank(result)) index--;
  messages.splice(index, 0, result);
}

/** A message with a stub in place of all but its tool calls. */
export function stubbed(message: Message, text: string): Message {
  return { ...message, text, images: undefined, reasoning: undefined };
}

function rewrite(conversation: Conversation, event: SessionEvent<"context.rewritten">): void {
  let { messages } = conversation;
  const undo = conversation.undoable.findIndex((turn) => turn.turnId === event.before_turn);
  const undone = undo < 0 ? [] : conversation.undoable.splice(undo);
  if (undone[0]) {
    const notes = undone.flatMap((turn) => turn.laterNotes);
    messages = [...undone[0].messages.slice(0, undone[0].length), ...notes];
    conversation.undoable.at(-1)?.laterNotes.push(...notes);
  }
  if (event.summary) {
    const kept = messages.findIndex((message) => message.id === event.keep_from);
    messages = [framed(event.summary), ...(kept < 0 ? [] : messages.slice(kept))];
  }
  if (event.stubs) {
    const stubs = new Map(event.stubs.map((stub) => [stub.message_id, stub.text]));
    messages = messages.map((message) => {
      const text = stubs.get(message.id);
      return text === undefined ? message : stubbed(message, text);
    });
  }
  conversation.messages = messages;
  conversation.rewrittenBefore = messages.length;
}
