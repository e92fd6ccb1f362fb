import type { Session } from "chi-sdk";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { formatAge, getFolderName } from "../content/format.ts";
import { getSessionLink } from "../state/route.ts";
import { getSessionName } from "../state/session-list.ts";

const BAD_ENDINGS = ["failed", "worker_gone", "no_answer", "limit"];

/** A session's state as a colour's name and in words. */
function stateOf({
  status,
  question,
  queued,
  problem,
  last_turn,
}: Session): [look: string, words?: string] {
  if (problem) return ["failed", "Cannot run"];
  if (status === "waiting") return [status, question?.approval?.command ?? question?.text];
  if (status === "running") return [status, queued > 0 ? `${queued} queued` : undefined];
  if (status === "stopped") return [status, "Stopped"];
  return BAD_ENDINGS.includes(last_turn?.status ?? "") ? ["failed", "Did not finish"] : [status];
}

function Row({ session, current }: { session: Session; current: boolean }): VNode {
  const [look, words] = stateOf(session);
  const about = [getFolderName(session.dir), session.parent_id && "delegate", words];

  return (
    <li>
      <a
        class="session-link"
        href={getSessionLink(session.id)}
        aria-current={current ? "page" : undefined}
      >
        <span class={`dot ${look}`} />
        <span class="name">{getSessionName(session)}</span>
        <time dateTime={session.updated_at}>{formatAge(session.updated_at)}</time>
        <span class="about">{about.filter(Boolean).join(" · ")}</span>
      </a>
    </li>
  );
}

interface GroupsProps {
  sessions: Session[];
  current: string | undefined;
  /** The heading of those that are neither waiting nor working. */
  rest: string;
  /** How many of those to show. */
  limit: number;
  /** The server has older ones. */
  hasOlder: boolean;
  loaded: boolean;
  onMore(): void;
}

export function SessionGroups({
  sessions,
  current,
  rest,
  limit,
  hasOlder,
  loaded,
  onMore,
}: GroupsProps): VNode {
  const [, setNow] = useState(0);
  useEffect(() => {
    const clock = setInterval(() => setNow(Date.now()), 30_000);
    return () => clearInterval(clock);
  }, []);
  const others = sessions.filter(({ status }) => status !== "waiting" && status !== "running");
  // By age, not by last change: working sessions would swap places at every step.
  const working = sessions.filter(({ status }) => status === "running");
  working.sort((a, b) => b.created_at.localeCompare(a.created_at));
  const hasMore = loaded && (hasOlder || others.length > limit);
  const groups: Array<[string, Session[]]> = [
    ["Needs an answer", sessions.filter(({ status }) => status === "waiting")],
    ["Working", working],
    [rest, others.slice(0, limit)],
  ];

  return (
    <>
      {groups
        .filter(([, members]) => members.length > 0)
        .map(([heading, members]) => (
          <div key={heading}>
            <h2>{heading}</h2>
            <ul aria-label={heading}>
              {members.map((session) => (
                <Row key={session.id} session={session} current={session.id === current} />
              ))}
            </ul>
          </div>
        ))}
      {hasMore && (
        <button type="button" class="quiet" onClick={onMore}>
          Show more
        </button>
      )}
    </>
  );
}
