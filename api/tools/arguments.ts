// A tool's parameters: the schema that the model is sent, and the check of what it sends back.
import * as z from "zod";
import { parseJson } from "../base/json.ts";
import type { ToolSpec } from "../contract/messages.ts";

type JsonSchema = Record<string, unknown>;

const MAX_REPORTED_ISSUES = 5;

/** By a parameter's name here, the names that models learned for it from other agents' tools. */
const ALIASES = {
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
  context: ["context_lines", "-C"],
  timeout: ["timeout_sec", "timeout_seconds"],
};
const NAMES_BY_ALIAS = new Map(
  Object.entries(ALIASES).flatMap(([name, aliases]) => aliases.map((alias) => [alias, name])),
);

/** As much of a JSON Schema as it takes to repair a call. */
const ObjectSchema = z.object({
  properties: z.record(z.string(), z.object({ type: z.unknown().optional() })),
  required: z.array(z.string()).default([]),
  additionalProperties: z.unknown().optional(),
});
type ObjectSchema = z.infer<typeof ObjectSchema>;

/** Stands in for a schema that lists no properties. */
const ANY_OBJECT: ObjectSchema = { properties: {}, required: [], additionalProperties: true };

/** Tools are defined anew for each session, but their parameters are constants. */
const schemaCache = new WeakMap<z.ZodType, JsonSchema>();
const omissionCache = new WeakMap<JsonSchema, { names: readonly string[]; result: JsonSchema }>();

/** Returns a JSON Schema without what tells a model nothing, as it is sent with every request. */
export function compactSchema(parameters: z.ZodType): JsonSchema {
  const cached = schemaCache.get(parameters);
  if (cached) return cached;

  const { $schema: _, ...schema } = z.toJSONSchema(parameters, {
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.minLength === 1) delete jsonSchema.minLength;

      // llama.cpp refuses a whole request over a pattern that it cannot turn into a grammar.
      delete jsonSchema.pattern;
      delete jsonSchema.propertyNames;
    },
  });

  schemaCache.set(parameters, schema);
  return schema;
}

/** Returns an object's schema without the properties of these names. */
export function omitProperties(schema: JsonSchema, names: readonly string[] = []): JsonSchema {
  if (names.length === 0) return schema;

  const cached = omissionCache.get(schema);
  if (cached?.names.join() === names.join()) return cached.result;

  const kept = Object.entries(schema.properties ?? {}).filter(([name]) => !names.includes(name));
  const result = { ...schema, properties: Object.fromEntries(kept) };
  omissionCache.set(schema, { names, result });
  return result;
}

/**
 * Checks a call's arguments, after repairing the mistakes whose meaning is plain. Throws an error
 * that shows the model the right call, in which `unlisted` parameters do not appear.
 */
export function parseArguments<Args>(
  spec: ToolSpec,
  parameters: z.ZodType<Args>,
  given: Record<string, unknown>,
  unlisted: readonly string[] = [],
): Args {
  const schema = ObjectSchema.safeParse(spec.parameters).data ?? ANY_OBJECT;
  const { values, problems } = repairArguments(given, schema);

  const parsed = parameters.safeParse(Object.fromEntries(values));
  if (parsed.success && problems.length === 0) return parsed.data;

  for (const { path, message } of parsed.error?.issues.slice(0, MAX_REPORTED_ISSUES) ?? []) {
    const name = path.join(".");
    const isMissing = path.length === 1 && !values.has(name);
    problems.push(isMissing ? `${name} is missing` : `${name}: ${message}`);
  }

  const usage = `${spec.name}(${formatParameters(schema, unlisted)})`;
  throw new Error(`Bad arguments: ${problems.join("; ")}. Call ${usage} again.`);
}

function repairArguments(
  given: Record<string, unknown>,
  schema: ObjectSchema,
): { values: Map<string, unknown>; problems: string[] } {
  const values = new Map<string, unknown>();
  const problems: string[] = [];

  for (const [key, value] of Object.entries(given)) {
    const name = findParameter(key, schema);

    if (name === undefined) {
      // Many models add a `description` of the call, which asks for nothing.
      const isHarmless = value === null || key === "description";
      if (schema.additionalProperties) values.set(key, value);
      else if (!isHarmless) problems.push(`there is no argument ${key.slice(0, 50)}`);
    } else if (values.has(name)) {
      problems.push(`${name} is given twice`);
    } else if (!isPlaceholder(value, name, schema)) {
      values.set(name, coerce(value, schema.properties[name]?.type));
    }
  }

  return { values, problems };
}

function findParameter(key: string, { properties }: ObjectSchema): string | undefined {
  return [key, NAMES_BY_ALIAS.get(key)].find((name) => name && Object.hasOwn(properties, name));
}

/** Models that fill in every argument write null, or "" for one that takes no string. */
function isPlaceholder(value: unknown, name: string, schema: ObjectSchema): boolean {
  if (value === null) return true;
  if (value !== "" || schema.required.includes(name)) return false;
  return schema.properties[name]?.type !== "string";
}

/** A value that cannot be converted is left alone, so that the check names the type it wants. */
function coerce(value: unknown, type: unknown): unknown {
  if (type === "string") return typeof value === "number" ? String(value) : value;
  if (typeof value !== "string" || type === undefined) return value;

  const parsed = parseJson(type === "boolean" ? value.toLowerCase() : value);
  return parsed === undefined ? value : parsed;
}

function formatParameters(schema: ObjectSchema, unlisted: readonly string[]): string {
  return Object.keys(schema.properties)
    .filter((name) => !unlisted.includes(name))
    .map((name) => (schema.required.includes(name) ? name : `${name}?`))
    .join(", ");
}
