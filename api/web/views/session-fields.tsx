// The fields that describe a new session, whether it starts now or on a schedule.
import type { Chi } from "chi-sdk";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Fold } from "../content/fold.tsx";
import { Icon } from "../content/icon.tsx";
import { Problem } from "../content/problem.tsx";
import { useObserved } from "../state/observable.ts";
import {
  hasSandbox,
  listRecentFolders,
  type SessionChoices,
  summarizeOptions,
  THINKING_LEVELS,
} from "../state/session-choices.ts";
import type { SessionList } from "../state/session-list.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { SelectField, TextField } from "./fields.tsx";
import { FolderPicker } from "./folder-picker.tsx";

interface ChoiceProps {
  choices: SessionChoices;
  onChange(change: Partial<SessionChoices>): void;
}

interface SessionFieldsProps extends ChoiceProps {
  chi: Chi;
  list: SessionList;
}

type TextChoice = Exclude<keyof SessionChoices, "unattended">;

/** The props that tie a field to one of the choices. */
function bind(
  { choices, onChange }: ChoiceProps,
  name: TextChoice,
): { value: string; onChange(value: string): void } {
  return { value: choices[name] ?? "", onChange: (value) => onChange({ [name]: value }) };
}

function FolderField({ chi, list, ...props }: SessionFieldsProps): VNode {
  const { choices, onChange } = props;
  const { sessions, loaded } = useObserved(list);
  const [isPicking, setPicking] = useState(false);
  const browse = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => (isPicking ? () => browse.current?.focus() : undefined), [isPicking]);

  // The latest folder is filled in once, unless the person got to the field first. From then on,
  // only they change it.
  const isUnset = choices.dir === undefined;
  useLayoutEffect(() => {
    if (loaded && isUnset) onChange({ dir: listRecentFolders(sessions.values())[0] ?? "" });
  }, [loaded, isUnset]);

  const choose = (dir: string): void => {
    onChange({ dir });
    setPicking(false);
  };

  return (
    <div class="folder-field wide" onFocusIn={() => isUnset && onChange({ dir: "" })}>
      <TextField label="Folder on the server" placeholder="~/app" {...bind(props, "dir")} />
      <button ref={browse} type="button" class="button" onClick={() => setPicking(true)}>
        <Icon name="folder" /> Browse
      </button>
      {isPicking && (
        <FolderPicker
          chi={chi}
          recent={listRecentFolders(sessions.values())}
          onChoose={choose}
          onClose={() => setPicking(false)}
        />
      )}
    </div>
  );
}

function Options(props: ChoiceProps): VNode {
  const { choices, onChange } = props;

  return (
    <div class="fields">
      <SelectField
        label="Worktree"
        options={[
          ["", "Server's default"],
          ["new", "A new worktree"],
          ["none", "The folder itself"],
        ]}
        {...bind(props, "worktree")}
      />
      <SelectField
        label="Sandbox"
        options={[
          ["", choices.unattended ? "On (unattended)" : "Server's default"],
          ["workspace", "On"],
          ["read_only", "Read-only"],
          ["off", "Off"],
        ]}
        {...bind(props, "sandbox")}
      />
      <label class="tick wide">
        <input
          type="checkbox"
          checked={choices.unattended}
          onChange={(event) => onChange({ unattended: event.currentTarget.checked })}
        />
        <span>
          <strong>Unattended.</strong> It denies what it would ask you, and waits out rate limits.
        </span>
      </label>
      {choices.worktree === "new" && (
        <TextField label="Branch" placeholder="chi/…" wide {...bind(props, "branch")} />
      )}
      {hasSandbox(choices) && (
        <TextField
          label="Hosts that it may reach"
          placeholder="registry.npmjs.org *.github.com"
          wide
          {...bind(props, "hosts")}
        />
      )}
      <fieldset class="budget wide">
        <legend>Budget for each turn</legend>
        <TextField label="Cost" inputMode="decimal" {...bind(props, "cost")} />
        <TextField label="Tokens" inputMode="numeric" {...bind(props, "tokens")} />
        <TextField label="Steps" inputMode="numeric" {...bind(props, "steps")} />
        <TextField label="Minutes" inputMode="decimal" {...bind(props, "minutes")} />
      </fieldset>
      <TextField
        label="Check"
        placeholder="npm test"
        hint="The first turn goes on until this command passes."
        wide
        {...bind(props, "check")}
      />
    </div>
  );
}

export function SessionFields(props: SessionFieldsProps): VNode {
  const { chi, choices } = props;
  const models = useLoaded((signal) => chi.call("get", "/v1/models", { signal }), [chi]);

  const items = models.value?.items ?? [];
  const defaultModel = items.find((item) => item.default);
  // A model that was chosen earlier stays in view, even if its host no longer lists it.
  const others = new Set([
    ...items.filter((item) => !item.default).map(({ id }) => id),
    choices.model,
  ]);
  others.delete("");

  const summary = (
    <>
      <span class="tool-name">Options</span>{" "}
      <span class="subject">{summarizeOptions(choices) || "none set"}</span>
    </>
  );

  return (
    <>
      <div class="fields">
        <FolderField {...props} />
        <SelectField
          label="Model"
          options={[
            ["", defaultModel ? `${defaultModel.id} (default)` : "Default"],
            ...[...others].map((id): [string, string] => [id, id]),
          ]}
          {...bind(props, "model")}
        />
        <SelectField
          label="Thinking"
          options={[["", "default"], ...THINKING_LEVELS.map((one): [string, string] => [one, one])]}
          {...bind(props, "thinking")}
        />
      </div>
      <Problem text={models.error} />
      <Fold class="options" summary={summary}>
        <Options {...props} />
      </Fold>
    </>
  );
}
