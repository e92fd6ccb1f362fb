import * as z from "zod";
import { clearMap } from "../../base/clear-map.ts";
import { ScheduleName } from "../../contract/schedule-mark.ts";
import type { Schedule } from "../../contract/schedules.ts";
import type { Sender } from "../../contract/sender.ts";
import { CheckCommand } from "../../contract/unattended.ts";
import type { Feature, LiveSession, NewQuestion } from "../../engine/feature.ts";
import { NOBODY_ANSWERS } from "../../session/denials.ts";
import { defineTool } from "../../tools/tool.ts";

const TOOL = "propose_schedule";
const ALLOW = "Allow once";

const parameters = z.object({
  name: ScheduleName.describe("Letters, digits and hyphens."),
  cron: z.string().max(200).optional().describe("To repeat, such as 0 3 * * *."),
  at: z.string().max(100).optional().describe("To run once: a time in ISO 8601."),
  timezone: z.string().max(100).optional().describe("An IANA name. By default this machine's."),
  // A person has to read all of it.
  prompt: z.string().regex(/\S/).max(8000).describe("What you will be told to do."),
  if: CheckCommand.optional().describe("A shell command. You are woken only when it exits 0."),
});

/** Gives the model a tool with which to propose a schedule, which only a person can approve. */
export function scheduleProposals(session: LiveSession): Feature {
  const { state } = session;
  /** Who answered each proposal, by its question's `asked_by`. */
  const approvers = new Map<string, Sender | undefined>();
  let lastAsked = "";

  const tool = defineTool({
    name: TOOL,
    description:
      "Propose a schedule: a prompt that this session is sent at set times, such as nightly or " +
      "weekly, until the user removes it. The user has to approve it.",
    parameters,
    // The session sleeps while it waits, and the repeated call finds the answer in the log.
    resumable: true,

    async run({ timezone = getLocalTimezone(), ...fields }, { callId, signal }) {
      const turnId = state.turn?.id ?? "";
      const callKey = `schedule:${turnId}:${state.totals.steps}:${callId}`;
      const proposal = { request: { ...fields, timezone }, session: state, callKey };

      const preview = await session.schedules.preview(proposal);
      const answer = await session.ask(turnId, callKey, createQuestion(preview), signal);
      if (answer === NOBODY_ANSWERS) return { text: `Not created. ${answer.text}`, error: true };

      const approver = approvers.get(callKey);
      if (!approver || !answer.options?.includes(ALLOW)) {
        return { text: `The user denied the schedule. ${answer.text ?? ""}`.trim(), error: true };
      }

      const {
        name,
        next_times,
        warnings = [],
      } = await session.schedules.accept(proposal, approver);
      const text = `The schedule ${name} was created. It is due at ${next_times.join(", ")}.`;
      return { text: [text, ...warnings].join("\n") };
    },
  });

  return {
    // A delegate's session is done with when its job is.
    tools: () => (state.parentId === undefined ? [tool] : []),

    fold(event) {
      if (event.type === "question.asked") lastAsked = event.asked_by;
      if (event.type === "question.answered") approvers.set(lastAsked, event.by);
      if (event.type === "turn.started") clearMap(approvers);
    },
  };
}

function getLocalTimezone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
}

function createQuestion(schedule: Schedule): NewQuestion {
  const { name, cron, timezone, next_times, prompt } = schedule;

  const preview = [
    `Name: ${name}`,
    `When: ${cron === undefined ? "once" : `${cron} (${timezone})`}`,
    `Next: ${next_times.join(", ")}`,
    ...(schedule.if === undefined ? [] : [`Only if this command exits 0: ${schedule.if}`]),
    `Prompt: ${prompt}`,
  ].join("\n");
  const reason = "It would start turns in this session with nobody watching, until it is removed.";

  return {
    kind: "approval",
    text: `Allow this schedule?\n\n${preview}\n\n${reason}`,
    options: [ALLOW, "Deny"],
    effects: ["permit", "deny"],
    scopes: ["once"],
    multi_select: false,
    allow_freeform: false,
    person_only: true,
    approval: { tool: TOOL, preview, rule: "new-schedule", reason },
  };
}
