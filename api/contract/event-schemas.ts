import * as z from "zod";
import { AT, openEnum, TURN_ID } from "./common.ts";
import { deltaFields, EVENTS, eventBase } from "./events.ts";
import { Session } from "./sessions.ts";
import { Outcome } from "./turns.ts";

const shapes: Record<string, z.ZodRawShape> = {
  ...Object.fromEntries(
    Object.entries(EVENTS).map(([type, fields]) => [type, { ...eventBase, ...fields }]),
  ),
  "message.delta": deltaFields,
};

const getSchemaName = (type: string): string =>
  `${type.replace(/(?:^|[._])(\w)/g, (_, c: string) => c.toUpperCase())}Event`;

/** A schema for each event type, for clients whose types can narrow on `type`. */
export function eventVariants(): Array<[type: string, name: string, schema: z.ZodType]> {
  return Object.entries(shapes).map(([type, shape]) => {
    const name = getSchemaName(type);
    return [type, name, z.object({ type: z.literal(type), ...shape }).meta({ id: name })];
  });
}

/**
 * One flat shape with an open `type`, so that a generated client reads types that are newer than
 * it.
 */
export const Event = z
  .object(Object.assign({}, ...Object.values(shapes)))
  .partial()
  .extend({ type: openEnum("Skip a type that you do not know.", Object.keys(shapes)) })
  .meta({
    id: "Event",
    description:
      "`x-variants` lists each type's own fields. Only `message.delta` has no `seq` and no `at`.",
    example: {
      seq: 9,
      type: "turn.ended",
      at: AT,
      turn_id: TURN_ID,
      status: "answered",
      text: "All 12 tests pass.",
    },
  });

export const SessionChange = z
  .object({
    type: openEnum("What happened.", ["session.changed", "session.deleted"]),
    session_id: z.string(),
    session: Session.optional(),
  })
  .meta({ id: "SessionChange" });
export type SessionChange = z.infer<typeof SessionChange>;

export const WaitResult = z
  .object({ type: z.literal("outcome"), outcome: Outcome })
  .meta({ id: "WaitResult", description: "What a streamed wait ends with." });
export type WaitResult = z.infer<typeof WaitResult>;
