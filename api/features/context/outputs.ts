import { resolve } from "node:path";
import type { SessionEvent } from "../../contract/events.ts";
import type { Message, ToolCall } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { previewOf } from "../../session/preview.ts";

/** The `source` of a note that brings a pinned output from the session that this one continues. */
export const CARRIED = "the previous session's pins";

export interface FileRange {
  path: string;
  first: number;
  /** Infinity when it reaches the file's end. */
  last: number;
}

/** One tool result. Its text stays in the log, at `seq`. */
export interface Output {
  /** `t7`: its number among all of the session's results. */
  tag: string;
  id: string;
  seq: number;
  step: number;
  /** The call, in a few words. */
  label: string;
  read?: FileRange;
  chars: number;
  /** How the model sees it now. `gone` is summarised away; `undone` is rolled back. */
  shown: "whole" | "stub" | "gone" | "undone";
}

const FOOTER = /\n\[Line(?:s (\d+)-(\d+))?(?: \d+)?(?: of (\d+))?[ .][^\n]*\]$/;

/** The lines that a `read` returned. Its footer says, unless it returned all of them. */
export function linesRead(text: string): Omit<FileRange, "path"> | undefined {
  const footer = FOOTER.exec(text.slice(-400));
  if (!footer) return { first: 1, last: Number.POSITIVE_INFINITY };
  const [, first, last, total] = footer;
  return first
    ? { first: Number(first), last: last === total ? Number.POSITIVE_INFINITY : Number(last) }
    : undefined;
}

/** The reads among `outputs` (oldest first) whose lines a later one of them holds too, each with that one. */
export function coveredReads(outputs: readonly Output[]): Map<Output, Output> {
  const covered = new Map<Output, Output>();
  const later = new Map<string, Array<FileRange & { output: Output }>>();
  for (const output of outputs.toReversed()) {
    const { read } = output;
    if (!read) continue;
    const others = later.get(read.path) ?? [];
    const cover = others.find(({ first, last }) => first <= read.first && last >= read.last);
    if (cover) covered.set(output, cover.output);
    else later.set(read.path, [...others, { ...read, output }]);
  }
  return covered;
}

/** Every tool result of a session, folded from its log. */
export class Outputs {
  readonly all: Output[] = [];
  /** Those that the conversation holds, whole or as stubs. */
  present: Output[] = [];
  readonly byId = new Map<string, Output>();
  /** Replies from the model so far. */
  steps = 0;
  private readonly running = new Map<string, ToolCall>();

  constructor(private readonly session: LiveSession) {}

  /** Returns the call, as it ran, of which the event is the result. */
  fold(event: SessionEvent): ToolCall | undefined {
    if (event.type === "tool.started") this.running.set(event.call.id, event.call);
    else if (event.type === "context.rewritten") this.rewritten(event);
    else if (event.type === "message.added") {
      if (event.message.role === "assistant") this.steps++;
      else if (event.message.source === CARRIED) this.add(event.seq, event.message, undefined);
    } else if (event.type === "tool.finished") {
      const callId = event.message.tool_call_id ?? "";
      const call = this.running.get(callId);
      this.running.delete(callId);
      this.add(event.seq, event.message, call);
      return call;
    }
    return undefined;
  }

  private add(
    seq: number,
    { id, text, tool_name, tool_status }: Message,
    call: ToolCall | undefined,
  ): void {
    const args = call?.arguments ?? {};
    const subject =
      [args.command, args.path, ...Object.values(args)].find(
        (value) => typeof value === "string",
      ) ?? "";
    const lines = call?.name === "read" && tool_status === "ok" ? linesRead(text) : undefined;
    const output: Output = {
      tag: `t${this.all.length + 1}`,
      id,
      seq,
      step: this.steps,
      label: previewOf(
        `${call?.name ?? tool_name ?? text.slice(0, text.indexOf("\n"))} ${subject.slice(0, 200)}`,
      ),
      read: lines && { ...lines, path: resolve(this.session.state.dir, subject) },
      chars: (tool_name ? text : (this.session.conversation.messages.at(-1)?.text ?? text)).length,
      shown: "whole",
    };
    this.all.push(output);
    this.present.push(output);
    this.byId.set(id, output);
  }

  private rewritten({ before_turn }: SessionEvent<"context.rewritten">): void {
    for (const output of this.present) output.shown = "gone";
    const undoneFrom = this.session.state.turnsById.get(before_turn ?? "")?.startSeq;
    if (undoneFrom !== undefined)
      for (const output of this.all) if (output.seq > undoneFrom) output.shown = "undone";
    this.present = [];
    for (const { id, text } of this.session.conversation.messages) {
      const output = this.byId.get(id);
      if (!output) continue;
      output.shown = text.length === output.chars ? "whole" : "stub";
      this.present.push(output);
    }
  }

  /** Takes `t7`, `#t7`, `[#t7]` and `7`. */
  find(tag: string): Output | undefined {
    const output = this.all[Number(/^\[?#?t?(\d+)\]?$/i.exec(tag.trim())?.[1]) - 1];
    return output?.shown === "undone" ? undefined : output;
  }

  /** The text as it was first shown. */
  original({ seq }: Output): string {
    const event = this.session.read(seq);
    return "message" in event ? event.message.text : "";
  }
}
