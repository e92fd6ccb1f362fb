import * as z from "zod";
import type { ToolSpec } from "../contract/messages.ts";

/** Tools are defined anew for each session, but their parameters are constants. */
const compacted = new WeakMap<z.ZodType, Record<string, unknown>>();

/** A JSON Schema without what tells a model nothing: it is sent with every request. */
export function compactSchema(parameters: z.ZodType): Record<string, unknown> {
  const known = compacted.get(parameters);
  if (known) return known;
  const { $schema: _, ...schema } = z.toJSONSchema(parameters, {
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
      // llama.cpp turns a schema into a grammar, and refuses the whole request over a pattern that it cannot convert.
      delete jsonSchema.pattern;
      delete jsonSchema.propertyNames;
    },
  });
  compacted.set(parameters, schema);
  return schema;
}

/** Names that models learned from other agents' tools, and the name that each stands for here. */
const ALIASES = new Map(
  Object.entries({
    path: ["file_path", "filePath", "file", "filename"],
    command: ["cmd"],
    cwd: ["workdir"],
    content: ["contents"],
    old_text: ["old_string", "old_str", "oldText", "oldString"],
    new_text: ["new_string", "new_str", "newText", "newString"],
    replace_all: ["replaceAll"],
    start_line: ["startLine", "line_start"],
    end_line: ["endLine", "line_end"],
    glob: ["include"],
    id: ["task_id"],
    task_id: ["id"],
    ignore_case: ["ignoreCase", "-i"],
  }).flatMap(([name, aliases]) => aliases.map((alias) => [alias, name] as const)),
);

const ObjectSchema = z.object({
  properties: z.record(z.string(), z.object({ type: z.unknown().optional() })),
  required: z.array(z.string()).default([]),
  additionalProperties: z.unknown().optional(),
});

export function without(
  schema: Record<string, unknown>,
  names: readonly string[] = [],
): Record<string, unknown> {
  if (names.length === 0) return schema;
  const properties = Object.entries(schema.properties ?? {}).filter(
    ([name]) => !names.includes(name),
  );
  return { ...schema, properties: Object.fromEntries(properties) };
}

/** Checks a call's arguments, after mending the slips whose meaning is plain. */
export function parseArguments<Args>(
  spec: ToolSpec,
  parameters: z.ZodType<Args>,
  given: Record<string, unknown>,
  unlisted: readonly string[] = [],
): Args {
  const shape = ObjectSchema.safeParse(spec.parameters).data;
  const { properties = {}, required = [] } = shape ?? {};
  const isOpen = !shape || Boolean(shape.additionalProperties);
  const mended = new Map<string, unknown>();
  const faults: string[] = [];
  for (const [key, value] of Object.entries(given)) {
    const name = [key, ALIASES.get(key)].find((each) => each && Object.hasOwn(properties, each));
    if (name === undefined) {
      if (isOpen) mended.set(key, value);
      // Many models add a `description` of the call, which asks for nothing.
      else if (value !== null && key !== "description")
        faults.push(`there is no argument ${key.slice(0, 50)}`);
    } else if (mended.has(name)) {
      faults.push(`${name} is given twice`);
    } else if (
      value !== null &&
      !(value === "" && !required.includes(name) && properties[name]?.type !== "string")
    ) {
      mended.set(name, asType(value, properties[name]?.type));
    }
  }
  const parsed = parameters.safeParse(Object.fromEntries(mended));
  if (parsed.success && faults.length === 0) return parsed.data;
  for (const { path, message } of parsed.error?.issues.slice(0, 5) ?? []) {
    const name = path.join(".");
    faults.push(
      path.length === 1 && !mended.has(name) ? `${name} is missing` : `${name}: ${message}`,
    );
  }
  const usage = Object.keys(properties)
    .filter((name) => !unlisted.includes(name))
    .map((name) => (required.includes(name) ? name : `${name}?`));
  throw new Error(
    `Bad arguments: ${faults.join("; ")}. Call ${spec.name}(${usage.join(", ")}) again.`,
  );
}

function asType(value: unknown, type: unknown): unknown {
  if (type === "string") return typeof value === "number" ? String(value) : value;
  if (typeof value !== "string" || type === undefined) return value;
  try {
    return JSON.parse(type === "boolean" ? value.toLowerCase() : value);
  } catch {
    // The schema's own message then names the type that was wanted.
    return value;
  }
}
