import type { Session } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatCount } from "../content/format.ts";
import { Markdown } from "../content/markdown.tsx";
import { Problem } from "../content/output.tsx";
import { hasScope } from "../state/account.ts";
import { useAction } from "../state/failure.ts";
import { getSessionLink } from "../state/route.ts";
import { formatContextUse } from "./context-meter.tsx";
import { Dialog } from "./dialog.tsx";
import { useSession } from "./session-context.ts";
import { Tasks } from "./tasks.tsx";

interface DetailsProps {
  session: Session;
  onClose(): void;
  onDeleted(): void;
}

function Facts({ session }: { session: Session }): VNode {
  const { usage, context } = session;
  const link = (id: string | null | undefined): VNode | undefined =>
    id ? <a href={getSessionLink(id)}>{id.slice(0, 8)}</a> : undefined;
  const facts: Record<string, VNode | string | null | undefined> = {
    Folder: <code>{session.dir}</code>,
    Model: session.model,
    Thinking: session.thinking,
    Context: formatContextUse(context),
    Tokens: `${formatCount(usage.input_tokens)} in, ${formatCount(usage.output_tokens)} out`,
    "Cache hits":
      context.cache_hit_share === undefined
        ? undefined
        : `${Math.round(context.cache_hit_share * 100)}%`,
    Cost: usage.cost?.toFixed(4),
    "Used memories": session.used_memories?.join(", ") || "None",
    "Delegate of": link(session.parent_id),
    "Forked from": link(session.forked_from),
    Continues: link(session.continues),
    "Continued by": link(session.continued_by),
    Id: <code>{session.id}</code>,
  };

  return (
    <dl class="facts">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

function Actions({ session, onClose, onDeleted }: DetailsProps): VNode {
  const open = useSession();
  const { chi, path } = open;
  const [title, setTitle] = useState(session.title ?? "");
  const [deleting, setDeleting] = useState(false);
  const { error, run } = useAction();

  const act = (action: () => Promise<unknown>, then = onClose): void =>
    run(() => action().then(then));
  const update = (body: { title?: string; archived?: boolean }): void =>
    act(() => chi.call("patch", "/v1/sessions/{id}", { path, body }));
  const rename = (event: Event): void => {
    event.preventDefault();
    update({ title: title.trim() });
  };

  const restart = (): void =>
    act(() => chi.call("post", "/v1/sessions/{id}/restart", { path, body: { when_idle: true } }));
  const stop = (): void => act(() => chi.call("post", "/v1/sessions/{id}/stop", { path }));

  const remove = (): void => {
    if (deleting) act(() => chi.call("delete", "/v1/sessions/{id}", { path }), onDeleted);
    else setDeleting(true);
  };

  return (
    <>
      <form class="own-answer" onSubmit={rename}>
        <input
          aria-label="Title"
          placeholder="Title"
          maxLength={500}
          value={title}
          onInput={(e) => setTitle(e.currentTarget.value)}
        />
        <button type="submit" class="button">
          Rename
        </button>
      </form>
      <div class="choices">
        <button
          type="button"
          class="button"
          onClick={() => update({ archived: !session.archived })}
        >
          {session.archived ? "Unarchive" : "Archive"}
        </button>
        <button
          type="button"
          class="button"
          title="End its turns, tasks and reminders"
          onClick={stop}
        >
          Stop
        </button>
        {hasScope(open, "admin") && (
          <>
            <button
              type="button"
              class="button"
              title="Move it to a fresh worker once it is idle"
              onClick={restart}
            >
              Restart
            </button>
            <button
              type="button"
              class="button danger"
              onClick={(event) => {
                // The second click of a double click is no confirmation.
                if (event.detail <= 1) remove();
              }}
              onBlur={() => setDeleting(false)}
            >
              {deleting ? "Delete for good?" : "Delete"}
            </button>
          </>
        )}
      </div>
      <Problem text={error} />
    </>
  );
}

/** The dialog with a session's recap, facts, tasks and actions. */
export function SessionDetails(props: DetailsProps): VNode {
  const { session, onClose } = props;

  return (
    <Dialog title="Session" onClose={onClose}>
      {session.recap && <Markdown text={session.recap} />}
      <Facts session={session} />
      <Tasks cursor={session.cursor} />
      {hasScope(useSession(), "send") && <Actions {...props} />}
    </Dialog>
  );
}
