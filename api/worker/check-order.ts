import { isObject, objectOf } from "../base/json.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Order } from "../engine/peers.ts";

type Fits = (value: unknown) => boolean;

const text: Fits = (value) => typeof value === "string";
const listOf =
  (fits: Fits): Fits =>
  (value) =>
    Array.isArray(value) && value.every(fits);
const withText =
  (...names: string[]): Fits =>
  (value) =>
    isObject(value) && names.every((name) => text(value[name]));

const FIELDS = Object.entries<Fits>({
  type: text,
  prompt: text,
  text,
  source: text,
  kind: text,
  turn_id: text,
  question_id: text,
  setup: isObject,
  answer: isObject,
  output_schema: isObject,
  images: listOf(withText("id", "mime", "name")),
  receipt: withText("key", "request"),
  by: withText("token", "scope"),
});

const NEEDED = new Map([
  ["send", ["prompt"]],
  ["note", ["text"]],
  ["answer", ["question_id", "answer", "by"]],
  ["update", ["setup"]],
  ["cancel", ["turn_id"]],
]);

/**
 * An order's fields go into the log, where one of the wrong type would damage the session for good. The routes have
 * checked their values; this only guards against a faulty client, and lets pass what a newer one may add.
 */
export function checkOrder(order: Order): void {
  const [wrong] =
    FIELDS.find(([name, fits]) => {
      const value = objectOf(order)[name];
      return value === undefined
        ? name === "type" || NEEDED.get(order.type)?.includes(name)
        : !fits(value);
    }) ?? [];
  if (wrong)
    throw new Refusal("invalid_request", `An order's ${wrong} is missing or of the wrong type.`);
}
