import * as z from "zod";
import { AT, Count, JsonObject, openEnum, SESSION_ID, Time, TURN_ID } from "./common.ts";
import { Question } from "./questions.ts";
import { ENDINGS, turnResult } from "./turns.ts";

/**
 * The events that a webhook can be sent, each with the name and summary that the contract gives its
 * request.
 */
export const WEBHOOK_EVENTS = {
  "turn.ended": { operationId: "turnEnded", summary: "A turn has ended" },
  "question.asked": { operationId: "questionAsked", summary: "A turn waits for an answer" },
};

export const WEBHOOK_HEADERS = {
  "webhook-id": "The same in each attempt to deliver one event. Use it to drop repeats.",
  "webhook-timestamp": "The time of this attempt, in seconds since 1970.",
  "webhook-signature":
    "`v1,` and the base64 HMAC-SHA256 of `ID.TIMESTAMP.BODY`. Absent for a receiver with no secret.",
};

const WebhookData = z
  .object({
    session_id: z.string(),
    turn_id: z.string(),
    seq: Count.describe("The event's place in the session's log."),
    metadata: JsonObject.describe("The session's."),
    status: openEnum("With `turn.ended`: how it ended.", ENDINGS).optional(),
    ...turnResult,
    question: Question.optional(),
  })
  .meta({ id: "WebhookData" });

export const WebhookPayload = z
  .object({
    type: openEnum("What happened.", Object.keys(WEBHOOK_EVENTS)),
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
