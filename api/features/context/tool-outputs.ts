import { resolve } from "node:path";
import type { SessionEvent } from "../../contract/events.ts";
import type { Message, ToolCall } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { createPreview } from "../../session/preview.ts";
import type { LineRange } from "../../tools/lines.ts";

/** The `source` of a note that brings a pinned output from the session that this one continues. */
export const CARRIED_PIN_SOURCE = "the previous session's pins";

const READ_FOOTER = /\n\[Line(?:s (\d+)-(\d+))?(?: \d+)?(?: of (\d+))?[ .][^\n]*\]$/;
const TAG = /^\[?#?t?(\d+)\]?$/i;

/** `last` is Infinity when it reaches the file's end. */
interface FileRange extends LineRange {
  path: string;
}

/** One tool result. Its text stays in the log, at `seq`. */
export interface ToolOutput {
  /** Its number among all of the session's results, such as `t7`. */
  tag: string;
  /** The id of its message. */
  id: string;
  seq: number;
  /** How many replies the model had given when it arrived. */
  step: number;
  /** The call, in a few words. */
  label: string;
  /** The lines that it shows, if it is the result of a `read`. */
  read?: FileRange;
  /** The length of its text while that is whole. */
  chars: number;
  /** How the model sees it. `gone` has been summarised away, and `undone` rolled back. */
  shown: "whole" | "stub" | "gone" | "undone";
}

/** Returns the lines that a `read` showed. Its footer names them, unless it showed them all. */
function parseLinesRead(text: string): LineRange | undefined {
  const footer = READ_FOOTER.exec(text.slice(-400));
  if (!footer) return { first: 1, last: Infinity };

  const [, first, last, total] = footer;
  if (!first) return undefined;
  return { first: Number(first), last: last === total ? Infinity : Number(last) };
}

/** Returns the argument that says most about a call: its command, its path or its first text. */
function findSubject(call: ToolCall | undefined): string {
  const args = call?.arguments ?? {};
  const candidates = [args.command, args.path, ...Object.values(args)];
  return candidates.find((value) => typeof value === "string") ?? "";
}

/** Maps each read to a later one that holds all of its lines. `outputs` is oldest first. */
export function findSupersededReads(outputs: readonly ToolOutput[]): Map<ToolOutput, ToolOutput> {
  const superseded = new Map<ToolOutput, ToolOutput>();
  const laterByPath = new Map<string, Array<LineRange & { output: ToolOutput }>>();

  for (const output of outputs.toReversed()) {
    const { read } = output;
    if (!read) continue;

    const later = laterByPath.get(read.path) ?? [];
    const wider = later.find(({ first, last }) => first <= read.first && last >= read.last);
    if (wider) superseded.set(output, wider.output);
    else laterByPath.set(read.path, [...later, { ...read, output }]);
  }
  return superseded;
}

/** Every tool result of a session, folded from its log. */
export class ToolOutputIndex {
  readonly all: ToolOutput[] = [];
  readonly byId = new Map<string, ToolOutput>();
  /** Those that the conversation holds, whole or as stubs. */
  inContext: ToolOutput[] = [];
  /** How many replies the model has given. */
  steps = 0;
  private readonly runningCalls = new Map<string, ToolCall>();

  constructor(private readonly session: LiveSession) {}

  /** If the event is a call's result, returns that call as it ran. */
  fold(event: SessionEvent): ToolCall | undefined {
    switch (event.type) {
      case "tool.started":
        this.runningCalls.set(event.call.id, event.call);
        break;
      case "tool.finished":
        return this.finishCall(event);
      case "message.added":
        if (event.message.role === "assistant") this.steps++;
        else if (event.message.source === CARRIED_PIN_SOURCE) this.add(event.seq, event.message);
        break;
      case "context.rewritten":
        this.updateVisibility(event);
        break;
    }
    return undefined;
  }

  /** Finds an output that has not been rolled back, by `t7`, `#t7`, `[#t7]` or `7`. */
  findByTag(tag: string): ToolOutput | undefined {
    const number = Number(TAG.exec(tag.trim())?.[1]);
    const output = this.all[number - 1];
    return output?.shown === "undone" ? undefined : output;
  }

  /** Reads an output's text from the log, as it was first shown. */
  readOriginal({ seq }: ToolOutput): string {
    const event = this.session.read(seq);
    return "message" in event ? event.message.text : "";
  }

  private finishCall({ seq, message }: SessionEvent<"tool.finished">): ToolCall | undefined {
    const callId = message.tool_call_id ?? "";
    const call = this.runningCalls.get(callId);
    this.runningCalls.delete(callId);

    this.add(seq, message, call);
    return call;
  }

  private add(seq: number, { id, text, tool_name, tool_status }: Message, call?: ToolCall): void {
    const { state, conversation } = this.session;
    const name = call?.name ?? tool_name ?? text.slice(0, text.indexOf("\n"));
    const subject = findSubject(call);
    const isRead = call?.name === "read" && tool_status === "ok";
    const lines = isRead ? parseLinesRead(text) : undefined;
    // A carried pin is a note, whose text in the conversation need not be the logged one.
    const shownText = tool_name ? text : (conversation.messages.at(-1)?.text ?? text);

    const output: ToolOutput = {
      tag: `t${this.all.length + 1}`,
      id,
      seq,
      step: this.steps,
      label: createPreview(`${name} ${subject.slice(0, 200)}`),
      read: lines && { ...lines, path: resolve(state.dir, subject) },
      chars: shownText.length,
      shown: "whole",
    };
    this.all.push(output);
    this.inContext.push(output);
    this.byId.set(id, output);
  }

  private updateVisibility({ before_turn }: SessionEvent<"context.rewritten">): void {
    for (const output of this.inContext) output.shown = "gone";

    const undoneFrom = this.session.state.turnsById.get(before_turn ?? "")?.startSeq;
    if (undoneFrom !== undefined) {
      for (const output of this.all.filter(({ seq }) => seq > undoneFrom)) output.shown = "undone";
    }

    this.inContext = [];
    for (const { id, text } of this.session.conversation.messages) {
      const output = this.byId.get(id);
      if (!output) continue;
      output.shown = text.length === output.chars ? "whole" : "stub";
      this.inContext.push(output);
    }
  }
}
