// Models often write an argument in the wrong JSON type, such as "5" for 5. The server checks the
// arguments, so this only converts a value whose meaning is plain, and leaves any other alone.
import { isObject, type Json, objectOf, objectsOf, parseJson } from "../../base/json.ts";

/** Returns the arguments with each value in a type that the tool's schema allows, if it can be. */
export function mendArguments(args: Json, schema: Json): Json {
  return mendObject(args, listAlternatives(schema, schema), schema);
}

function mendValue(value: unknown, schemas: unknown[], root: Json): unknown {
  const alternatives = schemas.flatMap((schema) => listAlternatives(schema, root));
  const mended = accepts(alternatives, value) ? value : convert(value, alternatives);

  if (isObject(mended)) return mendObject(mended, alternatives, root);
  if (!Array.isArray(mended)) return mended;

  return mended.map((item, index) => {
    const itemSchemas = alternatives.flatMap((schema) => getItemSchema(schema, index) ?? []);
    return mendValue(item, itemSchemas, root);
  });
}

function mendObject(object: Json, alternatives: Json[], root: Json): Json {
  const required = alternatives.flatMap((schema) => schema.required ?? []);

  const entries = Object.entries(object).flatMap(([name, value]) => {
    const schemas = alternatives.flatMap((schema) => getPropertySchema(schema, name) ?? []);
    const mended = mendValue(value, schemas, root);

    // Models that fill in every argument write null or "" for those that they do not mean.
    const isPlaceholder = (mended === null || mended === "") && !required.includes(name);
    const allowed = schemas.flatMap((schema) => listAlternatives(schema, root));
    return isPlaceholder && !accepts(allowed, mended) ? [] : [[name, mended]];
  });
  return Object.fromEntries(entries);
}

function convert(value: unknown, alternatives: Json[]): unknown {
  if (typeof value === "number" || typeof value === "boolean") {
    return accepts(alternatives, String(value)) ? String(value) : value;
  }
  if (typeof value !== "string") return value;

  const parsed = parseJson(/^(true|false)$/i.test(value) ? value.toLowerCase() : value);
  const losesDigits = typeof parsed === "number" && Math.abs(parsed) > Number.MAX_SAFE_INTEGER;
  return parsed !== undefined && !losesDigits && accepts(alternatives, parsed) ? parsed : value;
}

/** Whether any of the schemas allows the value's type. With no schema, every type is allowed. */
function accepts(alternatives: Json[], value: unknown): boolean {
  if (alternatives.length === 0) return true;

  const own = getTypes(value);
  return alternatives.some((schema) => {
    if (value === null && schema.nullable === true) return true;

    const values = "const" in schema ? [schema.const] : schema.enum;
    const types = schema.type ?? (Array.isArray(values) ? values.flatMap(getTypes) : own);
    return own.some((type) => [types].flat().includes(type));
  });
}

function getTypes(value: unknown): string[] {
  if (value === null) return ["null"];
  if (Array.isArray(value)) return ["array"];
  return Number.isInteger(value) ? ["integer", "number"] : [typeof value];
}

/** Follows references and branches. `seen` keeps a schema that refers to itself from looping. */
function listAlternatives(given: unknown, root: Json, seen = new Set<unknown>()): Json[] {
  if (seen.has(given)) return [];
  seen.add(given);

  const schema = objectOf(given);
  const branches = [schema.anyOf, schema.oneOf, schema.allOf].flatMap(objectsOf);
  if (typeof schema.$ref === "string") branches.push(resolveReference(schema.$ref, root));

  const inner = branches.flatMap((branch) => listAlternatives(branch, root, seen));
  const onlyBranches = branches.length > 0 && !schema.type && !schema.properties;
  return onlyBranches ? inner : [schema, ...inner];
}

/** A reference to anything but a part of this schema allows any value. */
function resolveReference(reference: string, root: Json): Json {
  const [start, ...keys] = reference.split("/");
  return start === "#" ? keys.reduce((schema, key) => objectOf(schema[key]), root) : {};
}

function getPropertySchema({ properties, additionalProperties }: Json, name: string): unknown {
  const listed = objectOf(properties);
  if (Object.hasOwn(listed, name)) return listed[name];
  return isObject(additionalProperties) ? additionalProperties : undefined;
}

function getItemSchema({ prefixItems, items }: Json, index: number): unknown {
  if (Array.isArray(items)) return items[index];
  return objectsOf(prefixItems)[index] ?? items;
}
