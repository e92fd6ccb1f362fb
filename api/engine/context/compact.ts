import type { Draft } from "../../contract/events.ts";
import type { Message } from "../../contract/messages.ts";
import { textWithPlaceholders } from "../../models/history.ts";
import { newId } from "../../session/ids.ts";
import { blobPath, putBlob } from "../../store/blobs.ts";
import type { LiveSession } from "../feature.ts";
import type { Context, Stubs } from "./context.ts";
import { weigh, weighAll } from "./meter.ts";
import { schemaNote } from "./output-schema.ts";
import { pinnedOutputs } from "./pins.ts";
import { type Room, usable } from "./room.ts";
import { endsOf, fairCap, shortening, tailStart } from "./split.ts";
import { type SummaryJob, summarise } from "./summarise.ts";

/** Shares of the room. All that a compaction leaves aims at `whole`, so that the next one is many steps away. */
const SHARES = { whole: 0.5, summary: 0.12, request: 0.15, pins: 0.35 };
const MOST_SUMMARY_TOKENS = 2500;
const MOST_TAIL_TOKENS = 30_000;

export interface Compaction extends Omit<SummaryJob, "old" | "bytes"> {
  room: Room;
  /** The user asked, so it summarises even a short conversation. */
  asked?: boolean;
}

/** Text that must outlast a compaction word for word. */
interface Standing {
  /** Of the message that holds it, where that is still whole. */
  id?: string;
  text: string;
  cut?: boolean;
}

function within(items: Array<{ id?: string; title: string; text: string }>, bytes: number): Standing[] {
  const cap = fairCap(
    items.map(({ text }) => Buffer.byteLength(text)),
    bytes,
  );
  return items.map(({ id, title, text }) => {
    const kept = endsOf(text, cap);
    return { id, text: `[${title}]\n${kept}`, cut: kept !== text };
  });
}

function runningRequest(session: LiveSession, bytes: number): Standing[] {
  const { turn, turnsById } = session.state;
  const input = turn && !turn.isCommand ? session.read(turnsById.get(turn.id)?.inputSeq ?? 0) : undefined;
  if (!turn || !input || !("message" in input)) return [];
  const { id, text } = input.message;
  const note = turn.outputSchema && schemaNote(turn.id, turn.outputSchema);
  const form = note ? [{ id: note.id, title: "The form of your answer", text: note.text }] : [];
  return within([{ id, title: "The request that you are working on", text }, ...form], bytes);
}

function pins({ session, outputs }: Context, bytes: number): Standing[] {
  const items = pinnedOutputs(session, outputs).map((output) => ({
    id: output.shown === "whole" ? output.id : undefined,
    title: `Pinned: ${output.tag}, ${output.label}`,
    text: outputs.original(output),
  }));
  return within(items, bytes);
}

function shortened({ sessionDir }: LiveSession, message: Message, bytes: number): string {
  const text = message.images
    ? textWithPlaceholders({ message, shown: [], reasoning: false, signed: false })
    : message.text;
  if (Buffer.byteLength(text) <= bytes) return text;
  const path = blobPath(sessionDir, message.output_id ?? putBlob(sessionDir, message.text));
  return endsOf(text, bytes, `Cut to fit your context. Read parts of ${path}`);
}

interface Plan {
  /** Messages before this index are summarised. */
  start: number;
  summaryBytes: number;
  standing: Standing[];
  stubs: Stubs;
}

function plan(context: Context, { room, asked }: Compaction): Plan {
  const { session, meter } = context;
  const { messages } = session.conversation;
  const { rate } = meter;
  const [soft, hard] = [room.soft / rate, room.hard / rate];
  const summaryBytes = Math.min(soft * SHARES.summary, MOST_SUMMARY_TOKENS / rate);
  const candidates = [...runningRequest(session, soft * SHARES.request), ...pins(context, hard * SHARES.pins)];
  const standingFor = (start: number): Standing[] => {
    const kept = new Set(messages.slice(start).map(({ id }) => id));
    return candidates.filter(({ id }) => !kept.has(id ?? ""));
  };
  const headBytes = (start: number): number =>
    standingFor(start).reduce((sum, { text }) => sum + Buffer.byteLength(text), summaryBytes);

  // Where the host counts more than the text explains, its count decides how much goes.
  const { excess } = meter;
  const tailBytes = Math.min(soft * SHARES.whole - headBytes(messages.length), MOST_TAIL_TOKENS / rate) / excess;
  const split = tailStart(messages, asked ? Math.min(tailBytes, weighAll(messages) / 3) : tailBytes);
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
  return { ...whole, stubs: new Map(cuts.long.map((message) => [message.id, shortened(session, message, cuts.cap)])) };
}

/** Summarises the old part of the conversation and logs the break. Returns what it told the user, if it did anything. */
export async function compact(context: Context, job: Compaction): Promise<string | undefined> {
  const { session, meter } = context;
  const { messages } = session.conversation;
  const { start, summaryBytes, standing, stubs } = plan(context, job);
  if (start === 0 && stubs.size === 0) return undefined;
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
    rewrite = { ...context.rewrite("compaction", stubs, dropped), summary, keep_from: messages[start]?.id };
    if (failure) warnings.push(`${start} older messages were dropped, with excerpts for a summary. ${failure}`);
    else done.push(`${start} older messages were summarised.`);
    if (standing.some(({ cut }) => cut)) warnings.push("The turn's prompt or a pin is too large to keep whole.");
  }
  if (stubs.size > 0)
    warnings.push("The newest message or result is too large for the window: the model gets its ends.");
  const sizes = `Compacted the context from about ${before} to ${rewrite.used_tokens} tokens.`;
  const text = [sizes, ...done, ...warnings, "The log keeps everything."].join(" ");
  const level = warnings.length > 0 ? "warn" : "info";
  session.commit([rewrite, { type: "notice", turn_id: rewrite.turn_id, code: "compacted", text, level }]);
  return text;
}
