import type { Session } from "chi-sdk";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { formatAge, getBaseName } from "../content/format.ts";
import { getMatchLink, getSessionLink } from "../state/route.ts";
import { getProjectFolder } from "../state/session-choices.ts";
import { getSessionName, hasEndedBadly, isLive } from "../state/session-list.ts";
import { createWordPattern } from "../state/session-search.ts";

/** `look` is the class of a session's dot, and `words` say more about its state. */
function describeState(session: Session): { look: string; words?: string } {
  const { status, question, queued, problem } = session;

  if (problem) return { look: "failed", words: "Cannot run" };
  if (status === "waiting")
    return { look: status, words: question?.approval?.command ?? question?.text };
  if (status === "running")
    return { look: status, words: queued > 0 ? `${queued} queued` : undefined };
  if (status === "stopped") return { look: status, words: "Stopped" };
  if (hasEndedBadly(session)) return { look: "failed", words: "Did not finish" };
  return { look: status };
}

/** How much of a matching line stands before its first word, so that a narrow list shows it. */
const LEAD_CHARS = 30;

function MatchingLine({ line, search }: { line: string; search: string }): VNode {
  const [lead = "", ...rest] = line.split(createWordPattern(search));
  const isLong = rest.length > 0 && lead.length > LEAD_CHARS;

  return (
    <span class="match">
      {isLong ? `…${[...lead].slice(-LEAD_CHARS).join("")}` : lead}
      {rest.map((part, place) => (place % 2 ? part : <mark key={place}>{part}</mark>))}
    </span>
  );
}

function Row({
  session,
  current,
  search,
}: {
  session: Session;
  current: boolean;
  search: string;
}): VNode {
  const { id, match } = session;
  const { look, words } = describeState(session);
  const about = [
    getBaseName(getProjectFolder(session)),
    session.parent_id && "delegate",
    session.archived && isLive(session) && "archived",
    words,
  ];

  return (
    <li>
      <a
        class="session-link"
        href={match ? getMatchLink(id, match.seq, search) : getSessionLink(id)}
        aria-current={current ? "page" : undefined}
      >
        <span class={`dot ${look}`} />
        <span class="name">{getSessionName(session)}</span>
        <time dateTime={session.updated_at}>{formatAge(session.updated_at)}</time>
        <span class="about">{about.filter(Boolean).join(" · ")}</span>
        {match && <MatchingLine line={match.line} search={search} />}
      </a>
    </li>
  );
}

interface GroupsProps {
  sessions: Session[];
  search: string;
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
  search,
  current,
  rest,
  limit,
  hasOlder,
  loaded,
  onMore,
}: GroupsProps): VNode {
  // Redraws, so that the ages stay true.
  const [, setNow] = useState(0);
  useEffect(() => {
    const clock = setInterval(() => setNow(Date.now()), 30_000);
    return () => clearInterval(clock);
  }, []);

  const others = sessions.filter((session) => !isLive(session));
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
                <Row
                  key={session.id}
                  session={session}
                  search={search}
                  current={session.id === current}
                />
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
