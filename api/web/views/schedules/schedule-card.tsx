import type { Chi, Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Fold } from "../../content/fold.tsx";
import { formatTime } from "../../content/format.ts";
import { Output } from "../../content/output.tsx";
import { Problem } from "../../content/problem.tsx";
import { type Client, hasScope } from "../../state/account.ts";
import { getSessionLink } from "../../state/route.ts";
import { describeCron } from "../../state/schedule-times.ts";
import { useLoaded } from "../../state/use-loaded.ts";
import { ActionButton } from "../action-button.tsx";
import { Facts } from "../facts.tsx";

type Schedule = Schemas["Schedule"];

const MAX_RUNS = 20;

interface CardProps {
  client: Client;
  schedule: Schedule;
  /** The server has confirmed one of its buttons' actions. */
  onChange(): void;
}

function Run({ run }: { run: Schemas["ScheduleRun"] }): VNode {
  const { status, created_at, session_id, detail } = run;
  const text = `${status === "waiting" ? "needs an answer" : status}, ${formatTime(created_at)}`;
  const hasSession = session_id !== undefined && status !== "skipped";

  return (
    <>
      {hasSession ? <a href={getSessionLink(session_id)}>{text}</a> : text}
      {detail && <span class="muted"> {detail}</span>}
    </>
  );
}

function Runs({ chi, schedule: { id, last_run } }: { chi: Chi; schedule: Schedule }): VNode {
  const query = { order: "desc", limit: MAX_RUNS } as const;
  const { value, error } = useLoaded(
    (signal) => chi.call("get", "/v1/schedules/{id}/runs", { path: { id }, query, signal }),
    [last_run?.number, last_run?.status],
  );

  return (
    <>
      <Problem text={error} />
      <ol class="runs" aria-label="Runs">
        {value?.items.map((run) => (
          <li key={run.number} value={run.number}>
            <Run run={run} />
          </li>
        ))}
      </ol>
    </>
  );
}

function Actions({ client: { outbox }, schedule, onChange: onDone }: CardProps): VNode {
  const { id, name, enabled } = schedule;
  const path = { id };
  const [isDeleting, setDeleting] = useState(false);
  const toggleLabel = enabled ? "Pause" : "Resume";
  const describe = (verb: string): { label: string; subject: string; onDone(): void } => {
    return { label: `${verb} ${name}`, subject: `${verb} ${id}`, onDone };
  };

  const run = (): void =>
    outbox.request(
      "post",
      "/v1/schedules/{id}/runs",
      { path },
      { ...describe("Run"), repeatable: true },
    );
  const toggle = (): void =>
    outbox.request(
      "patch",
      "/v1/schedules/{id}",
      { path, body: { enabled: !enabled } },
      describe(toggleLabel),
    );
  const remove = (): void => {
    setDeleting(!isDeleting);
    if (isDeleting) outbox.request("delete", "/v1/schedules/{id}", { path }, describe("Delete"));
  };

  return (
    <div class="choices" onFocusOut={() => setDeleting(false)}>
      <ActionButton subject={`Run ${id}`} class="button" onClick={run}>
        Run now
      </ActionButton>
      <ActionButton subject={`${toggleLabel} ${id}`} class="button" onClick={toggle}>
        {toggleLabel}
      </ActionButton>
      <ActionButton subject={`Delete ${id}`} class="button danger" onClick={remove}>
        {isDeleting ? "Delete for good?" : "Delete"}
      </ActionButton>
    </div>
  );
}

function describeTimes({ cron, at = "", timezone }: Schedule): string {
  return cron === undefined ? `Once, ${formatTime(at)}` : `${describeCron(cron)} (${timezone})`;
}

export function ScheduleCard(props: CardProps): VNode {
  const { client, schedule } = props;
  const { name, enabled, disabled, next_times, last_run, session, session_id } = schedule;
  const [next] = enabled ? next_times : [];
  const prompt = (
    <>
      <span class="tool-name">Job</span>{" "}
      <span class="subject">{schedule.prompt.slice(0, 200)}</span>
    </>
  );

  // The buttons stand above what changes by itself, so that a run's progress does not move them.
  return (
    <article class="card schedule" aria-label={name}>
      <h2>
        {name} {!enabled && <span class="chip warn">Paused</span>}
      </h2>
      {hasScope(client, "send") && <Actions {...props} />}
      {disabled && disabled.reason !== "requested" && <p class="remark warn">{disabled.detail}</p>}
      <Facts
        facts={{
          When: describeTimes(schedule),
          "Only if": schedule.if && <code>{schedule.if}</code>,
          Folder: session && <code>{session.dir}</code>,
          Session: session_id && <a href={getSessionLink(session_id)}>{session_id.slice(0, 8)}</a>,
          "Next run": next ? formatTime(next) : "None",
          "Last run": last_run ? <Run run={last_run} /> : "None",
        }}
      />
      <div>
        <Fold summary={prompt}>
          <Output>{schedule.prompt}</Output>
        </Fold>
        <Fold summary={<span class="tool-name">Runs</span>}>
          {last_run ? (
            <Runs chi={client.chi} schedule={schedule} />
          ) : (
            <p class="muted">None yet.</p>
          )}
        </Fold>
      </div>
    </article>
  );
}
