import type { Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Problem } from "../../content/problem.tsx";
import { type Client, hasScope } from "../../state/account.ts";
import { getErrorMessage } from "../../state/failure.ts";
import { NEW_SCHEDULE_LINK, SCHEDULES_LINK } from "../../state/route.ts";
import { RHYTHMS, type ScheduleTimes, toTimeFields } from "../../state/schedule-times.ts";
import { NO_CHOICES, type SessionChoices, toSessionSettings } from "../../state/session-choices.ts";
import type { SessionList } from "../../state/session-list.ts";
import { useStored } from "../../state/use-stored.ts";
import { ActionButton } from "../action-button.tsx";
import { SelectField, TextField, TimeField } from "../fields.tsx";
import { Pane } from "../pane.tsx";
import { SessionFields } from "../session-fields.tsx";
import { TopBar } from "../top-bar.tsx";

const SUBJECT = "new schedule";

interface ScheduleChoices extends SessionChoices, ScheduleTimes {
  name: string;
  timezone: string;
  prompt: string;
  condition: string;
}

interface FieldsProps {
  choices: ScheduleChoices;
  onChange(change: Partial<ScheduleChoices>): void;
}

const BLANK: ScheduleChoices = {
  ...NO_CHOICES,
  name: "",
  prompt: "",
  condition: "",
  rhythm: "daily",
  time: "03:00",
  at: "",
  cron: "",
  timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
};

/** Throws a sentence that names the field, if one cannot be used. */
function toRequest(choices: ScheduleChoices): Schemas["CreateScheduleRequest"] {
  const { name, prompt, condition, timezone } = choices;
  if (!name.trim()) throw new Error("Give the schedule a name.");
  if (!prompt.trim()) throw new Error("Describe the job.");

  return {
    name: name.trim(),
    prompt,
    ...toTimeFields(choices),
    timezone: timezone.trim() || undefined,
    if: condition.trim() || undefined,
    session: toSessionSettings(choices),
  };
}

function RhythmDetail({ choices: { rhythm, time, at, cron }, onChange }: FieldsProps): VNode {
  if (rhythm === "cron") {
    const set = (cron: string): void => onChange({ cron });
    return <TextField label="Cron line" placeholder="0 3 * * *" value={cron} onChange={set} />;
  }

  if (rhythm === "once") {
    const set = (at: string): void => onChange({ at });
    return <TimeField label="At" type="datetime-local" wide value={at} onChange={set} />;
  }

  return <TimeField label="At" type="time" value={time} onChange={(time) => onChange({ time })} />;
}

function ScheduleFields({ choices, onChange }: FieldsProps): VNode {
  return (
    <div class="fields">
      <TextField
        label="Name"
        placeholder="nightly-update"
        hint="Letters, digits and . _ - with no spaces."
        wide
        value={choices.name}
        onChange={(name) => onChange({ name })}
      />
      <div class="field wide">
        <label for="job">Job</label>
        <textarea
          id="job"
          rows={3}
          value={choices.prompt}
          onInput={(event) => onChange({ prompt: event.currentTarget.value })}
        />
      </div>
      <SelectField
        label="When"
        options={[
          ...Object.entries(RHYTHMS).map(([key, { words }]): [string, string] => [key, words]),
          ["once", "Once"],
          ["cron", "By a cron line"],
        ]}
        value={choices.rhythm}
        onChange={(rhythm) => onChange({ rhythm })}
      />
      <RhythmDetail choices={choices} onChange={onChange} />
      <TextField
        label="Time zone"
        placeholder="UTC"
        value={choices.timezone}
        onChange={(timezone) => onChange({ timezone })}
      />
      <TextField
        label="Only if this passes"
        placeholder="A command"
        value={choices.condition}
        onChange={(condition) => onChange({ condition })}
      />
    </div>
  );
}

function Form({ client: { chi, outbox }, list }: { client: Client; list: SessionList }): VNode {
  const [choices, update] = useStored(SUBJECT, BLANK);
  const [problem, setProblem] = useState<string>();
  const onChange = (change: Partial<ScheduleChoices>): void =>
    update((now) => ({ ...now, ...change }));

  const leave = (): void => {
    update(() => BLANK);
    if (location.hash === NEW_SCHEDULE_LINK) location.hash = SCHEDULES_LINK;
  };

  // A refusal stays in the outbox's tray, where it is seen even after leaving this page.
  const create = (): void => {
    setProblem(undefined);
    try {
      const options = { label: "New schedule", subject: SUBJECT, repeatable: true, onDone: leave };
      outbox.request("post", "/v1/schedules", { body: toRequest(choices) }, options);
    } catch (error) {
      setProblem(getErrorMessage(error));
    }
  };

  return (
    <>
      <ScheduleFields choices={choices} onChange={onChange} />
      <h2>Each run starts a new session</h2>
      <SessionFields {...{ chi, list, choices, onChange }} />
      <Problem text={problem} />
      <ActionButton subject={SUBJECT} class="button primary" onClick={create}>
        Create the schedule
      </ActionButton>
    </>
  );
}

export function NewSchedule({ client, list }: { client: Client; list: SessionList }): VNode {
  return (
    <main class="page">
      <TopBar title="New schedule" back={{ href: SCHEDULES_LINK, label: "All schedules" }} />
      <Pane label="New schedule">
        {hasScope(client, "send") ? (
          <Form client={client} list={list} />
        ) : (
          <p class="empty">This token can only read.</p>
        )}
      </Pane>
    </main>
  );
}
