// The parts of the screen that change: the unfinished end of the transcript, the messages that
// wait, what the agent is doing, and the status line.
import { toOneLine } from "../io/escape.ts";
import { shortenId } from "../io/output.ts";
import {
  ASK_TOOL,
  callEntry,
  type Entry,
  joinParts,
  replyEntries,
  thinkingEntry,
} from "./entries.ts";
import { visibleWidth } from "./pi-tui.ts";
import { type Layout, MIN_TEXT_WIDTH } from "./render-entry.ts";
import type { SessionClient } from "./session-client.ts";
import type { SessionView } from "./session-view.ts";
import type { Theme, Tone } from "./theme.ts";

const SPINNER_FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
export const SPINNER_MS = 120;

const MAX_WAITING_SHOWN = 4;
const MAX_WAITING_LENGTH = 400;
const THINKING_TAIL_LENGTH = 150;

/** Returns the reply that is being written, and the calls that have no result yet. */
export function getLiveEntries({ reply, calls, question }: SessionView): Entry[] {
  const entries = reply ? getLiveReplyEntries(reply) : [];

  for (const { call, started } of calls.values()) {
    // An open question stands in for the call that asks it, and for those that it holds up.
    if (question && (!started || call.name === ASK_TOOL)) continue;
    entries.push({ ...callEntry(call), mark: started ? "running" : "pending", tone: "warn" });
  }

  return entries;
}

/** Until the model writes text, its latest thinking shows. */
function getLiveReplyEntries(reply: { text: string; reasoning: string }): Entry[] {
  const reasoning = reply.reasoning.trim();
  if (!reasoning || reply.text.trim()) return replyEntries(reply);

  return [{ ...thinkingEntry(reasoning), body: getLastWords(reasoning), fold: 1 }];
}

function getLastWords(text: string): string {
  const tail = text.slice(-THINKING_TAIL_LENGTH).replace(/\s+/g, " ");
  if (text.length <= THINKING_TAIL_LENGTH) return tail;

  return tail.replace(/^\S{0,20} ?/, "…");
}

/** Returns the messages that the model has not been given yet, and the latest card's actions. */
export function renderWaiting(view: SessionView, sending: string[], { theme }: Layout): string[] {
  const waiting = [
    ...[...view.unread.values()].map(({ kind, text }) => ({
      state: `${kind}, not read yet`,
      text,
    })),
    ...[...view.queue.values()].map((text) => ({ state: "queued", text })),
    ...sending.map((text) => ({ state: "sending", text })),
  ];
  const lines: string[] = [];

  const hiddenCount = waiting.length - MAX_WAITING_SHOWN;
  if (hiddenCount > 0) lines.push(theme.dim(`↳ ${hiddenCount} more`));

  for (const { state, text } of waiting.slice(-MAX_WAITING_SHOWN)) {
    const label = theme.dim(`↳ ${toOneLine(state)}:`);
    lines.push(`${label} ${toOneLine(text.slice(0, MAX_WAITING_LENGTH))}`);
  }

  const actions = view.cards.at(-1)?.actions ?? [];
  const shortcuts = actions.map(
    ({ label }, index) => `${theme.accent(`alt+${index + 1}`)} ${toOneLine(label)}`,
  );
  if (shortcuts.length > 0) lines.push(`  ${shortcuts.join("   ")}`);

  return lines;
}

/** Returns the spinner's line, or no line while the session is idle or waits for an answer. */
export function renderActivity(
  { view, reconnecting }: SessionClient,
  { theme }: Layout,
  now: number,
): string[] {
  const spinner = SPINNER_FRAMES.charAt(Math.floor(now / SPINNER_MS) % SPINNER_FRAMES.length);
  if (reconnecting) return [theme.warn(`${spinner} Reconnecting. What you send waits here.`)];
  if (!view.turn || view.question) return [];

  const hints = `${formatDuration(now - view.turn.startedAt)} · type to steer · esc cancels`;
  return [`${theme.accent(spinner)} ${describeActivity(view)} ${theme.dim(hints)}`];
}

function describeActivity({ reply, calls }: SessionView): string {
  if (calls.size > 0) return "Running";
  if (!reply) return "Working";
  return reply.text ? "Writing" : "Thinking";
}

function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/**
 * Returns the model and its context on the left, and the session's title and id on the right. A
 * narrow screen loses the title first, then the id, and then the start of the model's name.
 */
export function renderStatusLine({ view, id }: SessionClient, { theme, width }: Layout): string {
  const left = renderModelStatus(view, theme, width);

  const name = id === undefined ? "new session" : shortenId(id);
  const candidates = view.title ? [`${toOneLine(view.title)} · ${name}`, name] : [name];

  for (const right of candidates) {
    const gap = width - visibleWidth(left) - visibleWidth(right) - 1;
    if (gap >= 2) return `${left}${" ".repeat(gap)}${theme.dim(right)}`;
  }
  return left;
}

function renderModelStatus(view: SessionView, theme: Theme, width: number): string {
  const separator = theme.dim(" · ");
  const queued = view.queue.size > 0 ? theme.warn(`${view.queue.size} queued`) : "";
  const figures = joinParts([renderContextUse(view, theme), queued], separator);

  // The indent and a separator take five columns.
  const room = Math.max(MIN_TEXT_WIDTH, width - 5 - visibleWidth(figures));
  const model = toOneLine(view.model ?? "no model yet");
  const fitted = model.length > room ? `…${model.slice(1 - room)}` : model;

  return `  ${joinParts([theme.dim(fitted), figures], separator)}`;
}

function renderContextUse({ context }: SessionView, theme: Theme): string {
  if (!context?.used_tokens) return "";

  const { used_tokens, window_tokens } = context;
  if (!window_tokens) return theme.dim(`context ${formatTokens(used_tokens)}`);

  const percent = Math.round((100 * used_tokens) / window_tokens);
  return theme[getContextTone(percent)](`context ${percent}% of ${formatTokens(window_tokens)}`);
}

function getContextTone(percent: number): Tone {
  if (percent >= 90) return "bad";
  if (percent >= 75) return "warn";
  return "dim";
}

function formatTokens(count: number): string {
  if (count < 1000) return `${count}`;

  const decimals = count < 10_000 ? 1 : 0;
  return `${(count / 1000).toFixed(decimals)}k`;
}
