// A part of its own, so that only a plugin with tools pays for zod.
import * as z from "zod";
import type { ToolSpec } from "../../contract/messages.ts";
import { parseArguments } from "../../tools/arguments.ts";

type Arguments = Record<string, unknown>;

/** A function that checks a call's arguments as chi's own tools do. Throws if the schema cannot be used. */
export function argumentCheck(spec: ToolSpec): (given: Arguments) => Arguments {
  const schema = z.fromJSONSchema(spec.parameters).pipe(z.record(z.string(), z.unknown()));
  return (given) => parseArguments(spec, schema, given);
}
