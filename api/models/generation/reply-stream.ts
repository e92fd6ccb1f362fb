import type { Draft, Sink } from "../protocols/types.ts";
import type { Channel, GenerateOptions } from "../types.ts";

const CHANNELS = ["reasoning", "text"] as const;

/** What one attempt has shown to the user, and when it began to. */
export class Display implements Sink {
  readonly startedAt = performance.now();
  firstTokenAt: number | undefined;
  private shown = { text: "", reasoning: "" };

  constructor(private readonly options: GenerateOptions) {}

  readonly progress = (): void => {
    this.firstTokenAt ??= performance.now();
  };

  readonly delta = (channel: Channel, text: string): void => {
    if (!text) return;
    this.progress();
    this.shown[channel] += text;
    this.options.onDelta?.(channel, text);
  };

  clear(): void {
    if (this.shown.text || this.shown.reasoning) this.options.onReset?.();
    this.shown = { text: "", reasoning: "" };
  }

  /** Makes the deltas add up to the finished reply. */
  settle(draft: Draft): void {
    if (CHANNELS.some((channel) => !draft[channel].startsWith(this.shown[channel]))) this.clear();
    for (const channel of CHANNELS)
      this.delta(channel, draft[channel].slice(this.shown[channel].length));
  }
}
