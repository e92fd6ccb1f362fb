// A turn pauses when its model cannot answer for a while, and `wait_out` allows it to wait.
import * as z from "zod";
import { Time } from "./common.ts";

export const MAX_WAIT_OUT_SECONDS = 31 * 86_400;

export const WaitOut = z
  .number()
  .int()
  .min(0)
  .max(MAX_WAIT_OUT_SECONDS)
  .describe(
    "The seconds for which a turn may pause, in all, when its model's host limits requests or " +
      "is down. With 0, the turn fails instead.",
  );

export const PAUSE_EVENTS = {
  "turn.paused": {
    turn_id: z.string(),
    paused_until: Time.describe("When the model will be asked again."),
    code: z.string().describe("What the turn waits out, as in an Outcome's `error`."),
    host: z.string().optional(),
  },
  "turn.unpaused": { turn_id: z.string() },
};
