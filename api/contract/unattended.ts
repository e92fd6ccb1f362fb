// What lets a turn finish with nobody watching, and what it then reports.
import * as z from "zod";
import { Count, openEnum, Real } from "./common.ts";
import { Approval } from "./questions.ts";

const MAX_COMMAND_CHARACTERS = 10_000;
const MAX_ROUNDS = 100;

export const ON_ASK_MODES = ["wait", "deny"] as const;

export const OnAsk = z.enum(ON_ASK_MODES).meta({
  id: "OnAsk",
  description: "With `deny`, whatever would wait for a person is refused, and the model is told.",
});

/** The config has these keys too. */
export const budgetFields = {
  cost: Real.min(0.000001).optional().describe("In the currency of the model's configured price."),
  tokens: Count.min(1).optional().describe("Input and output tokens, summed over all requests."),
  steps: Count.min(1).optional().describe("Replies from the model."),
  seconds: Real.min(0.001).optional().describe("From the turn's start, pauses included."),
};

export const Budget = z.strictObject(budgetFields).meta({
  id: "Budget",
  description: "What one turn may spend, together with its delegates. It then ends as `limit`.",
});
export type Budget = z.infer<typeof Budget>;

export const CheckCommand = z
  .string()
  .max(MAX_COMMAND_CHARACTERS)
  .regex(/\S/, "must not be blank")
  .refine((command) => !command.includes("\0"), "must not hold a NUL character");

export const CheckRounds = Count.min(1).max(MAX_ROUNDS);

/** What bounds a turn. A send has these fields for its own turn, and a session for its turns. */
export const turnLimitFields = {
  budget: Budget.optional(),
  until: CheckCommand.optional().describe(
    "A shell command that must exit 0 before the turn ends. On a session, for its first turn.",
  ),
  until_rounds: CheckRounds.optional().describe("How many times `until` is run at most."),
};

/** The codes of chi's own endings. A turn may also fail with the code of a problem. */
const ERROR_CODES = [
  "rate_limited",
  "quota",
  "auth",
  "host_down",
  "host_misconfigured",
  "timeout",
  "context_overflow",
  "bad_request",
  "bad_reply",
  "budget",
  "check_failed",
  "step_limit",
  "invalid_output",
  "output_limit",
  "repetition",
  "no_answer",
  "canceled",
  "stopped",
  "worker_gone",
  "internal",
  "unknown",
];

export const TurnError = z
  .object({
    code: openEnum("What went wrong. It may also be a problem's code.", ERROR_CODES),
    retryable: z.boolean().describe("Whether the same message may work later, with no change."),
    host: z.string().optional().describe("The model's host, when the failure was there."),
  })
  .meta({ id: "TurnError", description: "Set on every ending but `answered` and `command`." });
export type TurnError = z.infer<typeof TurnError>;

export const Denial = z
  .object({
    kind: openEnum("What would have been asked.", ["question", "approval", "continue"]),
    text: z.string().describe("The question in words, cut if it is long."),
    ...Approval.pick({ tool: true, command: true, paths: true, rule: true }).partial().shape,
    session_id: z.string().optional().describe("The delegate that would have asked."),
  })
  .meta({ id: "Denial", description: "A question that `on_ask: deny` refused." });
export type Denial = z.infer<typeof Denial>;

export const Check = z
  .object({
    passed: z.boolean(),
    rounds: Count.describe("How many times it has run in this turn."),
    output: z.string().describe("What it printed the last time, cut as a tool's output is."),
  })
  .meta({ id: "Check", description: "The last result of a turn's `until` command." });
export type Check = z.infer<typeof Check>;

const turn_id = z.string();

/** Each of these events' own fields. */
export const UNATTENDED_EVENTS = {
  "question.denied": { denial: Denial, asked_by: z.string() },
  // `text` and `output` are the answer that the turn ends with if the check passes.
  "check.started": {
    turn_id,
    until: CheckCommand,
    text: z.string().optional(),
    output: z.unknown().optional(),
  },
  "check.finished": { turn_id, check: Check },
};
