// A worker outlives an upgrade, and skips any field of an order that it does not know. So each
// worker states its protocol level, and is only sent what a worker of that level understands.
// The version cannot serve for this, since different builds may have the same one.
import { BUILT_IN_COMMANDS, TERMINAL_COMMANDS } from "../contract/slash-commands.ts";
import { formatAction, type Order, type OrderType } from "../session/orders.ts";
import { parseCommand } from "../session/parse-command.ts";

/** After a release, raise this with the next new order, field or log format. */
export const PROTOCOL_LEVEL = 2;

/** The level of release 0.1.0, which states none. The lists below describe it, and never change. */
export const FIRST_LEVEL = 1;

const FIRST_LEVEL_FIELDS: Partial<Record<OrderType, string[]>> = {
  send: "prompt commands images delivery unless_busy output_schema kind source".split(" "),
  note: ["text", "source", "kind"],
  answer: ["question_id", "answer"],
  update: ["setup"],
  cancel: ["turn_id"],
  stop: [],
  restart: ["when_idle"],
  release: [],
  wake: [],
};

const COMMON_FIELDS = ["type", "by", "receipt"];

const FIRST_LEVEL_COMMANDS = `help model models thinking title stats guardrails parent-answers
  continue queue unqueue cut archive compact llm-context working-set toolkit tasks reminders recap
  rollback`.split(/\s+/);

/** An order as a worker can be sent it, or the part of it that the worker would not understand. */
export type Translation = { kind: "order"; order: Order } | { kind: "too_new"; part: string };

/** Returns what to send a worker of this level, so that it does all that the order asks. */
export function translateOrder(order: Order, level: number): Translation {
  if (level >= PROTOCOL_LEVEL) return { kind: "order", order };

  // A session with a running task cannot leave its worker, which knows these as slash commands.
  if (order.type === "stop_task" || order.type === "cancel_reminder") {
    const { by, receipt } = order;
    const prompt = formatAction(order);
    return { kind: "order", order: { type: "send", prompt, commands: true, by, receipt } };
  }

  // A restart is how a session leaves an older worker, which can only pass on its own environment.
  if (order.type === "restart") return { kind: "order", order: { ...order, caller: undefined } };

  const part = findNewField(order) ?? findNewCommand(order);
  return part ? { kind: "too_new", part } : { kind: "order", order };
}

function findNewField(order: Order): string | undefined {
  const known = FIRST_LEVEL_FIELDS[order.type];
  if (!known) return order.type;

  const given = Object.entries(order).filter(([, value]) => value !== undefined);
  const names = given.map(([name]) => name);
  return names.find((name) => !COMMON_FIELDS.includes(name) && !known.includes(name));
}

/** An older worker would hand a command that it lacks to the model, as a message. */
function findNewCommand(order: Order): string | undefined {
  if (order.type !== "send" || !order.commands) return undefined;

  const parsed = parseCommand(order.prompt);
  if (parsed?.kind !== "slash" || FIRST_LEVEL_COMMANDS.includes(parsed.name)) return undefined;

  const isBuiltIn = BUILT_IN_COMMANDS.some(({ name }) => name === parsed.name);
  return isBuiltIn || TERMINAL_COMMANDS.has(parsed.name) ? `/${parsed.name}` : undefined;
}
