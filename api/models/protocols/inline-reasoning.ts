import type { Channel } from "../types.ts";
import { endsInCode } from "./text-calls.ts";

/** How models mark their reasoning when the server leaves it in the text. */
const REASONING_TAGS = [
  { open: "<think>", close: "</think>" },
  { open: "<|channel>thought", close: "<channel|>" },
];

/**
 * Splits the reasoning at the start of a reply from the rest. With `allowLoneClose` the opening
 * tag may be missing, as it is when the chat template writes that tag itself.
 */
export function splitThought(
  content: string,
  allowLoneClose: boolean,
): { thought: string; rest: string } {
  const trimmed = content.trimStart();

  for (const { open, close } of REASONING_TAGS) {
    const isOpened = trimmed.startsWith(open);
    const end = trimmed.indexOf(close);
    if (isOpened && end < 0) return { thought: trimmed.slice(open.length).trim(), rest: "" };
    if (end < 0) continue;

    const thought = trimmed.slice(isOpened ? open.length : 0, end);
    const isReasoning =
      isOpened || (allowLoneClose && !thought.includes(open) && !endsInCode(thought));
    if (isReasoning) {
      return { thought: thought.trim(), rest: trimmed.slice(end + close.length).trimStart() };
    }
  }

  return { thought: "", rest: content };
}

/** Returns where a tail of `text` begins that could grow into one of the tags, else its length. */
function findPartialTag(text: string, tags: readonly string[]): number {
  const start = text.lastIndexOf("<");
  if (start < 0) return text.length;

  const tail = text.slice(start);
  return tags.some((tag) => tag.startsWith(tail)) ? start : text.length;
}

/**
 * Shows content while it arrives: reasoning on its own channel, and nothing from a tool call's
 * marker on. The whole content decides what the reply is, and the caller then shows what was held
 * back.
 */
export class ContentPreview {
  private state: "start" | "reasoning" | "gap" | "text" | "held" = "start";
  /** What has arrived and has not been shown. */
  private pending = "";
  private closingTag = "";
  private hasShownReasoning = false;
  private shownText = "";

  constructor(
    private readonly callMarkers: readonly string[],
    private readonly show: (channel: Channel, text: string) => void,
  ) {}

  push(chunk: string): void {
    if (this.state === "held") return;
    this.pending += chunk;

    // One chunk can pass through every state.
    if (this.state === "start") this.readStart();
    if (this.state === "reasoning") this.readReasoning();
    if (this.state === "gap") this.skipGap();
    if (this.state === "text") this.readText();
  }

  private readStart(): void {
    const trimmed = this.pending.trimStart();
    const tag = REASONING_TAGS.find(({ open }) => trimmed.startsWith(open));
    if (tag) {
      this.state = "reasoning";
      this.closingTag = tag.close;
      this.pending = trimmed.slice(tag.open.length);
      return;
    }

    const mayBecomeTag = REASONING_TAGS.some(({ open }) => open.startsWith(trimmed));
    if (!mayBecomeTag) this.state = "text";
  }

  private readReasoning(): void {
    if (!this.hasShownReasoning) this.pending = this.pending.trimStart();

    const end = this.pending.indexOf(this.closingTag);
    if (end >= 0) {
      this.show("reasoning", this.pending.slice(0, end).trimEnd());
      this.pending = this.pending.slice(end + this.closingTag.length);
      this.state = "gap";
      return;
    }

    // White space waits for what follows it, because the finished reasoning is trimmed.
    const safeEnd = findPartialTag(this.pending, [this.closingTag]);
    const reasoning = this.pending.slice(0, safeEnd).trimEnd();
    this.show("reasoning", reasoning);
    this.hasShownReasoning ||= reasoning !== "";
    this.pending = this.pending.slice(reasoning.length);
  }

  private skipGap(): void {
    this.pending = this.pending.trimStart();
    if (this.pending) this.state = "text";
  }

  private readText(): void {
    const callStarts = this.callMarkers
      .map((marker) => this.pending.indexOf(marker))
      .filter((start) => start >= 0 && !endsInCode(this.shownText + this.pending.slice(0, start)));
    if (callStarts.length > 0) this.state = "held";

    const safeEnd = Math.min(...callStarts, findPartialTag(this.pending, this.callMarkers));
    const text = this.pending.slice(0, safeEnd);
    this.show("text", text);
    this.shownText += text;
    this.pending = this.pending.slice(text.length);
  }
}
