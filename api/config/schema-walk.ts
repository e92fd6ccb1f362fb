import * as z from "zod";

export type Schema = z.core.$ZodType;

/** A setting whose name the schema fixes, as opposed to one under a name that the user picks. */
export interface FixedKey {
  path: string[];
  schema: Schema;
}

/** Returns the schema that says how a value is written, without its defaults and transforms. */
export function unwrapSchema(schema: Schema): Schema {
  if (schema instanceof z.ZodPipe) {
    return unwrapSchema(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  }

  const { def } = schema._zod;
  if ("innerType" in def && def.innerType instanceof z.ZodType) return unwrapSchema(def.innerType);
  return schema;
}

/** Returns the keys of a section, or undefined for any other kind of value. */
export function getShape(schema: Schema): Readonly<Record<string, Schema>> | undefined {
  const inner = unwrapSchema(schema);
  return inner instanceof z.ZodObject ? inner.shape : undefined;
}

/** Lists the settings under a schema that have a fixed name. */
export function listFixedKeys(schema: Schema, path: string[] = []): FixedKey[] {
  const shape = getShape(schema);
  if (!shape) return [{ path, schema: unwrapSchema(schema) }];

  return Object.entries(shape).flatMap(([key, inner]) => listFixedKeys(inner, [...path, key]));
}
