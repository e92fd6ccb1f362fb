// The rows under a session's title: its views, how it is set up, and why it is paused.
import type { Session } from "chi-sdk";
import type { VNode } from "preact";
import { formatCost, formatTime } from "../content/format.ts";
import { Icon, type IconName } from "../content/icon.tsx";
import { hasScope } from "../state/account.ts";
import { getChangesLink, getFilesLink, getSessionLink, type SessionView } from "../state/route.ts";
import type { LoggedEvent } from "../state/timeline.ts";
import { useSession } from "./session-context.ts";

const PAUSE_CAUSES: Record<string, string> = {
  rate_limited: "is limiting requests",
  quota: "says that the quota is spent",
  host_down: "is down",
  timeout: "does not answer in time",
};

interface Chip {
  text: string;
  icon?: IconName;
  warn?: boolean;
}

/** What needs the person's attention comes first. */
function listChips(session: Session, denials: number): Chip[] {
  const { plan, worktree, sandbox = "off", on_ask, usage } = session;
  const chips: Chip[] = [];

  if (denials > 0) chips.push({ text: `${denials} denied`, warn: true });
  if (plan) {
    const done = plan.filter(({ status }) => status === "completed").length;
    chips.push({ text: `Plan ${done}/${plan.length}` });
  }
  if (worktree) chips.push({ text: worktree.branch, icon: "branch" });
  if (sandbox === "off") chips.push({ text: "No sandbox" });
  else chips.push({ text: sandbox === "read_only" ? "Read-only" : "Sandbox", icon: "lock" });
  if (usage.cost !== undefined) chips.push({ text: `Cost ${formatCost(usage.cost)}` });
  if (on_ask === "deny") chips.push({ text: "Unattended" });
  return chips;
}

interface SessionBarProps {
  /** Absent while it loads. */
  session: Session | undefined;
  view: SessionView["name"];
  denials: number;
  onDetails(): void;
}

export function SessionBar({ session, view, denials, onDetails }: SessionBarProps): VNode {
  const open = useSession();
  const { id } = open.path;
  const chips = session ? listChips(session, denials) : [];

  const isWaiting = session?.status === "waiting" && view !== "conversation";

  const tab = (name: SessionView["name"], href: string, label: string): VNode => (
    <a href={href} aria-current={name === view ? "page" : undefined}>
      {label}
      {name === "conversation" && isWaiting && (
        <span class="dot waiting" role="img" aria-label=" (needs an answer)" />
      )}
    </a>
  );

  return (
    <div class="session-bar">
      <nav class="tabs" aria-label="Views of the session">
        {tab("conversation", getSessionLink(id), "Conversation")}
        {tab("changes", getChangesLink(id), "Changes")}
        {hasScope(open, "send") && tab("files", getFilesLink(id), "Files")}
      </nav>
      {chips.length > 0 && (
        <button type="button" class="chips" title="Show the details" onClick={onDetails}>
          {chips.map(({ text, icon, warn }) => (
            <span key={icon ?? text} class={warn ? "chip warn" : "chip"}>
              {icon && <Icon name={icon} />}
              <span>{text}</span>{" "}
            </span>
          ))}
        </button>
      )}
    </div>
  );
}

/** Says until when a turn is paused, and why. */
export function describePause(
  { paused_until }: Session,
  events: readonly LoggedEvent[],
): string | undefined {
  if (paused_until === undefined) return undefined;

  const until = `Paused until ${formatTime(paused_until)}`;
  const pause = events.findLast((event) => event.type === "turn.paused");
  if (!pause) return `${until}.`;

  const host = pause.host === undefined ? "the model's host" : `the host ${pause.host}`;
  return `${until}, because ${host} ${PAUSE_CAUSES[pause.code] ?? `failed (${pause.code})`}.`;
}
