import type { Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Fold } from "../content/fold.tsx";
import { Output } from "../content/output.tsx";
import { Problem } from "../content/problem.tsx";
import { toPlainOutput } from "../content/terminal-output.ts";
import { hasScope } from "../state/account.ts";
import { formatTaskStatus } from "../state/remarks.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { ActionButton } from "./action-button.tsx";
import { useSession } from "./session-context.ts";

const SHOWN_CHARACTERS = 20_000;
const POLL_MS = 2000;

/** Output that keeps its last line in view, unless the person has scrolled up. */
function Tail({ text }: { text: string }): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const box = holder.current?.firstElementChild;
  const wasAtEnd = !box || box.scrollHeight - box.scrollTop - box.clientHeight < 8;

  useLayoutEffect(() => {
    const output = holder.current?.firstElementChild;
    if (wasAtEnd) output?.scrollTo(0, output.scrollHeight);
  }, [text]);

  return (
    <div ref={holder} class="tail">
      <Output>{text}</Output>
    </div>
  );
}

/** The end of what a task has printed, followed while it runs. */
function TaskOutput({ task }: { task: Schemas["Task"] }): VNode {
  const session = useSession();
  const { chi, outbox } = session;
  const path = { ...session.path, task_id: task.id };
  const read = useRef({ offset: 0, text: "", decoder: new TextDecoder() }).current;
  const [round, setRound] = useState(0);

  const { value, error } = useLoaded(
    async (signal) => {
      const query = { offset: read.offset };
      const bytes = await chi.call("get", "/v1/sessions/{id}/tasks/{task_id}/output", {
        path,
        query,
        signal,
      });
      read.offset += bytes.length;
      read.text = (read.text + read.decoder.decode(bytes, { stream: true })).slice(
        -SHOWN_CHARACTERS,
      );
      return { text: read.text };
    },
    [round, task.status],
  );

  const running = task.status === "running";
  useEffect(() => {
    const next = running && (value || error) && setTimeout(() => setRound(round + 1), POLL_MS);
    return () => clearTimeout(next || undefined);
  }, [value, error]);

  const subject = `stop ${task.id}`;
  const stop = (): void => {
    const options = { label: "Stop the task", subject, repeatable: true };
    outbox.request("post", "/v1/sessions/{id}/tasks/{task_id}/stop", { path }, options);
  };

  return (
    <>
      {running && hasScope(session, "send") && (
        <ActionButton subject={subject} class="link" onClick={stop}>
          Stop this task
        </ActionButton>
      )}
      <Tail text={toPlainOutput(read.text) || (value ? "It has printed nothing." : "")} />
      <Problem text={error} />
    </>
  );
}

/** The latest background tasks, listed again whenever the session's `cursor` moves. */
export function Tasks({ cursor }: { cursor: number }): VNode | null {
  const { chi, path } = useSession();
  const { value, error } = useLoaded(
    (signal) =>
      chi.call("get", "/v1/sessions/{id}/tasks", {
        path,
        query: { order: "desc", limit: 20 },
        signal,
      }),
    [cursor],
  );
  if (!value?.items.length) return <Problem text={error} />;

  return (
    <div>
      <h3>Background tasks</h3>
      {value.items.map((task) => {
        const summary = (
          <>
            <span class="tool-name">{formatTaskStatus(task)}</span>{" "}
            <code class="subject">{task.command}</code>
          </>
        );
        return (
          <Fold key={task.id} summary={summary}>
            <TaskOutput task={task} />
          </Fold>
        );
      })}
    </div>
  );
}
