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

export function withDelta(live: LiveText | undefined, since: number, delta: Delta): LiveText {
  const { turn_id, message_id, channel, offset, text } = delta;
  const next =
    live?.message_id === message_id ? live : { turn_id, message_id, since, channels: new Map() };
  const before = next.channels.get(channel) ?? { text: "", resets: 0 };
  next.channels.set(
    channel,
    offset === 0 ? { text, resets: before.resets + 1 } : { ...before, text: before.text + text },
  );
  return next;
}

/** How much of a live message one client has been sent. */
export class LiveCursor {
  private messageId?: string;
  private readonly sent = new Map<string, { length: number; resets: number }>();

  /** The deltas that bring the client up to date. One that has fallen behind gets fewer, longer ones. */
  advance({ turn_id, message_id, channels }: LiveText): Delta[] {
    if (this.messageId !== message_id) this.sent.clear();
    this.messageId = message_id;
    return [...channels].flatMap(([channel, { text, resets }]) => {
      const had = this.sent.get(channel);
      if (had?.resets === resets && had.length === text.length) return [];
      const offset = had?.resets === resets ? had.length : 0;
      this.sent.set(channel, { length: text.length, resets });
      return [{ turn_id, message_id, channel, offset, text: text.slice(offset) }];
    });
  }
}
