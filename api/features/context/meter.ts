import type { SessionEvent } from "../../contract/events.ts";
import type { Message } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";

/** What a chat template wraps around a message or a call. */
const FRAME_BYTES = 40;
/** About 750 pixels make a token, and four bytes do. */
const PIXELS_PER_BYTE = 188;
/** Until messages weigh more than this, the system prompt says more about the tokenizer than they do. */
const PRIOR_BYTES = 500;

/** A message's share of a request, in bytes. Sizes are kept in bytes and turned into tokens by a Meter. */
export function weigh({ text, reasoning = "", tool_calls, images }: Message): number {
  let bytes = FRAME_BYTES + Buffer.byteLength(text) + Buffer.byteLength(reasoning);
  for (const call of tool_calls ?? [])
    bytes += FRAME_BYTES + Buffer.byteLength(JSON.stringify(call.arguments));
  for (const { width, height } of images ?? [])
    bytes += Math.ceil((width * height) / PIXELS_PER_BYTE);
  return bytes;
}

export function weighAll(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + weigh(message), 0);
}

/** A count by the host, and the size of what it counted. */
interface Reading {
  tokens: number;
  promptBytes: number;
  messageBytes: number;
}

/** Tokens per byte, beyond which no tokenizer goes. */
const [LEAST_RATE, MOST_RATE] = [1 / 8, 1.25];
const plausible = (rate: number): number => Math.min(MOST_RATE, Math.max(LEAST_RATE, rate));
const meanRate = ({ tokens, promptBytes, messageBytes }: Reading): number =>
  plausible(tokens / (promptBytes + messageBytes || 1));

/** Estimates the next request's tokens from what the host counted for earlier ones, at a constant cost per event. */
export class Meter {
  /** How many images the conversation holds. */
  images = 0;
  private promptBytes = 0;
  private messageBytes = 0;
  private last?: Reading;
  /** The reading with the least conversation in it, which tells the size of the system prompt. */
  private lightest?: Reading;
  /** The last reading with its reply, until a rewrite. */
  private anchor?: Reading;

  constructor(private readonly session: LiveSession) {}

  fold(event: SessionEvent): void {
    if (event.type === "message.added" || event.type === "tool.finished") this.add(event.message);
    else if (event.type === "context.prepared") {
      this.promptBytes =
        Buffer.byteLength(event.system) + Buffer.byteLength(JSON.stringify(event.tools));
    } else if (event.type === "context.rewritten") {
      const { messages } = this.session.conversation;
      this.messageBytes = weighAll(messages);
      this.images = messages.reduce((sum, { images }) => sum + (images?.length ?? 0), 0);
      this.anchor = undefined;
      if (event.reason === "model") this.lightest = undefined;
    }
  }

  private reading(tokens: number): Reading {
    return { tokens, promptBytes: this.promptBytes, messageBytes: this.messageBytes };
  }

  private add(message: Message): void {
    const { usage, images, kind } = message;
    if (usage) this.observe(usage.input_tokens);
    // A message with a kind gets a header.
    const bytes = weigh(message) + (kind ? FRAME_BYTES : 0);
    this.messageBytes += bytes;
    this.images += images?.length ?? 0;
    // Some hosts leave calls or reasoning out of their count of a reply.
    if (usage)
      this.anchor = this.reading(
        usage.input_tokens + Math.max(usage.output_tokens, bytes * LEAST_RATE),
      );
  }

  /** The host counted this many tokens in the conversation as it is now. */
  observe(tokens: number): void {
    this.last = this.reading(tokens);
    this.anchor = this.last;
    if (this.messageBytes <= (this.lightest?.messageBytes ?? this.promptBytes))
      this.lightest = this.last;
  }

  private get promptRate(): number {
    if (this.lightest) return meanRate(this.lightest);
    // One dense message must not make the system prompt look too large for the window.
    const usual = 1 / this.session.config.latest().context.chars_per_token;
    return this.last ? Math.min(usual, meanRate(this.last)) : usual;
  }

  /** Tokens per byte of a message. */
  get rate(): number {
    const { last, promptRate } = this;
    if (!last) return promptRate;
    return plausible(
      (last.tokens - (last.promptBytes - PRIOR_BYTES) * promptRate) /
        (last.messageBytes + PRIOR_BYTES),
    );
  }

  /** How many times more the host last counted for the messages than their text explains. */
  get excess(): number {
    const { last } = this;
    if (!last?.messageBytes) return 1;
    return Math.max(
      1,
      (last.tokens - last.promptBytes * this.promptRate) / (last.messageBytes * this.rate),
    );
  }

  /** The tokens of the system prompt and the tools. */
  get fixed(): number {
    return Math.ceil(this.promptBytes * this.promptRate);
  }

  /** The tokens of the next request. */
  get used(): number {
    const { anchor } = this;
    return anchor
      ? Math.ceil(anchor.tokens + (this.messageBytes - anchor.messageBytes) * this.rate)
      : this.usedAfter(0);
  }

  /** The same, after a rewrite that frees this many bytes. */
  usedAfter(freed: number): number {
    return Math.ceil(this.fixed + (this.messageBytes - freed) * this.rate);
  }
}
