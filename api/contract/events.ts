import * as z from "zod";
import { Count, JsonObject, openEnum, Time } from "./common.ts";
import { CONTEXT_EVENTS } from "./context.ts";
import { DELEGATE_EVENTS } from "./delegates.ts";
import { FileSighting, Message, ToolCall, Usage } from "./messages.ts";
import { PAUSE_EVENTS } from "./pauses.ts";
import { PLAN_EVENTS } from "./plans.ts";
import { Answer, Question } from "./questions.ts";
import { REMINDER_EVENTS } from "./reminders.ts";
import { ScheduleMark } from "./schedule-mark.ts";
import { Receipt, Sender } from "./sender.ts";
import { SessionSetup } from "./sessions.ts";
import { TASK_EVENTS } from "./tasks.ts";
import { ENDINGS, turnResult } from "./turns.ts";
import { turnLimitFields, UNATTENDED_EVENTS } from "./unattended.ts";

export const Card = z
  .object({
    id: z.string().describe("A later card with the same id replaces this one."),
    title: z.string().describe("Empty when the card only takes its namesake away."),
    body: z.string().describe("Markdown."),
    level: openEnum("How urgent it is.", ["info", "warn"]),
    actions: z
      .array(z.object({ label: z.string(), command: z.string() }).meta({ id: "CardAction" }))
      .describe("Each `command` is a prompt to send with `commands: true`."),
  })
  .meta({ id: "Card" });
export type Card = z.infer<typeof Card>;

export const eventBase = {
  seq: Count,
  at: Time,
  turn_id: z.string().optional(),
  by: Sender.optional(),
  receipt: Receipt.optional(),
};

const turn_id = z.string();
const schedule = ScheduleMark.optional();
const turnFields = {
  turn_id,
  schedule,
  output_schema: JsonObject.optional(),
  ...turnLimitFields,
  is_command: z
    .boolean()
    .optional()
    .describe("The message is a slash command or `!CMD`, not text for the model."),
};

/** Each logged event type's own fields. A field's name means the same in every type. */
export const EVENTS = {
  "session.created": {
    format: Count,
    session_id: z.string(),
    dir: z.string(),
    setup: SessionSetup,
    parent_id: z.string().optional(),
    continues: z.string().optional(),
    forked_from: z.string().optional(),
  },
  "session.updated": { setup: SessionSetup },
  "session.stopped": {},
  "restart.requested": {},
  "restart.finished": { from_version: z.string(), version: z.string(), detail: turnResult.detail },
  "turn.queued": { ...turnFields, message: Message },
  "turn.started": { ...turnFields, message_id: z.string() },
  "turn.resumed": { turn_id },
  "turn.changed_files": { turn_id, snapshot: JsonObject },
  "turn.ended": {
    turn_id,
    status: openEnum("How the turn ended.", ENDINGS),
    ...turnResult,
    schedule,
  },
  "command.started": { turn_id, message: Message },
  "message.queued": { message: Message, cut: z.boolean().optional() },
  "message.added": { message: Message, window_tokens: Count.optional() },
  "tool.started": { turn_id, call: ToolCall },
  "tool.finished": { turn_id, message: Message, seen: FileSighting.optional() },
  "question.asked": { turn_id, question: Question, asked_by: z.string() },
  "question.answered": { turn_id, question_id: z.string(), answer: Answer },
  "question.withdrawn": { turn_id, question_id: z.string() },
  notice: {
    code: z.string(),
    text: z.string(),
    level: openEnum("How urgent it is.", ["info", "warn"]),
  },
  card: { card: Card },
  "usage.added": {
    reason: openEnum("What the model was asked for.", ["recap", "plugin"]),
    usage: Usage,
    model: z.string().optional().describe("The model that was asked, as `host:model`."),
  },
  ...PAUSE_EVENTS,
  ...CONTEXT_EVENTS,
  ...PLAN_EVENTS,
  ...TASK_EVENTS,
  ...REMINDER_EVENTS,
  ...DELEGATE_EVENTS,
  ...UNATTENDED_EVENTS,
};

export type EventType = keyof typeof EVENTS;
type Fields<Shape extends z.ZodRawShape> = keyof Shape extends never
  ? unknown
  : z.infer<z.ZodObject<Shape>>;
type Base = Fields<typeof eventBase>;

/** An event before the log gives it a number and a time. */
export type EventDraft<Type extends EventType = EventType> = {
  [T in Type]: { type: T } & Omit<Base, "seq" | "at"> & Fields<(typeof EVENTS)[T]>;
}[Type];
export type SessionEvent<Type extends EventType = EventType> = EventDraft<Type> &
  Pick<Base, "seq" | "at">;

export const deltaFields = {
  turn_id,
  message_id: z.string(),
  channel: openEnum("Which part of the message grows.", ["text", "reasoning"]),
  offset: Count.describe(
    "UTF-16 code units already sent on this channel. 0 replaces the text so far.",
  ),
  text: z.string(),
};
export type Delta = Fields<typeof deltaFields>;
