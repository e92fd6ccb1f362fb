// The parts of a session's details that say how its work is going.
import type { Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { escapeHiddenCharacters } from "../content/format.ts";
import { Icon, type IconName } from "../content/icon.tsx";
import { useFirstItems } from "../content/show-more.tsx";

const DENIALS_AT_A_TIME = 10;

const STEP_ICONS: Record<string, IconName> = { completed: "check", in_progress: "chevron" };

export function Plan({ plan }: { plan: Schemas["PlanStep"][] }): VNode {
  return (
    <>
      <h3>Plan</h3>
      <ol class="plan" aria-label="Plan">
        {plan.map(({ step, status }, place) => (
          <li key={place} data-status={status}>
            <Icon name={STEP_ICONS[status] ?? "circle"} />
            {step} <span class="unseen">({status.replace("_", " ")})</span>
          </li>
        ))}
      </ol>
    </>
  );
}

export function Denials({ denials }: { denials: Schemas["Denial"][] }): VNode {
  const [shown, more] = useFirstItems(denials.toReversed(), DENIALS_AT_A_TIME, "denial");

  return (
    <>
      <h3>Denied, with nobody to ask</h3>
      <ul class="denials" aria-label="Denied">
        {shown.map(({ command, text, rule }, place) => (
          <li key={place}>
            <code>{escapeHiddenCharacters(command ?? text)}</code>{" "}
            {rule && <span class="muted">Rule: {rule}</span>}
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
