import type { Channel } from "../types.ts";
import { endsInCode } from "./code-spans.ts";

/** How models mark their reasoning when the server leaves it in the text. */
const TAGS = [
  { open: "<think>", close: "</think>" },
  { open: "<|channel>thought", close: "<channel|>" },
];

/** Reasoning at the start of a reply, and the rest. The opening tag may be missing: some templates write it themselves. */
export function splitThought(
  content: string,
  allowLoneClose: boolean,
): { thought: string; rest: string } {
  const start = content.trimStart();
  for (const { open, close } of TAGS) {
    const opened = start.startsWith(open);
    const end = start.indexOf(close);
    if (opened && end < 0) return { thought: start.slice(open.length).trim(), rest: "" };
    if (end < 0) continue;
    const before = start.slice(opened ? open.length : 0, end);
    if (opened || (allowLoneClose && !before.includes(open) && !endsInCode(before))) {
      return { thought: before.trim(), rest: start.slice(end + close.length).trimStart() };
    }
  }
  return { thought: "", rest: content };
}

/** Where a tail of `text` begins that could grow into one of the tags; else its length. */
function partialTagAt(text: string, tags: readonly string[]): number {
  const at = text.lastIndexOf("<");
  return at >= 0 && tags.some((tag) => tag.startsWith(text.slice(at))) ? at : text.length;
}

/**
 * Shows content while it arrives: reasoning on its own channel, and nothing from a tool call's marker on. This is a
 * preview. The whole content decides what the reply is, and the caller then shows what was held back.
 */
export class ContentStream {
  private state: "start" | "thought" | "gap" | "text" | "held" = "start";
  private pending = "";
  private close = "";
  private shown = "";

  constructor(
    private readonly callMarkers: readonly string[],
    private readonly show: (channel: Channel, text: string) => void,
  ) {}

  push(chunk: string): void {
    if (this.state === "held") return;
    this.pending += chunk;
    if (this.state === "start") this.begin();
    if (this.state === "thought") this.think();
    if (this.state === "gap") {
      this.pending = this.pending.trimStart();
      if (this.pending) this.state = "text";
    }
    if (this.state === "text") this.speak();
  }

  private begin(): void {
    const start = this.pending.trimStart();
    const tag = TAGS.find(({ open }) => start.startsWith(open));
    if (tag) {
      this.state = "thought";
      this.close = tag.close;
      this.pending = start.slice(tag.open.length);
    } else if (!TAGS.some(({ open }) => open.startsWith(start))) this.state = "text";
  }

  private think(): void {
    if (!this.shown) this.pending = this.pending.trimStart();
    const end = this.pending.indexOf(this.close);
    // White space waits for what follows it, because the finished thought is trimmed.
    const thought = this.pending
      .slice(0, end >= 0 ? end : partialTagAt(this.pending, [this.close]))
      .trimEnd();
    this.show("reasoning", thought);
    this.shown = end >= 0 ? "" : this.shown || thought;
    this.pending = this.pending.slice(end >= 0 ? end + this.close.length : thought.length);
    if (end >= 0) this.state = "gap";
  }

  private speak(): void {
    const marks = this.callMarkers
      .map((marker) => this.pending.indexOf(marker))
      .filter((at) => at >= 0 && !endsInCode(this.shown + this.pending.slice(0, at)));
    if (marks.length > 0) this.state = "held";
    const text = this.pending.slice(
      0,
      Math.min(...marks, partialTagAt(this.pending, this.callMarkers)),
    );
    this.show("text", text);
    this.shown += text;
    this.pending = this.pending.slice(text.length);
  }
}
