import type { Draft } from "../../contract/events.ts";
import type { Message } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { textWithPlaceholders } from "../../models/protocols/history.ts";
import { newId } from "../../session/ids.ts";
import type { Context, Stubs } from "./context.ts";
import { weigh, weighAll } from "./meter.ts";
import { type Room, usable } from "./room.ts";
import { shortening, tailStart } from "./split.ts";
import { cutToFit, type Standing, standingTexts } from "./standing.ts";
import { type SummaryJob, summarise } from "./summarise.ts";

/** Shares of the room. All that a compaction leaves aims at `whole`, so that the next one is many steps away. */
const SHARES = { whole: 0.5, summary: 0.12, standing: 0.4 };
const MOST_SUMMARY_TOKENS = 2500;
const MOST_TAIL_TOKENS = 30_000;

export interface Compaction extends Omit<SummaryJob, "old" | "bytes"> {
  room: Room;
  /** The user asked, so it summarises even a short conversation. */
  asked?: boolean;
}

function shortened(session: LiveSession, message: Message, bytes: number): string {
  const text = message.images
    ? textWithPlaceholders({ message, shown: [], reasoning: false, signed: false })
    : message.text;
  return cutToFit(session, text, bytes, message.output_id);
}

interface Plan {
  /** Messages before this index are summarised. */
  start: number;
  summaryBytes: number;
  standing: Standing[];
  stubs: Stubs;
}

const sizeOf = (texts: Standing[]): number =>
  texts.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);

function plan(context: Context, { room, asked, overflowed }: Compaction): Plan | undefined {
  const { session, meter } = context;
  const { messages } = session.conversation;
  const { rate } = meter;
  const hard = room.hard / rate;
  const candidates = standingTexts(context, hard);
  // A budget gives way to what must stay, or every step would compact again.
  const soft = Math.min(hard, Math.max(room.soft / rate, sizeOf(candidates) / SHARES.standing));
  if (!asked && !overflowed && meter.used - meter.fixed <= usable(soft * rate)) return undefined;
  const summaryBytes = Math.min(soft * SHARES.summary, MOST_SUMMARY_TOKENS / rate);
  const standingFor = (start: number): Standing[] => {
    const kept = new Set(messages.slice(start).map(({ id }) => id));
    return candidates.filter(({ id }) => !kept.has(id ?? ""));
  };
  const headBytes = (start: number): number => summaryBytes + sizeOf(standingFor(start));

  // Where the host counts more than the text explains, its count decides how much goes.
  const { excess } = meter;
  const tailBytes =
    Math.min(soft * SHARES.whole - headBytes(messages.length), MOST_TAIL_TOKENS / rate) / excess;
  const split = tailStart(
    messages,
    asked ? Math.min(tailBytes, weighAll(messages) / 3) : tailBytes,
  );
  const oldBytes = weighAll(messages.slice(0, split));
  const gains = asked
    ? messages.slice(0, split).some(({ kind }) => kind !== "summary")
    : oldBytes * excess > headBytes(split);
  const start = gains ? split : 0;
  const whole = { start, summaryBytes, standing: standingFor(start), stubs: new Map() };

  // Only the newest step or message can be too large by itself.
  const tail = messages.slice(split);
  const allowed = usable(room.hard) / rate - (gains ? headBytes(split) : oldBytes);
  if (weighAll(tail) <= allowed) return whole;
  const cuts = shortening(tail, Math.min(allowed, hard * SHARES.whole));
  if (!cuts) return { ...whole, start: messages.length, standing: candidates };
  return {
    ...whole,
    stubs: new Map(cuts.long.map((message) => [message.id, shortened(session, message, cuts.cap)])),
  };
}

/** Summarises the old part of the conversation and logs the break. Returns what it told the user, if it did anything. */
export async function compact(context: Context, job: Compaction): Promise<string | undefined> {
  const { session, meter } = context;
  const { messages } = session.conversation;
  const planned = plan(context, job);
  if (!planned || (planned.start === 0 && planned.stubs.size === 0)) return undefined;
  const { start, summaryBytes, standing, stubs } = planned;
  const before = meter.used;
  const old = messages.slice(0, start);
  const done: string[] = [];
  const warnings: string[] = [];
  let rewrite: Draft<"context.rewritten"> = context.rewrite("compaction", stubs);
  if (start > 0) {
    const { failure, ...written } = await summarise(context, { ...job, old, bytes: summaryBytes });
    job.signal.throwIfAborted();
    const text = [written, ...standing].map((part) => part.text).join("\n\n");
    const summary: Message = { ...written, id: newId("m"), role: "user", kind: "summary", text };
    const dropped = weighAll(old) - weigh(summary);
    rewrite = {
      ...context.rewrite("compaction", stubs, dropped),
      summary,
      keep_from: messages[start]?.id,
    };
    if (failure)
      warnings.push(
        `${start} older messages were dropped, with excerpts for a summary. ${failure}`,
      );
    else done.push(`${start} older messages were summarised.`);
    if (standing.some(({ cut }) => cut))
      warnings.push("The turn's prompt or a pin is too large to keep whole.");
  }
  if (stubs.size > 0)
    warnings.push(
      "The newest message or result is too large for the window: the model gets its ends.",
    );
  const sizes = `Compacted the context from about ${before} to ${rewrite.used_tokens} tokens.`;
  const text = [sizes, ...done, ...warnings, "The log keeps everything."].join(" ");
  const level = warnings.length > 0 ? "warn" : "info";
  session.commit([
    rewrite,
    { type: "notice", turn_id: rewrite.turn_id, code: "compacted", text, level },
  ]);
  return text;
}
