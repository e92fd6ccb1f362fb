import { HostError } from "../errors.ts";
import type { RawReply, ReplyListener } from "../protocols/types.ts";
import type { Channel, GenerateOptions, Reply } from "../types.ts";
import { RepetitionDetector } from "./repetition.ts";

const CHANNELS = ["reasoning", "text"] as const;

/** Passes one attempt's output on to the caller, and keeps what was shown and when it began. */
export class ReplyStream implements ReplyListener {
  private readonly startedAt = performance.now();
  private firstTokenAt: number | undefined;
  private lastOutputAt = this.startedAt;
  private readonly repetition = new RepetitionDetector();
  private shown = { text: "", reasoning: "" };

  constructor(private readonly options: GenerateOptions) {}

  /** Whether the host has sent any output, shown or not. */
  get hasStarted(): boolean {
    return this.firstTokenAt !== undefined;
  }

  /** The time since the last output, or since the attempt began. Keep-alives are no output. */
  get silentMs(): number {
    return performance.now() - this.lastOutputAt;
  }

  onOutput(piece: string): void {
    this.lastOutputAt = performance.now();
    this.firstTokenAt ??= this.lastOutputAt;
    if (this.repetition.push(piece)) throw new HostError({ code: "REPETITION" });
  }

  onDelta(channel: Channel, text: string): void {
    if (!text) return;

    this.firstTokenAt ??= performance.now();
    this.shown[channel] += text;
    this.options.onDelta?.(channel, text);
  }

  /** Takes back what was shown. */
  reset(): void {
    if (this.shown.text || this.shown.reasoning) this.options.onReset?.();
    this.shown = { text: "", reasoning: "" };
  }

  /** Makes the deltas add up to the finished reply, starting over if they cannot. */
  complete(reply: RawReply): void {
    const isPrefix = CHANNELS.every((channel) => reply[channel].startsWith(this.shown[channel]));
    if (!isPrefix) this.reset();

    for (const channel of CHANNELS) {
      this.onDelta(channel, reply[channel].slice(this.shown[channel].length));
    }
  }

  /** Returns the time from the attempt's start to its first output, and to now. */
  getTiming(): Reply["message"]["timing"] {
    const now = performance.now();
    return {
      first_token_ms: Math.round((this.firstTokenAt ?? now) - this.startedAt),
      total_ms: Math.round(now - this.startedAt),
    };
  }
}
