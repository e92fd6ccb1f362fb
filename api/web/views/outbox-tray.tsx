import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "../content/icon.tsx";
import { Problem } from "../content/problem.tsx";
import { getDraft, getDraftName } from "../state/draft.ts";
import { findAhead, isActive } from "../state/outbox.ts";
import type { Outgoing } from "../state/outgoing.ts";
import { getSessionLink, NEW_LINK } from "../state/route.ts";
import { useOutbox } from "../state/use-outbox.ts";

/** Most actions are done sooner, and a line that came and went so fast would only flicker. */
const NOTICEABLE_MS = 250;
const SHOWN_CHARACTERS = 1000;

function describeStatus({ status, mayHaveArrived }: Outgoing, ahead?: Outgoing): string {
  if (status === "refused" || status === "held") {
    return mayHaveArrived ? "may not have arrived" : "not sent";
  }
  if (ahead) return "waits for the one before";
  return status === "offline" ? "waits for the connection" : "sending…";
}

function getLink({ action }: Outgoing): string | undefined {
  if (action.kind === "start") return NEW_LINK;
  if (action.kind === "message") return getSessionLink(action.sessionId);

  const id = action.route.startsWith("/v1/sessions/") && action.input.path?.id;
  return id ? getSessionLink(id) : undefined;
}

function Entry({ entry }: { entry: Outgoing }): VNode | null {
  const outbox = useOutbox();
  const [isSlow, setSlow] = useState(Date.now() - entry.at > NOTICEABLE_MS);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), NOTICEABLE_MS);
    return () => clearTimeout(timer);
  }, []);
  if (entry.status === "sending" && !isSlow) return null;

  const { key, action, label, files, status, problem, mayHaveArrived } = entry;
  const link = getLink(entry);
  const isElsewhere = link !== undefined && !location.hash.startsWith(link);
  const draftName = getDraftName(entry);
  // A request that has left cannot be called back, until its connection has failed.
  const canStop = status !== "sending" || !mayHaveArrived;

  const edit = (name: string): void => {
    const current = outbox.state.entries.find((other) => other.key === key);
    if (!current) return;

    outbox.discard(key);
    getDraft(name).restore(current);
    if (isElsewhere) location.hash = link;
  };

  return (
    <li>
      <div class="outgoing-head">
        <Icon name={isActive(entry) ? "spinner" : "close"} />
        <span>
          <strong>{label}</strong>: {describeStatus(entry, findAhead(outbox.state.entries, entry))}
        </span>
        <span class="outgoing-actions">
          {isElsewhere && <a href={link}>Go there</a>}
          {!isActive(entry) && (
            <button type="button" class="link" onClick={() => outbox.retry(key)}>
              Try again
            </button>
          )}
          {canStop && draftName && (
            <button type="button" class="link" onClick={() => edit(draftName)}>
              Edit
            </button>
          )}
          {canStop && (
            <button type="button" class="link" onClick={() => outbox.discard(key)}>
              Discard
            </button>
          )}
        </span>
      </div>
      {action.kind !== "request" && (
        <p class="outgoing-text">{action.text.slice(0, SHOWN_CHARACTERS)}</p>
      )}
      {files.length > 0 && <p class="muted">With {files.map(({ name }) => name).join(", ")}</p>}
      <Problem text={problem} />
    </li>
  );
}

/** Each action that the server has not confirmed, and what the person can do about it. */
export function OutboxTray(): VNode {
  const { entries } = useOutbox().state;

  return (
    <aside class="outbox" aria-label="On its way" aria-live="polite">
      <ul>
        {entries.map((entry) => (
          <Entry key={entry.key} entry={entry} />
        ))}
      </ul>
    </aside>
  );
}
