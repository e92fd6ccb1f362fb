// The parts of the screen that change: the unfinished end of the transcript, the messages that
// wait, what the agent is doing, and the status line.
import { toOneLine } from "../io/escape.ts";
import { formatCost, shortenId } from "../io/output.ts";
import { formatPlan } from "../turns/plan.ts";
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

const PAUSE_REASONS: Record<string, string> = {
  rate_limited: "limits requests",
  quota: "says that the quota is spent",
  host_down: "is down",
};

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

/** Returns how far the plan has come and its current step, or unfolded, all of its steps. */
export function renderPlan({ plan = [] }: SessionView, { theme, unfolded }: Layout): string[] {
  const open = plan.filter(({ status }) => status !== "completed");
  const current = open.find(({ status }) => status === "in_progress") ?? open[0];
  if (!current) return [];

  const head = theme.dim(`≡ Plan, ${plan.length - open.length} of ${plan.length} done:`);
  if (!unfolded) return [`${head} ${toOneLine(current.step)}`];

  const steps = formatPlan(plan).split("\n");
  return [head, ...steps.map((step) => `  ${toOneLine(step)}`)];
}

/** Returns the spinner's line, or no line while the session is idle or waits for an answer. */
export function renderActivity(
  { view, reconnecting }: SessionClient,
  isCancelling: boolean,
  { theme }: Layout,
  now: number,
): string[] {
  const spinner = SPINNER_FRAMES.charAt(Math.floor(now / SPINNER_MS) % SPINNER_FRAMES.length);

  if (reconnecting) {
    const waiting = isCancelling ? "The cancel waits here." : "What you send waits here.";
    return [theme.warn(`${spinner} Reconnecting. ${waiting}`)];
  }

  if (isCancelling) return [`${theme.accent(spinner)} Cancelling`];
  if (!view.turn || view.question) return [];

  if (view.pause) {
    const hints = `· tries again in ${formatDuration(view.pause.until - now)} · esc cancels`;
    return [`${theme.warn(`‖ ${describePause(view.pause)}`)} ${theme.dim(hints)}`];
  }

  const hints = `${formatDuration(now - view.turn.startedAt)} · type to steer · esc cancels`;
  return [`${theme.accent(spinner)} ${describeActivity(view)} ${theme.dim(hints)}`];
}

function describePause({ code, host = "the host" }: NonNullable<SessionView["pause"]>): string {
  if (code === undefined) return "Paused";
  return toOneLine(`Paused: ${host} ${PAUSE_REASONS[code] ?? `failed (${code})`}`);
}

function describeActivity({ reply, calls }: SessionView): string {
  if (calls.size > 0) return "Running";
  if (!reply) return "Working";
  return reply.text ? "Writing" : "Thinking";
}

function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;

  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/**
 * Returns the model, its context and the cost on the left, and the branch, sandbox, title and id on
 * the right. On a narrow screen the branch and sandbox take a second line. The first then loses the
 * title, the id, and last the start of the model's name.
 */
export function renderStatus({ view, id }: SessionClient, { theme, width }: Layout): string[] {
  const left = renderModelStatus(view, theme, width);
  const alignRight = (right: string): string | undefined => {
    const gap = width - visibleWidth(left) - visibleWidth(right) - 1;
    return gap >= 2 ? `${left}${" ".repeat(gap)}${theme.dim(right)}` : undefined;
  };

  const place = describePlace(view);
  const name = id === undefined ? "new session" : shortenId(id);
  const titled = joinParts([toOneLine(view.title ?? ""), name]);

  const whole = alignRight(joinParts([place, titled]));
  if (whole) return [whole];

  const first = alignRight(titled) ?? alignRight(name) ?? left;
  return place ? [first, `  ${theme.dim(place)}`] : [first];
}

function describePlace({ worktreeBranch, branch, sandbox = "off" }: SessionView): string {
  const name = worktreeBranch ?? branch;
  const confinement = sandbox === "read_only" ? "read-only sandbox" : "sandbox";

  return joinParts([name && `on ${toOneLine(name)}`, sandbox === "off" ? "" : confinement]);
}

function renderModelStatus(view: SessionView, theme: Theme, width: number): string {
  const separator = theme.dim(" · ");
  const queued = view.queue.size > 0 ? theme.warn(`${view.queue.size} queued`) : "";
  const cost = view.cost === undefined ? "" : theme.dim(`cost ${formatCost(view.cost)}`);
  const figures = joinParts([renderContextUse(view, theme), cost, queued], separator);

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
