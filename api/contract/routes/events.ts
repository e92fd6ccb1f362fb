import * as z from "zod";
import { Count } from "../common.ts";
import { Event, SessionChange, WaitResult } from "../event-schemas.ts";
import { operation, orderQuery, pageOf, pageQuery } from "../operation.ts";

const tag = "events";
const after = Count.min(0).optional();

export const streamEvents = operation({
  id: "streamEvents",
  method: "get",
  path: "/v1/sessions/{id}/events",
  tag,
  summary: "Follow a session's events",
  description:
    "Server-sent events: the log after a point, then live. `id:` is the event's `seq` and `event:` its `type`. " +
    "The header `Last-Event-ID` wins over `after`. The answer's `Chi-Cursor` header is the starting point.",
  scope: "read",
  query: z.strictObject({
    after: after.describe("0 replays the whole log. By default, only what happens from now."),
  }),
  status: 200,
  content: {
    type: "text/event-stream",
    schema: Event,
    example:
      'id: 9\nevent: turn.ended\ndata: {"seq":9,"type":"turn.ended","status":"answered"}\n\n',
  },
});

export const streamWait = operation({
  id: "streamWait",
  method: "get",
  path: "/v1/sessions/{id}/wait/events",
  tag,
  summary: "Follow a turn until its outcome",
  description:
    "`waitForOutcome` with no time limit, as server-sent events: those of `streamEvents`, then one `outcome`, and " +
    "the stream ends. If it ends without one, ask again with `Last-Event-ID`, which wins over `after`.",
  scope: "read",
  query: z.strictObject({
    turn_id: z
      .string()
      .optional()
      .describe("The turn to wait for. By default, the first to end after `after`."),
    after: after.describe(
      "By default, from the named turn's first event on; with no `turn_id`, from now.",
    ),
  }),
  status: 200,
  content: {
    type: "text/event-stream",
    schema: Event,
    last: WaitResult,
    example:
      'event: outcome\ndata: {"type":"outcome","outcome":{"status":"answered","text":"Done.",…}}\n\n',
  },
});

export const listEvents = operation({
  id: "listEvents",
  method: "get",
  path: "/v1/sessions/{id}/log",
  tag,
  summary: "List a session's events",
  scope: "read",
  query: z.strictObject({
    after: after.describe("Only events with a higher `seq`."),
    ...pageQuery,
    ...orderQuery,
  }),
  status: 200,
  response: pageOf<object>("EventList", Event),
});

export const streamSessionChanges = operation({
  id: "streamSessionChanges",
  method: "get",
  path: "/v1/events",
  tag,
  summary: "Follow the status of all sessions",
  description: "Server-sent events, with no replay: subscribe first, then list the sessions.",
  scope: "read",
  status: 200,
  content: {
    type: "text/event-stream",
    schema: SessionChange,
    example:
      'event: session.deleted\ndata: {"type":"session.deleted","session_id":"3f6c2a1e-…"}\n\n',
  },
});
