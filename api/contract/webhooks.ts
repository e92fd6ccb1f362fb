import * as z from "zod";
import { AT, Count, JsonObject, openEnum, SESSION_ID, Time, TURN_ID } from "./common.ts";
import { Question } from "./questions.ts";
import { ScheduleMark } from "./schedule-mark.ts";
import { ScheduleDisabled } from "./schedules.ts";
import { ENDINGS, turnResult } from "./turns.ts";

/** The events of a session that a receiver can be sent. */
export const SESSION_WEBHOOK_EVENTS = ["turn.ended", "question.asked"];

export const WEBHOOK_HEADERS = {
  "webhook-id": "The same in each attempt to deliver one event. Use it to drop repeats.",
  "webhook-timestamp": "The time of this attempt, in seconds since 1970.",
  "webhook-signature":
    "`v1,` and the base64 HMAC-SHA256 of `ID.TIMESTAMP.BODY`. Absent for a receiver with no secret.",
};

const ATTENTIONS = ["question", "failure", "long_turn", "scheduled_turn"] as const;
/** Why an event needs a person. */
export type Attention = (typeof ATTENTIONS)[number];

const url = z.string().optional().describe("Its place on the web page, given `server.public_url`.");

const WebhookData = z
  .object({
    session_id: z.string(),
    turn_id: z.string(),
    seq: Count.describe("The event's place in the session's log."),
    metadata: JsonObject.describe("The session's."),
    title: z.string().optional().describe("The session's title, or else its preview."),
    url,
    attention: openEnum("Why it needs a person, if it does.", ATTENTIONS).optional(),
    schedule: ScheduleMark.optional(),
    status: openEnum("With `turn.ended`: how it ended.", ENDINGS).optional(),
    ...turnResult,
    question: Question.optional(),
  })
  .meta({ id: "WebhookData" });

export const WebhookPayload = z
  .object({
    type: openEnum("What happened.", SESSION_WEBHOOK_EVENTS),
    timestamp: Time.describe("When it happened."),
    data: WebhookData,
  })
  .meta({
    id: "WebhookPayload",
    example: {
      type: "turn.ended",
      timestamp: AT,
      data: {
        session_id: SESSION_ID,
        turn_id: TURN_ID,
        seq: 9,
        metadata: {},
        status: "answered",
        text: "All pass.",
      },
    },
  });
export type WebhookPayload = z.infer<typeof WebhookPayload>;

const ScheduleWebhookData = z
  .object({
    schedule_id: z.string(),
    title: z.string().describe("The schedule's name."),
    url,
    disabled: ScheduleDisabled,
  })
  .meta({ id: "ScheduleWebhookData" });

const ScheduleWebhookPayload = z
  .object({
    type: openEnum("What happened.", ["schedule.disabled"]),
    timestamp: Time.describe("When it happened."),
    data: ScheduleWebhookData,
  })
  .meta({
    id: "ScheduleWebhookPayload",
    example: {
      type: "schedule.disabled",
      timestamp: AT,
      data: {
        schedule_id: "7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4",
        title: "nightly",
        disabled: { reason: "failures", detail: "Three runs in a row failed.", at: AT },
      },
    },
  });

const TestWebhookPayload = z
  .object({
    type: openEnum("What happened.", ["test"]),
    timestamp: Time,
    data: z.object({ title: z.string(), text: z.string(), url }).meta({ id: "TestWebhookData" }),
  })
  .meta({
    id: "TestWebhookPayload",
    example: {
      type: "test",
      timestamp: AT,
      data: { title: "A message from chi", text: "This receiver works." },
    },
  });

/** Each request that chi makes of a receiver, by its `type`, as the contract describes it. */
export const WEBHOOK_REQUESTS = {
  "turn.ended": { operationId: "turnEnded", summary: "A turn has ended", body: WebhookPayload },
  "question.asked": {
    operationId: "questionAsked",
    summary: "A turn waits for an answer",
    body: WebhookPayload,
  },
  "schedule.disabled": {
    operationId: "scheduleDisabled",
    summary: "chi has disabled a schedule",
    body: ScheduleWebhookPayload,
  },
  test: {
    operationId: "webhookTested",
    summary: "Someone has asked for a test",
    body: TestWebhookPayload,
  },
};

export type AnyWebhookPayload = z.infer<
  (typeof WEBHOOK_REQUESTS)[keyof typeof WEBHOOK_REQUESTS]["body"]
>;

export const WebhookTestResult = z
  .object({
    index: Count.describe("The receiver's place in the config's `webhooks`."),
    host: z.string(),
    delivered: z.boolean(),
    detail: z.string().optional().describe("Why it was not."),
  })
  .meta({ id: "WebhookTestResult", example: { index: 0, host: "ntfy.sh", delivered: true } });
export type WebhookTestResult = z.infer<typeof WebhookTestResult>;
