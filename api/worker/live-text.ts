// The text of a reply that is still being written. It is in no log, and travels as deltas.
import type { Delta } from "../contract/events.ts";

/** The message that a model is writing, so far. */
export interface LiveText {
  turn_id: string;
  message_id: string;
  /** The log's cursor when it began. */
  since: number;
  /** `resets` counts the times that a channel's text was replaced rather than extended. */
  channels: Map<string, { text: string; resets: number }>;
}

/** Adds a delta to the live text, in place. A delta of another message starts a new one. */
export function applyDelta(current: LiveText | undefined, since: number, delta: Delta): LiveText {
  const { turn_id, message_id, channel, offset, text } = delta;

  let live = current;
  if (live?.message_id !== message_id) live = { turn_id, message_id, since, channels: new Map() };

  const before = live.channels.get(channel) ?? { text: "", resets: 0 };
  if (offset === 0) live.channels.set(channel, { text, resets: before.resets + 1 });
  else live.channels.set(channel, { ...before, text: before.text + text });
  return live;
}

/** How much of a live message one client has been sent. */
export class LiveCursor {
  private messageId?: string;
  private readonly sent = new Map<string, { length: number; resets: number }>();

  /** Returns the deltas that bring the client up to date. A slow one gets fewer, longer ones. */
  advance({ turn_id, message_id, channels }: LiveText): Delta[] {
    if (this.messageId !== message_id) this.sent.clear();
    this.messageId = message_id;

    const deltas: Delta[] = [];
    for (const [channel, { text, resets }] of channels) {
      const sent = this.sent.get(channel);
      const isSameText = sent?.resets === resets;
      if (isSameText && sent.length === text.length) continue;

      const offset = isSameText ? sent.length : 0;
      deltas.push({ turn_id, message_id, channel, offset, text: text.slice(offset) });
      this.sent.set(channel, { length: text.length, resets });
    }
    return deltas;
  }
}
