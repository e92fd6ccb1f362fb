import * as z from "zod";

export type Schema = z.core.$ZodType;

/** The schema that says how a value is written, under its defaults and transforms. */
export function bare(schema: Schema): Schema {
  if (schema instanceof z.ZodPipe)
    return bare(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  const { def } = schema._zod;
  return "innerType" in def && def.innerType instanceof z.ZodType ? bare(def.innerType) : schema;
}

/** The keys of a section, or undefined for any other kind of value. */
export function shapeOf(schema: Schema): Readonly<Record<string, Schema>> | undefined {
  const inner = bare(schema);
  return inner instanceof z.ZodObject ? inner.shape : undefined;
}

/** Every setting that has a fixed name, as opposed to those under a name that the user picks. */
export function fixedKeys(
  schema: Schema,
  path: string[] = [],
): { path: string[]; schema: Schema }[] {
  const shape = shapeOf(schema);
  if (!shape) return [{ path, schema: bare(schema) }];
  return Object.entries(shape).flatMap(([key, inner]) => fixedKeys(inner, [...path, key]));
}
