// chi has no tokenizer. It measures messages in bytes, and learns from the host's token counts how
// many tokens a byte is.
import type { SessionEvent } from "../../contract/events.ts";
import type { Message, ToolSpec } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";

/** What a chat template wraps around a message or a call. */
const FRAME_BYTES = 40;
/** About 750 pixels make a token, and so do four bytes. */
const PIXELS_PER_BYTE = 188;
/** Until the messages are larger, the system prompt says more about the tokenizer than they do. */
const PRIOR_BYTES = 500;
/** Every tokenizer stays between these. */
const MIN_TOKENS_PER_BYTE = 1 / 8;
const MAX_TOKENS_PER_BYTE = 1.25;

/** Returns a message's share of a request, in bytes. */
export function measureMessage({ text, reasoning = "", tool_calls, images }: Message): number {
  let bytes = FRAME_BYTES + Buffer.byteLength(text) + Buffer.byteLength(reasoning);
  for (const call of tool_calls ?? []) {
    bytes += FRAME_BYTES + Buffer.byteLength(JSON.stringify(call.arguments));
  }
  for (const { width, height } of images ?? []) {
    bytes += Math.ceil((width * height) / PIXELS_PER_BYTE);
  }
  return bytes;
}

/** Returns the messages' share of a request, in bytes. */
export function measureMessages(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + measureMessage(message), 0);
}

/** A token count by the host, and the size of what it counted. */
interface Sample {
  tokens: number;
  promptBytes: number;
  messageBytes: number;
}

function clampRate(tokensPerByte: number): number {
  return Math.min(MAX_TOKENS_PER_BYTE, Math.max(MIN_TOKENS_PER_BYTE, tokensPerByte));
}

function getMeanRate({ tokens, promptBytes, messageBytes }: Sample): number {
  return clampRate(tokens / Math.max(1, promptBytes + messageBytes));
}

/**
 * Estimates the next request's tokens from what the host counted for earlier ones. Folding a
 * message costs the same however long the conversation is.
 */
export class TokenEstimator {
  /** How many images the conversation holds. */
  imageCount = 0;
  private promptBytes = 0;
  private messageBytes = 0;
  private latest?: Sample;
  /** The sample with the least conversation in it, which tells the size of the system prompt. */
  private smallest?: Sample;
  /** The latest sample plus its reply. A rewrite of the conversation voids it. */
  private baseline?: Sample;

  constructor(private readonly session: LiveSession) {}

  fold(event: SessionEvent): void {
    switch (event.type) {
      case "message.added":
      case "tool.finished":
        this.addMessage(event.message);
        break;
      case "context.prepared":
        this.promptBytes = Buffer.byteLength(event.system) + measureTools(event.tools);
        break;
      case "context.rewritten":
        this.measureAgain();
        if (event.reason === "model") this.smallest = undefined;
        break;
    }
  }

  /** Records that the host counted this many tokens in the conversation as it is now. */
  recordCount(tokens: number): void {
    this.latest = this.createSample(tokens);
    this.baseline = this.latest;

    const smallestBytes = this.smallest?.messageBytes ?? this.promptBytes;
    if (this.messageBytes <= smallestBytes) this.smallest = this.latest;
  }

  /** The tokens in one byte of a message. */
  get tokensPerByte(): number {
    const { latest, promptRate } = this;
    if (!latest) return promptRate;

    const tokens = latest.tokens - (latest.promptBytes - PRIOR_BYTES) * promptRate;
    return clampRate(tokens / (latest.messageBytes + PRIOR_BYTES));
  }

  /** How many times more the host last counted for the messages than their text explains. */
  get excessFactor(): number {
    const { latest } = this;
    if (!latest?.messageBytes) return 1;

    const counted = latest.tokens - latest.promptBytes * this.promptRate;
    return Math.max(1, counted / (latest.messageBytes * this.tokensPerByte));
  }

  /** The tokens of the system prompt and the tools. */
  get promptTokens(): number {
    return Math.ceil(this.promptBytes * this.promptRate);
  }

  /** The tokens of the whole next request. */
  get totalTokens(): number {
    const { baseline } = this;
    if (!baseline) return this.estimateWithout(0);

    const addedBytes = this.messageBytes - baseline.messageBytes;
    return Math.ceil(baseline.tokens + addedBytes * this.tokensPerByte);
  }

  /** Estimates the whole next request after a rewrite that frees this many bytes. */
  estimateWithout(freedBytes: number): number {
    return Math.ceil(this.promptTokens + (this.messageBytes - freedBytes) * this.tokensPerByte);
  }

  /** The tokens in one byte of the system prompt. */
  private get promptRate(): number {
    if (this.smallest) return getMeanRate(this.smallest);

    const configured = 1 / this.session.config.latest().context.chars_per_token;
    // One dense message must not make the system prompt look too large for the window.
    return this.latest ? Math.min(configured, getMeanRate(this.latest)) : configured;
  }

  private createSample(tokens: number): Sample {
    return { tokens, promptBytes: this.promptBytes, messageBytes: this.messageBytes };
  }

  private addMessage(message: Message): void {
    const { usage, images, kind } = message;
    if (usage) this.recordCount(usage.input_tokens);

    // A message with a kind gets a header.
    const bytes = measureMessage(message) + (kind ? FRAME_BYTES : 0);
    this.messageBytes += bytes;
    this.imageCount += images?.length ?? 0;
    if (!usage) return;

    // Some hosts leave calls or reasoning out of their count of a reply.
    const replyTokens = Math.max(usage.output_tokens, bytes * MIN_TOKENS_PER_BYTE);
    this.baseline = this.createSample(usage.input_tokens + replyTokens);
  }

  private measureAgain(): void {
    const { messages } = this.session.conversation;
    this.messageBytes = measureMessages(messages);
    this.imageCount = messages.reduce((sum, { images }) => sum + (images?.length ?? 0), 0);
    this.baseline = undefined;
  }
}

/** Sessions with the same tools share one list. */
const toolSizes = new WeakMap<ToolSpec[], number>();

function measureTools(tools: ToolSpec[]): number {
  const size = toolSizes.get(tools) ?? Buffer.byteLength(JSON.stringify(tools));
  toolSizes.set(tools, size);
  return size;
}
