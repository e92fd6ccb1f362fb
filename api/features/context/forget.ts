import * as z from "zod";
import type { SessionEvent } from "../../contract/events.ts";
import type { ToolCall } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { parseArguments } from "../../tools/arguments.ts";
import { removeLineNumber } from "../../tools/lines.ts";
import { defineTool, type Tool } from "../../tools/tool.ts";
import { isPinned } from "./pins.ts";
import type { ToolOutput, ToolOutputIndex } from "./tool-outputs.ts";

export const FORGET_TOOL = "forget_outputs";

const KEEP_ENTRY = /^([^:]+):\s*(\d+)(?:\s*-\s*(\d+))?$/;

const tags = z.array(z.string()).max(500);
const parameters = z.object({
  ids: tags.optional().describe("Tags, such as t7"),
  note: z.string().max(4000).optional().describe("What you learned from them. Required with ids"),
  keep: tags.optional().describe("Lines to keep, such as t7:5-20"),
  restore: tags.optional().describe("Tags of forgotten outputs to see again"),
});
type Args = z.infer<typeof parameters>;

/** Lines of an output that stay when the rest is forgotten. */
interface KeptLines {
  tag: string;
  first: number;
  last: number;
}

/** The model's wish to forget one output, granted but not yet applied to the prompt. */
interface PendingForget {
  /** The first output of a call carries the call's note, and the others point to that one. */
  note: string;
  keep: KeptLines[];
  /** The `seq` of the result that granted it. */
  seq: number;
}

function parseKeptLines(entry: string): KeptLines {
  const [, tag, from, to = from] = KEEP_ENTRY.exec(entry.trim()) ?? [];
  const first = Number(from);
  const last = Number(to);

  if (!tag || first < 1 || last < first) {
    throw new Error(`Write each of keep as t7:5-20, not as ${entry.slice(0, 40)}.`);
  }
  return { tag, first, last };
}

/** Writes the stub for a forgotten output. The kept lines of a read are counted as in its file. */
export function formatForgotten(
  output: ToolOutput,
  original: string,
  { note, keep }: PendingForget,
): string {
  const lines = keep.length > 0 ? original.split("\n") : [];
  const start = output.read?.first ?? 1;

  const kept = keep.map(({ first, last }) => {
    const part = lines.slice(Math.max(0, first - start), Math.max(0, last - start + 1));
    const plain = output.read ? part.map(removeLineNumber) : part;
    return `\n[Lines ${first}-${last}:]\n${plain.join("\n")}`;
  });
  return `[Forgotten. ${note}]${kept.join("")}`;
}

/**
 * Provides the tool `forget_outputs`, and tracks what it has granted. Running the tool only checks
 * a call. The grant is folded from the logged result, so that it outlasts the worker.
 */
export class ForgetTracker {
  readonly pending = new Map<ToolOutput, PendingForget>();
  private cachedTool?: Tool;

  constructor(
    private readonly session: LiveSession,
    private readonly outputs: ToolOutputIndex,
  ) {}

  get tool(): Tool {
    this.cachedTool ??= defineTool({
      name: FORGET_TOOL,
      description:
        "Free context by dropping tool outputs that you are done with. Each output starts with " +
        "its tag, as [#t7]. Your note stays in their place.",
      parameters,
      resumable: true,
      run: async (args) => ({ text: this.answerCall(args) }),
    });
    return this.cachedTool;
  }

  /** `call` is the call of which the event is the result, if it is one. */
  fold(event: SessionEvent, call: ToolCall | undefined): void {
    if (event.type === "context.rewritten") {
      this.dropSettled(event);
      return;
    }

    const succeeded = event.type === "tool.finished" && event.message.tool_status === "ok";
    if (!succeeded || call?.name !== FORGET_TOOL) return;
    try {
      this.recordGrant(parseArguments(this.tool.spec(), parameters, call.arguments), event.seq);
    } catch (error) {
      // Another tool of this name may have taken other arguments, and a log must always open.
      this.session.log.warn({ session: this.session.state.id, err: error }, "skipped a forget");
    }
  }

  private answerCall({ ids = [], note, keep = [], restore = [] }: Args): string {
    if (ids.length + restore.length === 0) throw new Error("Give ids and a note, or restore.");
    if (ids.length > 0 && !note?.trim()) {
      throw new Error("Give a note: what you learned from these outputs.");
    }

    const dropped = ids.map((tag) => this.getOutput(tag));
    this.checkForgettable(dropped, keep.map(parseKeptLines));

    // Restored text goes at the tail. Putting it back in place would cost the prompt cache.
    const parts = restore
      .map((tag) => this.getOutput(tag))
      .map((output) => `${output.tag}:\n${this.outputs.readOriginal(output)}`);
    if (dropped.length > 0) {
      const list = dropped.map(({ tag }) => tag).join(", ");
      parts.unshift(`${list} will be dropped. You may see them a little longer.`);
    }
    return parts.join("\n\n");
  }

  private getOutput(tag: string): ToolOutput {
    const output = this.outputs.findByTag(tag);
    if (!output) throw new Error(`There is no output ${tag.slice(0, 40)}. Nothing was forgotten.`);
    return output;
  }

  private checkForgettable(dropped: ToolOutput[], keep: KeptLines[]): void {
    const stray = keep.find(({ tag }) => !dropped.includes(this.getOutput(tag)));
    if (stray) throw new Error(`keep names ${stray.tag}, which is not among ids.`);

    const objections = dropped.flatMap((output) => this.findObjection(output) ?? []);
    if (objections.length > 0) {
      throw new Error(`Nothing was forgotten: ${objections.join("; ")}. Leave those out.`);
    }
  }

  private findObjection(output: ToolOutput): string | undefined {
    const { tag, shown, step } = output;
    if (isPinned(this.session, output)) return `${tag} is pinned by the user`;
    if (shown === "gone") return `${tag} is no longer in your context`;

    const { protect_steps } = this.session.config.latest().llm_context;
    // The step that makes this call does not count.
    const isRecent = this.outputs.steps - step <= protect_steps;
    return isRecent ? `${tag} is from your last ${protect_steps} steps` : undefined;
  }

  private recordGrant({ ids = [], note = "", keep = [], restore = [] }: Args, seq: number): void {
    const dropped = this.findOutputs(ids);
    const kept = keep.map(parseKeptLines);

    const [first] = dropped;
    for (const output of dropped) {
      this.pending.set(output, {
        note: output === first ? `Your note: ${note.trim()}` : `See your note at ${first?.tag}.`,
        keep: kept.filter(({ tag }) => this.outputs.findByTag(tag) === output),
        seq,
      });
    }
    for (const output of this.findOutputs(restore)) this.pending.delete(output);
  }

  private findOutputs(list: string[]): ToolOutput[] {
    return [...new Set(list.flatMap((tag) => this.outputs.findByTag(tag) ?? []))];
  }

  /** Drops the grants that a rewrite has applied, made needless or rolled back. */
  private dropSettled(event: SessionEvent<"context.rewritten">): void {
    if (this.pending.size === 0) return;

    const undoneTurn = this.session.state.turnsById.get(event.before_turn ?? "");
    const undoneFrom = undoneTurn?.startSeq ?? event.seq;
    const stubbedIds = new Set(event.stubs?.map((stub) => stub.message_id));
    for (const [output, { seq }] of this.pending) {
      const isSettled = stubbedIds.has(output.id) || output.shown === "gone" || seq > undoneFrom;
      if (isSettled) this.pending.delete(output);
    }
  }
}
