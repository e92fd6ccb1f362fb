import type { Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Fold } from "../content/fold.tsx";
import { Output, Problem } from "../content/output.tsx";
import { hasScope } from "../state/account.ts";
import { useAction } from "../state/failure.ts";
import { formatTaskStatus } from "../state/remarks.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { useSession } from "./session-context.ts";

const SHOWN_CHARACTERS = 20_000;
const POLL_MS = 2000;

/** The end of what a task has printed, followed while it runs. */
function TaskOutput({ task }: { task: Schemas["Task"] }): VNode {
  const session = useSession();
  const { chi } = session;
  const path = { ...session.path, task_id: task.id };
  const read = useRef({ offset: 0, text: "", decoder: new TextDecoder() }).current;
  const [round, setRound] = useState(0);
  const stopping = useAction();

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
    const next = value && running ? setTimeout(() => setRound(round + 1), POLL_MS) : undefined;
    return () => clearTimeout(next);
  }, [value]);

  const stop = (): void =>
    stopping.run(() => chi.call("post", "/v1/sessions/{id}/tasks/{task_id}/stop", { path }));

  return (
    <>
      {value && <Output>{value.text || "It has printed nothing."}</Output>}
      {running && hasScope(session, "send") && (
        <button type="button" class="link" onClick={stop}>
          Stop this task
        </button>
      )}
      <Problem text={stopping.error ?? error} />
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
