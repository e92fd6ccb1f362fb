import * as z from "zod";
import { keyOf, type Origin, type Path } from "../gem/config/tree.ts";
import type { LoadedConfig } from "./load.ts";
import { Config } from "./schema.ts";
import { getShape, type Schema, unwrapSchema } from "./schema-walk.ts";

/** A setting in force, ready to print. */
export interface Setting {
  key: string;
  value: string;
  source: "file" | "env" | "default";
}

/** A value in the config, with the schema that describes it. */
interface Entry {
  path: Path;
  schema: Schema;
  value: unknown;
}

const HIDDEN = "(hidden)";
const SECRET_KEY = /(secret|token|password|api_?key|authorization)$|\.(env|headers)(\.|$)/i;
const VARIABLE_NAME = /^[A-Z_][A-Z0-9_]*$/;

/** Lists every setting in force and where it comes from, with secrets hidden. */
export function listSettings({ config, origins }: LoadedConfig): Setting[] {
  return listLeaves({ path: [], schema: Config, value: config }).map((entry) => {
    const key = keyOf(entry.path);
    return { key, value: formatValue(entry), source: getSource(origins.get(key)) };
  });
}

function listLeaves(entry: Entry): Entry[] {
  if (entry.value === undefined) return [];

  const unwrapped = { ...entry, schema: unwrapSchema(entry.schema) };
  return listChildren(unwrapped)?.flatMap(listLeaves) ?? [unwrapped];
}

/** Returns undefined for a value that is printed on one line. */
function listChildren({ path, schema, value }: Entry): Entry[] | undefined {
  if (typeof value !== "object" || value === null) return undefined;

  if (schema instanceof z.ZodUnion) {
    const fitting = schema.options.find((option) => z.safeParse(option, value).success);
    return fitting && listChildren({ path, schema: unwrapSchema(fitting), value });
  }

  if (Array.isArray(value)) {
    const hasSections = value.some((item) => typeof item === "object");
    if (!hasSections || !(schema instanceof z.ZodArray)) return undefined;
    return value.map((item, index) => ({
      path: [...path, index],
      schema: schema.element,
      value: item,
    }));
  }

  const shape = getShape(schema);
  const valueType = schema instanceof z.ZodRecord ? schema.valueType : undefined;
  if (!shape && !valueType) return undefined;
  return Object.entries(value).map(([key, item]) => ({
    path: [...path, key],
    schema: shape?.[key] ?? valueType ?? z.unknown(),
    value: item,
  }));
}

function getSource(origin: Origin | undefined): Setting["source"] {
  if (!origin) return "default";
  return "variable" in origin ? "env" : "file";
}

function formatValue({ path, schema, value }: Entry): string {
  const key = keyOf(path);
  if (SECRET_KEY.test(key)) return HIDDEN;
  // Nothing says which parts of a plugin's or an MCP server's settings are secret.
  if (schema instanceof z.ZodUnknown && !path.includes("sampling")) return "(set)";

  const items: unknown[] = Array.isArray(value) ? value : [value];
  return items
    .map((item) => hideSecrets(key, typeof item === "string" ? item : JSON.stringify(item)))
    .join(", ")
    .replace(/\p{Cc}+/gu, " ");
}

function hideSecrets(key: string, text: string): string {
  // People paste the key itself where the name of its variable belongs.
  if (key.endsWith("_env")) return VARIABLE_NAME.test(text) ? text : HIDDEN;

  const isAddress = text.includes("://") || /(url|host)$/.test(key);
  if (!isAddress) return text;

  const withoutLogin = text.replace(/^(.*?:\/\/)?.*@/s, `$1${HIDDEN}@`);
  const withoutQuery = withoutLogin.replace(/\?.*/s, `?${HIDDEN}`);
  if (!key.startsWith("webhooks")) return withoutQuery;

  // For many receivers, the path of a webhook is its password.
  return withoutQuery.replace(/(:\/\/[^/]*\/).+/s, `$1${HIDDEN}`);
}
