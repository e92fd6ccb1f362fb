import * as z from "zod";
import { AT, Count, JsonObject, openEnum, SESSION_ID, Time, TURN_ID, USAGE } from "./common.ts";
import { AttachedFile, attachmentIds } from "./files.ts";
import { LIMITS } from "./limits.ts";
import { Image, Usage } from "./messages.ts";
import { Question } from "./questions.ts";
import { Check, Denial, TurnError, turnLimitFields } from "./unattended.ts";

export const ENDINGS = [
  "answered",
  "failed",
  "canceled",
  "limit",
  "no_answer",
  "worker_gone",
  "stopped",
  "command",
] as const;
export type Ending = (typeof ENDINGS)[number];

export const OutcomeStatus = z
  .enum([...ENDINGS, "question", "running"])
  .meta({ id: "OutcomeStatus" });
export type OutcomeStatus = z.infer<typeof OutcomeStatus>;

/** What a turn leaves behind, as its ending, its outcome and its record all show it. */
export const turnResult = {
  text: z.string().optional().describe("The answer, or a command's output."),
  output: z
    .unknown()
    .optional()
    .describe("With an `output_schema`: the answer as a value that is valid against it."),
  detail: z.string().optional().describe("Why there is no answer."),
  error: TurnError.optional(),
  denied: z.array(Denial).optional().describe("What was refused for want of a person."),
  check: Check.optional(),
  usage: Usage.optional(),
  warnings: z
    .array(z.string())
    .optional()
    .describe("What went wrong on the way, such as a plugin that did not load."),
};

export type TurnResult = z.infer<z.ZodObject<typeof turnResult>>;

const outcomeExample = {
  status: "answered",
  session_id: SESSION_ID,
  turn_id: TURN_ID,
  cursor: 9,
  text: "All 12 tests pass.",
  usage: USAGE,
};

export const Outcome = z
  .object({
    status: OutcomeStatus,
    session_id: z.string(),
    turn_id: z
      .string()
      .optional()
      .describe("Absent only when a wait ran out with no turn to wait for."),
    cursor: Count.describe("The point to wait from next."),
    ...turnResult,
    question: Question.optional(),
    paused_until: Time.optional().describe("With `running`: the turn is paused until then."),
  })
  .meta({ id: "Outcome", example: outcomeExample });
export type Outcome = z.infer<typeof Outcome>;

export const Turn = z
  .object({
    id: z.string(),
    status: openEnum("Where it stands.", ["queued", "running", "question", ...ENDINGS]),
    prompt: z.string(),
    images: z.array(Image).optional(),
    files: z.array(AttachedFile).optional(),
    client_id: z.string().optional(),
    ...turnResult,
    created_at: Time,
    ended_at: Time.optional(),
  })
  .meta({
    id: "Turn",
    example: {
      id: TURN_ID,
      status: "answered",
      prompt: "Run the tests",
      text: "All pass.",
      created_at: AT,
    },
  });
export type Turn = z.infer<typeof Turn>;

export const Delivery = z.enum(["steer", "queue", "cut"]).meta({ id: "Delivery" });
export type Delivery = z.infer<typeof Delivery>;

export const promptFields = {
  prompt: z.string().min(1).regex(/\S/, "must not be blank").describe("The message."),
  commands: z
    .boolean()
    .optional()
    .describe("Run a prompt that is a slash command or `!CMD`. Off, it is only text."),
  files: attachmentIds
    .optional()
    .describe("Ids of this session's attachments. A new session takes those of any other."),
  output_schema: JsonObject.optional().describe(
    "A JSON Schema that the outcome's `output` will be valid against.",
  ),
};

export const SendTurnRequest = z
  .strictObject({
    ...promptFields,
    ...turnLimitFields,
    images: z
      .array(z.string())
      .max(LIMITS.images_per_turn)
      .optional()
      .describe("Ids of uploaded images."),
    delivery: Delivery.optional(),
    unless_busy: z
      .boolean()
      .optional()
      .describe("Refuse with `busy` where `getBusy` would say so."),
    client_id: z
      .string()
      .max(200)
      .optional()
      .describe("A label for the sender. It carries no authority."),
  })
  .meta({ id: "SendTurnRequest", example: { prompt: "Run the tests and fix what fails." } });
export type SendTurnRequest = z.infer<typeof SendTurnRequest>;

export const SentTurn = z
  .object({
    session_id: z.string(),
    turn_id: z.string(),
    delivery: openEnum("What happened.", ["started", "steered", "cut", "queued"]),
    outcome: Outcome.optional(),
  })
  .meta({
    id: "SentTurn",
    example: {
      session_id: SESSION_ID,
      turn_id: TURN_ID,
      delivery: "started",
      outcome: outcomeExample,
    },
  });
export type SentTurn = z.infer<typeof SentTurn>;

export const Busy = z
  .object({
    busy: z.boolean(),
    reason: openEnum("Why.", ["turn_running", "question_pending", "approval_pending"]).optional(),
    detail: z.string().optional(),
    turn_id: z.string().optional(),
    question: Question.optional(),
  })
  .meta({
    id: "Busy",
    example: { busy: true, reason: "turn_running", detail: "A turn is running.", turn_id: TURN_ID },
  });
export type Busy = z.infer<typeof Busy>;
