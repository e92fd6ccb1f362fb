// The lines around the editor: what waits, what the agent is doing, and the status line.
import { oneLine } from "../escape.ts";
import type { Attachment } from "./attachment.ts";
import { ASKS, callEntry, type Entry, replyEntries } from "./entries.ts";
import type { Layout } from "./entry-lines.ts";
import { visibleWidth } from "./pi-tui.ts";
import type { SessionView } from "./session-view.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
export const SPIN_MS = 120;
const MOST_WAITING = 4;

function lastWords(text: string): string {
  const end = text.slice(-150).replace(/\s+/g, " ");
  return text.length > 150 ? end.replace(/^\S{0,20} ?/, "…") : end;
}

/** The reply that is being written, and the calls that have no result yet. */
export function liveEntries({ writing, calls, question }: SessionView): Entry[] {
  const reply = writing ? replyEntries(writing) : [];
  const [thinking] = reply;
  if (thinking && !writing?.text.trim())
    Object.assign(thinking, { body: lastWords(thinking.body ?? ""), fold: 1 });
  const open = [...calls.values()].filter(
    ({ call, started }) => !question || (started && call.name !== ASKS),
  );
  return [
    ...reply,
    ...open.map(
      ({ call, started }): Entry => ({
        ...callEntry(call),
        mark: started ? "●" : "○",
        tone: "warn",
      }),
    ),
  ];
}

/** Messages that the model has not been given yet, and the latest card's actions. */
export function waitingLines(
  { unread, queue, cards }: SessionView,
  pending: string[],
  { theme }: Layout,
): string[] {
  const waiting = [
    ...[...unread.values()].map(({ kind, text }) => [`${kind}, not read yet`, text]),
    ...[...queue.values()].map((text) => ["queued", text]),
    ...pending.map((text) => ["sending", text]),
  ].map(
    ([state, text = ""]) =>
      `${theme.dim(`↳ ${oneLine(state ?? "")}:`)} ${oneLine(text.slice(0, 400))}`,
  );
  const more = waiting.length - MOST_WAITING;
  const actions = (cards.at(-1)?.actions ?? []).map(
    ({ label }, index) => `${theme.accent(`alt+${index + 1}`)} ${oneLine(label)}`,
  );
  return [
    ...(more > 0 ? [theme.dim(`↳ ${more} more`)] : []),
    ...waiting.slice(-MOST_WAITING),
    ...(actions.length > 0 ? [`  ${actions.join("   ")}`] : []),
  ];
}

function doing({ writing, calls }: SessionView): string {
  if (calls.size > 0) return "Running";
  if (writing) return writing.text ? "Writing" : "Thinking";
  return "Working";
}

export function activityLine(
  { view, reconnecting }: Attachment,
  { theme }: Layout,
  now: number,
): string {
  const spinner = SPINNER.charAt(Math.floor(now / SPIN_MS) % SPINNER.length);
  if (reconnecting) return theme.warn(`${spinner} Reconnecting. What you send waits here.`);
  if (!view.turn || view.question) return "";
  const seconds = Math.max(0, Math.floor((now - view.turn.since) / 1000));
  const time = seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${theme.accent(spinner)} ${doing(view)} ${theme.dim(`${time} · type to steer · esc cancels`)}`;
}

const tokens = (n: number): string =>
  n < 1000 ? `${n}` : `${(n / 1000).toFixed(n < 10_000 ? 1 : 0)}k`;

function contextUsed({ context }: SessionView, { theme }: Layout): string {
  if (!context?.used_tokens) return "";
  const { used_tokens: used, window_tokens: window } = context;
  if (!window) return theme.dim(`context ${tokens(used)}`);
  const share = Math.round((100 * used) / window);
  return theme[share >= 90 ? "bad" : share >= 75 ? "warn" : "dim"](
    `context ${share}% of ${tokens(window)}`,
  );
}

/** On a narrow screen the title goes first, then the id; on a narrower one, the start of the model's name. */
export function statusLine({ view, id }: Attachment, layout: Layout): string {
  const { theme, width } = layout;
  const join = (...parts: Array<string | undefined>): string =>
    parts.filter(Boolean).join(theme.dim(" · "));
  const figures = join(
    contextUsed(view, layout),
    view.queue.size > 0 ? theme.warn(`${view.queue.size} queued`) : "",
  );
  const model = oneLine(view.model ?? "no model yet");
  const room = Math.max(8, width - 5 - visibleWidth(figures));
  const left = `  ${join(theme.dim(model.length > room ? `…${model.slice(1 - room)}` : model), figures)}`;
  const name = id?.slice(0, 8) ?? "new session";
  const gapBefore = (right: string): number => width - visibleWidth(left) - visibleWidth(right) - 1;
  const right = [view.title ? `${oneLine(view.title)} · ${name}` : name, name].find(
    (text) => gapBefore(text) >= 2,
  );
  return right ? `${left}${" ".repeat(gapBefore(right))}${theme.dim(right)}` : left;
}
