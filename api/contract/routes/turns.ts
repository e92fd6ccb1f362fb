import * as z from "zod";
import { Count, SESSION_ID, TURN_ID } from "../common.ts";
import { operation, orderQuery, pageOf, pageQuery, seconds, waitQuery } from "../operation.ts";
import { Answer } from "../questions.ts";
import { Busy, Outcome, SendTurnRequest, SentTurn, Turn } from "../turns.ts";

const tag = "turns";

export const sendTurn = operation({
  id: "sendTurn",
  method: "post",
  path: "/v1/sessions/{id}/turns",
  tag,
  summary: "Send a message",
  description:
    "To an idle session it starts a turn. Otherwise `steer` (the default) joins the running turn at its next step, " +
    "`cut` stops the current generation first, and `queue` is a turn of its own afterwards. " +
    "A message with images or an `output_schema` is always queued, as is one with a `budget` or `until`. " +
    "`!CMD` needs the scope `approve`.",
  scope: "send",
  query: waitQuery,
  body: SendTurnRequest,
  idempotent: true,
  status: 202,
  response: SentTurn,
  problems: [
    "bad_attachment",
    "busy",
    "no_model",
    "no_vision",
    "bad_image",
    "bad_dir",
    "sandbox_unavailable",
    "queue_full",
    "parent_answers_refused",
    "parent_continue_refused",
  ],
});

export const listTurns = operation({
  id: "listTurns",
  method: "get",
  path: "/v1/sessions/{id}/turns",
  tag,
  summary: "List a session's turns, queued ones too",
  scope: "read",
  query: z.strictObject({ ...pageQuery, ...orderQuery }),
  status: 200,
  response: pageOf("TurnList", Turn),
});

export const getTurn = operation({
  id: "getTurn",
  method: "get",
  path: "/v1/sessions/{id}/turns/{turn_id}",
  tag,
  summary: "Get a turn",
  scope: "read",
  status: 200,
  response: Turn,
});

export const cancelTurn = operation({
  id: "cancelTurn",
  method: "post",
  path: "/v1/sessions/{id}/turns/{turn_id}/cancel",
  tag,
  summary: "Cancel a running turn, or withdraw a queued one",
  description: "The queue goes on. A turn that has already ended is returned as it is.",
  scope: "send",
  status: 200,
  response: Turn,
});

export const getBusy = operation({
  id: "getBusy",
  method: "get",
  path: "/v1/sessions/{id}/busy",
  tag,
  summary: "Ask whether a message would have to wait",
  scope: "read",
  query: z.strictObject({
    queue: z.boolean().default(false).describe("Count only an open question as busy."),
  }),
  status: 200,
  response: Busy,
});

export const prepareWait = operation({
  id: "prepareWait",
  method: "post",
  path: "/v1/sessions/{id}/wait/prepare",
  tag,
  summary: "Get the point to wait from",
  scope: "read",
  body: z
    .strictObject({ turn_id: z.string().optional() })
    .meta({ id: "PrepareWaitRequest", example: { turn_id: TURN_ID } }),
  status: 200,
  response: z
    .object({
      session_id: z.string(),
      cursor: Count,
      live: z.boolean().describe("A worker holds the session."),
      running: z.boolean().describe("A turn is running, waiting for an answer or queued."),
      turn_id: z
        .string()
        .optional()
        .describe("The named turn if it is known, else the running one."),
      known_turn: z
        .boolean()
        .describe("False only when a `turn_id` was named that this session does not have."),
    })
    .meta({
      id: "WaitPoint",
      example: {
        session_id: SESSION_ID,
        cursor: 4,
        live: true,
        running: true,
        turn_id: TURN_ID,
        known_turn: true,
      },
    }),
});

export const waitForOutcome = operation({
  id: "waitForOutcome",
  method: "get",
  path: "/v1/sessions/{id}/wait",
  tag,
  summary: "Wait for a turn's ending or a question",
  description:
    "Returns the named turn's ending, however old (with no `turn_id`, the first ending after `cursor`); " +
    "else any question that is open; else it blocks. When time runs out the status is `running`. " +
    "Hanging up cancels nothing.",
  scope: "read",
  query: z.strictObject({
    cursor: Count.min(0)
      .optional()
      .describe("By default, now. One past the end of the log is refused."),
    turn_id: z.string().optional().describe("The turn to wait for."),
    timeout: seconds.default(25).describe("Seconds."),
  }),
  status: 200,
  response: Outcome,
});

export const answerQuestion = operation({
  id: "answerQuestion",
  method: "post",
  path: "/v1/sessions/{id}/questions/{question_id}/answer",
  tag: "questions",
  summary: "Answer a question, an approval or the offer to continue",
  description: "The first answer wins. Allowing an approval needs the scope `approve`.",
  scope: "send",
  query: waitQuery,
  body: Answer,
  idempotent: true,
  status: 200,
  response: z
    .object({ turn_id: z.string(), outcome: Outcome.optional() })
    .meta({ id: "Answered", example: { turn_id: TURN_ID } }),
  problems: ["already_answered", "parent_answers_refused", "parent_continue_refused"],
});
