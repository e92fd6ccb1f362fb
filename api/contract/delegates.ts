import * as z from "zod";
import { TURN_ID } from "./common.ts";

/** A job that a session has given to a child session. */
export const Delegation = z
  .object({
    session_id: z.string().describe("The child session."),
    turn_id: z.string().describe("The child's turn that does the job."),
    call_id: z.string().describe("The parent's tool call that asked for it."),
    collected_by: z
      .string()
      .optional()
      .describe("The parent's tool call whose result carries the reply."),
  })
  .meta({
    id: "Delegation",
    example: { session_id: "7d1e…", turn_id: TURN_ID, call_id: "a1b2c3d4e" },
  });
export type Delegation = z.infer<typeof Delegation>;

/** Each delegate event's own fields. */
export const DELEGATE_EVENTS = {
  "delegate.started": { delegation: Delegation },
  "delegate.asked": { turn_id: z.string(), delegation: Delegation },
  "delegate.reported": { delegation: Delegation },
};
