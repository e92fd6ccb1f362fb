import * as z from "zod";
import type { SessionEvent } from "../../contract/events.ts";
import type { ToolCall } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { parseArguments } from "../../tools/arguments.ts";
import { defineTool, type Tool } from "../../tools/tool.ts";
import type { Output, Outputs } from "./outputs.ts";
import { isPinned } from "./pins.ts";

export const FORGET_TOOL = "forget_outputs";

const tags = z.array(z.string()).max(500);
const parameters = z.object({
  ids: tags.optional().describe("Tags, such as t7"),
  note: z.string().max(4000).optional().describe("What you learned from them. Required with ids"),
  keep: tags.optional().describe("Lines to keep, such as t7:5-20"),
  restore: tags.optional().describe("Tags of forgotten outputs to see again"),
});
type Args = z.infer<typeof parameters>;

type Lines = [first: number, last: number];

/** A forget that the model asked for and that has not reached the prompt yet. */
export interface Forget {
  /** The first output of a call carries its note, and the others point there. */
  note: string;
  keep: Lines[];
  /** Of the result that granted it. */
  seq: number;
}

function parseKeep(entry: string): { tag: string; lines: Lines } {
  const [, tag, first, last = first] =
    /^([^:]+):\s*(\d+)(?:\s*-\s*(\d+))?$/.exec(entry.trim()) ?? [];
  if (tag && Number(first) >= 1 && Number(last) >= Number(first))
    return { tag, lines: [Number(first), Number(last)] };
  throw new Error(`Write each of keep as t7:5-20, not as ${entry.slice(0, 40)}.`);
}

/** What stands for a forgotten output. Kept lines of a read are counted as in its file. */
export function forgottenText(output: Output, text: string, { note, keep }: Forget): string {
  const lines = keep.length > 0 ? text.split("\n") : [];
  const start = output.read?.first ?? 1;
  const kept = keep.map(([first, last]) => {
    const part = lines.slice(Math.max(0, first - start), Math.max(0, last - start + 1));
    return `\n[Lines ${first}-${last}:]\n${part.join("\n")}`;
  });
  return `[Forgotten. ${note}]${kept.join("")}`;
}

/** The tool `forget_outputs`. It only checks a call: what was granted is folded from its logged result. */
export class Forgetting {
  readonly pending = new Map<Output, Forget>();
  private made?: Tool;

  constructor(
    private readonly session: LiveSession,
    private readonly outputs: Outputs,
  ) {}

  get tool(): Tool {
    this.made ??= defineTool({
      name: FORGET_TOOL,
      description:
        "Free context by dropping tool outputs that you are done with. Each output starts with its tag, as [#t7]. Your note stays in their place.",
      parameters,
      resumable: true,
      run: async (args) => ({ text: this.grant(args) }),
    });
    return this.made;
  }

  private named(tag: string): Output {
    const output = this.outputs.find(tag);
    if (!output) throw new Error(`There is no output ${tag.slice(0, 40)}. Nothing was forgotten.`);
    return output;
  }

  private objection(output: Output): string | undefined {
    const { protect_steps } = this.session.config.latest().llm_context;
    if (isPinned(this.session, output)) return "is pinned by the user";
    if (output.shown === "gone") return "is no longer in your context";
    // The step that makes this call does not count.
    if (this.outputs.steps - output.step <= protect_steps)
      return `is from your last ${protect_steps} steps`;
    return undefined;
  }

  private grant({ ids = [], note, keep = [], restore = [] }: Args): string {
    if (ids.length + restore.length === 0) throw new Error("Give ids and a note, or restore.");
    if (ids.length > 0 && !note?.trim())
      throw new Error("Give a note: what you learned from these outputs.");
    const dropped = ids.map((tag) => this.named(tag));
    const stray = keep.map(parseKeep).find(({ tag }) => !dropped.includes(this.named(tag)));
    if (stray) throw new Error(`keep names ${stray.tag}, which is not among ids.`);
    const objections = dropped.flatMap((output) => {
      const why = this.objection(output);
      return why ? `${output.tag} ${why}` : [];
    });
    if (objections.length > 0)
      throw new Error(`Nothing was forgotten: ${objections.join("; ")}. Leave those out.`);
    // At the tail rather than in place, which would cost the prompt cache.
    const restored = restore
      .map((tag) => this.named(tag))
      .map((each) => `${each.tag}:\n${this.outputs.original(each)}`);
    const granted = `${dropped.map(({ tag }) => tag).join(", ")} will be dropped. You may see them a little longer.`;
    return [...(dropped.length > 0 ? [granted] : []), ...restored].join("\n\n");
  }

  /** `call` is the call of which the event is the result. */
  fold(event: SessionEvent, call: ToolCall | undefined): void {
    if (
      event.type === "tool.finished" &&
      call?.name === FORGET_TOOL &&
      event.message.tool_status === "ok"
    ) {
      try {
        this.record(parseArguments(this.tool.spec(), parameters, call.arguments), event.seq);
      } catch (error) {
        // Another tool of this name may have taken other arguments, and a log must always open.
        this.session.log.warn({ session: this.session.state.id, err: error }, "skipped a forget");
      }
    } else if (event.type === "context.rewritten" && this.pending.size > 0) {
      const undoneFrom =
        this.session.state.turnsById.get(event.before_turn ?? "")?.startSeq ?? event.seq;
      const stubbed = new Set(event.stubs?.map((stub) => stub.message_id));
      for (const [output, { seq }] of this.pending) {
        if (stubbed.has(output.id) || output.shown === "gone" || seq > undoneFrom)
          this.pending.delete(output);
      }
    }
  }

  private record({ ids = [], note = "", keep = [], restore = [] }: Args, seq: number): void {
    const found = (list: string[]): Output[] => [
      ...new Set(list.flatMap((tag) => this.outputs.find(tag) ?? [])),
    ];
    const dropped = found(ids);
    const kept = keep.map(parseKeep);
    for (const output of dropped) {
      this.pending.set(output, {
        note:
          output === dropped[0]
            ? `Your note: ${note.trim()}`
            : `See your note at ${dropped[0]?.tag}.`,
        keep: kept.filter(({ tag }) => this.outputs.find(tag) === output).map(({ lines }) => lines),
        seq,
      });
    }
    for (const output of found(restore)) this.pending.delete(output);
  }
}
