// What can be asked of a session's worker. Newer and older versions read these, so they only grow.

import * as z from "zod";
import { isObject } from "../base/json.ts";
import { JsonObject, PARENT_LEVELS } from "../contract/common.ts";
import { AttachedFile } from "../contract/files.ts";
import { Image } from "../contract/messages.ts";
import { Answer } from "../contract/questions.ts";
import { Refusal } from "../contract/refusal.ts";
import { ScheduleMark } from "../contract/schedule-mark.ts";
import { Receipt, Sender } from "../contract/sender.ts";
import { SessionSetup } from "../contract/sessions.ts";
import { Delivery } from "../contract/turns.ts";
import { turnLimitFields } from "../contract/unattended.ts";

const by = Sender.optional();
const receipt = Receipt.optional();

/** Lazy, because a session's schemas are many, and a worker that only runs turns needs none. */
const SetupChange = z.lazy(() =>
  SessionSetup.extend({ parent_answers: z.enum(PARENT_LEVELS).optional() }),
);

/** Lazy, because only a worker parses orders, and every local command loads this file. */
const Order = z.lazy(() =>
  z.discriminatedUnion("type", [
    z.object({
      type: z.literal("send"),
      prompt: z.string(),
      /** Take a prompt that is a slash command or `!CMD` as one. */
      commands: z.boolean().optional(),
      images: z.array(Image).optional(),
      files: z.array(AttachedFile).optional(),
      delivery: Delivery.optional(),
      unless_busy: z.boolean().optional(),
      output_schema: JsonObject.optional(),
      ...turnLimitFields,
      schedule: ScheduleMark.optional(),
      /** Set for a message that chi itself sends, such as a reminder. */
      kind: z.string().optional(),
      source: z.string().optional(),
      by,
      receipt,
    }),
    z.object({
      type: z.literal("note"),
      text: z.string(),
      source: z.string().optional(),
      kind: z.string().optional(),
      by,
      receipt,
    }),
    z.object({
      type: z.literal("answer"),
      question_id: z.string(),
      answer: z.object(Answer.shape),
      by: Sender,
      receipt,
    }),
    z.object({
      type: z.literal("update"),
      /** The model in it is already resolved, and its metadata is merged into the session's. */
      setup: SetupChange,
      by: Sender,
    }),
    z.object({ type: z.literal("cancel"), turn_id: z.string(), by }),
    /** Ends a delegate's turn, because the turn that gave the job has used up their budget. */
    z.object({ type: z.literal("end_over_budget"), turn_id: z.string(), detail: z.string() }),
    z.object({ type: z.literal("stop_task"), task_id: z.string(), by: Sender, receipt }),
    z.object({ type: z.literal("cancel_reminder"), name: z.string(), by: Sender, receipt }),
    z.object({ type: z.literal("stop"), by }),
    z.object({
      type: z.literal("restart"),
      when_idle: z.boolean().optional(),
      /** The process that asks, whose environment the new worker may get. */
      caller: z
        .object({ env: z.record(z.string(), z.string().optional()), is_server: z.boolean() })
        .optional(),
      by,
    }),
    /** Let go of the session, unless it is at work. */
    z.object({ type: z.literal("release") }),
    /** Only take the session, so that its unfinished work goes on. */
    z.object({ type: z.literal("wake") }),
  ]),
);

type AnyOrder = z.infer<typeof Order>;
export type OrderType = AnyOrder["type"];
export type Order<Type extends OrderType = OrderType> = Extract<AnyOrder, { type: Type }>;
export type OrderFields<Type extends OrderType> = Omit<Order<Type>, "type">;

/** An order that a feature carries out, and that is logged as the slash command that it equals. */
export type Action = Order<"stop_task" | "cancel_reminder">;

/**
 * Returns an order that came over a socket, without the fields that a newer client may have added.
 * The routes have checked its values. This guards against a faulty client, because a field of the
 * wrong type would damage the log for good.
 */
export function parseOrder(given: unknown): Order {
  // Compiling a parser would cost a new worker more than all of its orders do.
  const parsed = Order.safeParse(given, { jitless: true });
  if (parsed.success) return parsed.data;

  const { path = [], code } = parsed.error.issues[0] ?? {};
  if (code === "invalid_union" && isObject(given) && typeof given.type === "string") {
    const detail = "This session's worker is too old for that. Restart the session.";
    throw new Refusal("unavailable", detail);
  }

  const field = path.join(".") || "type";
  throw new Refusal("invalid_request", `An order's ${field} is missing or of the wrong type.`);
}

/** Returns the slash command that does what an action does. The log shows the action as this. */
export function formatAction(action: Action): string {
  switch (action.type) {
    case "stop_task":
      return `/tasks stop ${action.task_id}`;
    case "cancel_reminder":
      return `/reminders cancel ${action.name}`;
  }
}

/** Whether an order is only for a worker that holds the session, so that it never wakes one. */
export function needsOwner({ type }: Order): boolean {
  return type === "restart" || type === "release";
}
