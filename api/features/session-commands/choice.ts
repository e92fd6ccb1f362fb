import { Refusal } from "../../contract/refusal.ts";

/** The value that a command's argument names. */
export function choice<Value extends string>(
  command: string,
  args: string,
  values: readonly Value[],
): Value {
  const value = values.find((known) => known === args.toLowerCase());
  if (value) return value;
  throw new Refusal(
    "invalid_request",
    `/${command} takes ${values.join(", ")}; not "${args.slice(0, 80)}".`,
  );
}
