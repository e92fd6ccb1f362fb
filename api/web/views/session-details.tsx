import type { Session } from "chi-sdk";
import type { VNode } from "preact";
import { formatCost, formatCount, formatPlural } from "../content/format.ts";
import { Markdown } from "../content/markdown.tsx";
import { Problem } from "../content/problem.tsx";
import { hasScope } from "../state/account.ts";
import { getSessionLink } from "../state/route.ts";
import type { Denied } from "../state/use-denials.ts";
import { formatContextUse } from "./context-meter.tsx";
import { Dialog } from "./dialog.tsx";
import { Facts } from "./facts.tsx";
import { SessionActions } from "./session-actions.tsx";
import { useSession } from "./session-context.ts";
import { Denials, Plan } from "./session-progress.tsx";
import { Tasks } from "./tasks.tsx";

interface DetailsProps {
  session: Session;
  denied: Denied;
  onClose(): void;
  onDeleted(): void;
}

function describeSandbox({ sandbox = "off", sandbox_hosts = [] }: Session): string {
  if (sandbox === "off") return "Off";

  const writes = sandbox === "read_only" ? "Read-only" : "Writes only in its folder";
  return `${writes}, and reaches ${sandbox_hosts.join(", ") || "no host"}`;
}

function describeBudget({ budget = {} }: Session): string {
  const { cost, tokens, steps, seconds } = budget;
  const limits = [
    cost && `cost ${cost}`,
    tokens && `${formatCount(tokens)} tokens`,
    steps && formatPlural(steps, "step"),
    seconds && (seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`),
  ];
  return limits.filter(Boolean).join(", ");
}

function SessionFacts({ session }: { session: Session }): VNode {
  const { usage, context, worktree, until } = session;
  const link = (id: string | null | undefined): VNode | undefined =>
    id ? <a href={getSessionLink(id)}>{id.slice(0, 8)}</a> : undefined;
  const facts: Record<string, VNode | string | null | undefined> = {
    Folder: <code>{session.dir}</code>,
    Branch: worktree && <code>{worktree.branch}</code>,
    "Worktree of": worktree && <code>{worktree.repository}</code>,
    Sandbox: describeSandbox(session),
    Questions: session.on_ask === "deny" ? "Denied without asking" : undefined,
    "Turn's budget": describeBudget(session),
    Check: until && <code>{until}</code>,
    Model: session.model,
    Thinking: session.thinking,
    Context: formatContextUse(context),
    Tokens: `${formatCount(usage.input_tokens)} in, ${formatCount(usage.output_tokens)} out`,
    "Cache hits":
      context.cache_hit_share === undefined
        ? undefined
        : `${Math.round(context.cache_hit_share * 100)}%`,
    Cost: usage.cost === undefined ? undefined : formatCost(usage.cost),
    "Used memories": session.used_memories?.join(", ") || "None",
    "Delegate of": link(session.parent_id),
    "Forked from": link(session.forked_from),
    Continues: link(session.continues),
    "Continued by": link(session.continued_by),
    Id: <code>{session.id}</code>,
  };

  return <Facts facts={facts} />;
}

/** The dialog with a session's recap, plan, denials, facts, tasks and actions. */
export function SessionDetails(props: DetailsProps): VNode {
  const { session, denied, onClose } = props;

  return (
    <Dialog title="Session" onClose={onClose}>
      {session.recap && <Markdown text={session.recap} />}
      {session.plan && <Plan plan={session.plan} />}
      {denied.denials.length > 0 && <Denials denials={denied.denials} />}
      <Problem text={denied.error} />
      <SessionFacts session={session} />
      <Tasks cursor={session.cursor} />
      {hasScope(useSession(), "send") && <SessionActions {...props} />}
    </Dialog>
  );
}
