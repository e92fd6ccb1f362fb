import type { Session } from "chi-sdk";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { listFileChanges, type ServerDiff } from "../../content/file-changes.ts";
import { formatPlural } from "../../content/format.ts";
import { Icon } from "../../content/icon.tsx";
import { Problem } from "../../content/problem.tsx";
import { hasScope } from "../../state/account.ts";
import { useComments } from "../../state/comments.ts";
import type { LoggedEvent } from "../../state/timeline.ts";
import { useLoaded } from "../../state/use-loaded.ts";
import { Pane } from "../pane.tsx";
import { useSession } from "../session-context.ts";
import { ChangedFiles, TotalTally } from "./changed-files.tsx";
import { LeftOut } from "./left-out.tsx";
import { findLastRestore, RestoreButtons, RestoreResult } from "./restore.tsx";
import { SendComments } from "./send-comments.tsx";
import { TakeWork } from "./take-work.tsx";

interface ReviewProps {
  session: Session;
  events: readonly LoggedEvent[];
}

/**
 * All that a session has changed. Lines must not move while they are read, so it is fetched again
 * only on request, and after a rollback or a redo.
 */
export function Review({ session, events }: ReviewProps): VNode {
  const open = useSession();
  const { chi, path } = open;
  const comments = useComments(session.id);
  const [refreshes, setRefreshes] = useState(0);
  const [isTaking, setTaking] = useState(false);
  const [openedAt] = useState(session.cursor);
  const restore = useMemo(() => findLastRestore(events, openedAt), [events]);
  const lastSeq = events.at(-1)?.seq ?? 0;

  const loadDiff = (file: string | undefined, signal: AbortSignal): Promise<ServerDiff> =>
    chi.call("get", "/v1/sessions/{id}/diff", { path, query: { path: file }, signal });
  const { value, error } = useLoaded(
    async (signal) => {
      const diff = await loadDiff(undefined, signal);
      return { diff, files: listFileChanges(diff), seq: lastSeq };
    },
    [refreshes, restore?.ending.seq],
  );

  const mayChange = ({ type }: LoggedEvent): boolean =>
    type === "tool.finished" || type === "turn.ended";
  const isStale = value !== undefined && (events.findLast(mayChange)?.seq ?? 0) > value.seq;
  const canSend = hasScope(open, "send");

  // Kept while a reply streams, which draws this view again for every word.
  const list = useMemo(() => {
    const source = { loadFile: loadDiff, comments: canSend ? comments : undefined };
    return value && <ChangedFiles files={value.files} {...source} />;
  }, [value, comments.all]);

  return (
    <>
      <Pane label="Changes">
        <div class="pane-head">
          <h2>
            {value ? `${formatPlural(value.files.length, "file")} changed ` : "Changes"}
            {value && value.files.length > 0 && <TotalTally files={value.files} />}
          </h2>
          <button
            type="button"
            class={isStale ? "quiet stale" : "quiet"}
            onClick={() => setRefreshes(refreshes + 1)}
          >
            <Icon name="refresh" /> {isStale ? "Show the latest" : "Refresh"}
          </button>
        </div>
        {canSend && (
          <div class="choices review-actions">
            {/* A rollback undoes the last turn, which must be one that the person has seen. */}
            <RestoreButtons events={events} disabled={session.turn_id !== undefined || isStale} />
            <button type="button" class="button" onClick={() => setTaking(true)}>
              <Icon name="download" /> Take the work
            </button>
          </div>
        )}
        <div role="status">{restore && <RestoreResult restore={restore} />}</div>
        <Problem text={error} />
        {!value && !error && <p class="empty">Loading…</p>}
        {value && (
          <>
            {!value.diff.final && <p class="muted">These are the changes so far.</p>}
            {value.files.length === 0 && <p class="empty">This session has no changes.</p>}
            {list}
            <LeftOut diff={value.diff} />
          </>
        )}
      </Pane>
      {canSend && <SendComments comments={comments} />}
      {isTaking && <TakeWork session={session} onClose={() => setTaking(false)} />}
    </>
  );
}
