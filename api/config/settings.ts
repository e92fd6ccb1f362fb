import * as z from "zod";
import { keyOf, type Path } from "../gem/config/tree.ts";
import type { Loaded } from "./load.ts";
import { Config } from "./schema.ts";
import { bare, type Schema, shapeOf } from "./schema-walk.ts";

export interface Setting {
  key: string;
  value: string;
  source: "file" | "env" | "default";
}

const HIDDEN = "(hidden)";
const SECRET_KEY = /(secret|token|password|api_?key|authorization)$|\.(env|headers)(\.|$)/i;

function withoutSecrets(key: string, text: string): string {
  // People paste the key itself where the name of its variable belongs.
  if (key.endsWith("_env")) return /^[A-Z_][A-Z0-9_]*$/.test(text) ? text : HIDDEN;
  if (!text.includes("://") && !/(url|host)$/.test(key)) return text;
  const url = text.replace(/^(.*?:\/\/)?.*@/s, `$1${HIDDEN}@`).replace(/\?.*/s, `?${HIDDEN}`);
  // For many receivers, the path of a webhook is its password.
  return key.startsWith("webhooks") ? url.replace(/(:\/\/[^/]*\/).+/s, `$1${HIDDEN}`) : url;
}

function shown(path: Path, schema: Schema, value: unknown): string {
  const key = keyOf(path);
  if (SECRET_KEY.test(key)) return HIDDEN;
  // Nothing says which parts of a plugin's or an MCP server's settings are secret.
  if (schema instanceof z.ZodUnknown && !path.includes("sampling")) return "(set)";
  const texts = (Array.isArray(value) ? value : [value]).map((item) =>
    withoutSecrets(key, typeof item === "string" ? item : JSON.stringify(item)),
  );
  return texts.join(", ").replace(/\p{Cc}+/gu, " ");
}

function childrenOf(
  schema: Schema,
  value: unknown,
): [string | number, Schema, unknown][] | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (schema instanceof z.ZodUnion) {
    const fits = schema.options.find((option) => z.safeParse(option, value).success);
    return fits && childrenOf(bare(fits), value);
  }
  if (Array.isArray(value)) {
    if (!(schema instanceof z.ZodArray) || value.every((item) => typeof item !== "object"))
      return undefined;
    return value.map((item, index) => [index, schema.element, item]);
  }
  const shape = shapeOf(schema);
  if (shape)
    return Object.entries(value).map(([key, item]) => [key, shape[key] ?? z.unknown(), item]);
  if (schema instanceof z.ZodRecord)
    return Object.entries(value).map(([key, item]) => [key, schema.valueType, item]);
  return undefined;
}

/** Every setting in force and where it comes from, safe to print. */
export function listSettings({ config, origins }: Loaded): Setting[] {
  function list(path: Path, schema: Schema, value: unknown): Setting[] {
    if (value === undefined) return [];
    const children = childrenOf(bare(schema), value);
    if (children)
      return children.flatMap(([key, inner, item]) => list([...path, key], inner, item));
    const origin = origins.get(keyOf(path));
    const source = !origin ? "default" : "variable" in origin ? "env" : "file";
    return [{ key: keyOf(path), value: shown(path, bare(schema), value), source }];
  }
  return list([], Config, config);
}
