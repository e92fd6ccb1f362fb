import * as z from "zod";
import type { Env } from "../base/env.ts";
import { findClosest } from "../base/suggest.ts";
import { isUnusedGemVariable, UNUSED_NOTE } from "../gem/config/keys.ts";
import { keyOf, type Tree } from "../gem/config/tree.ts";
import { bare, fixedKeys, type Schema, shapeOf } from "./schema-walk.ts";

const PREFIX = "SAMAGOTCHI_";

/** An agent that starts chi controls its environment, and must not switch its guardrails off that way. */
const FILE_ONLY = "guardrails";

function fitsOneLine(schema: Schema): boolean {
  if (schema instanceof z.ZodArray) return fitsOneLine(bare(schema.element));
  return !(shapeOf(schema) || schema instanceof z.ZodRecord || schema instanceof z.ZodUnknown);
}

/** The settings that `SAMAGOTCHI_*` variables give. A blank variable is not set. */
export function variableSettings(
  root: Schema,
  env: Env,
  warn: (warning: string) => void,
): { path: string[]; schema: Schema; tree: Tree }[] {
  const set = Object.entries(env).filter(([name, text]) => name.startsWith(PREFIX) && text?.trim());
  if (set.length === 0) return [];
  const keys = new Map(
    fixedKeys(root).map((key) => [PREFIX + key.path.join("_").toUpperCase(), key]),
  );
  return set.flatMap(([variable, text = ""]) => {
    const key = keys.get(variable);
    if (key && key.path[0] !== FILE_ONLY && fitsOneLine(key.schema)) {
      // A variable from a file with CRLF line ends keeps its CR.
      return [
        { ...key, tree: { kind: "text", origin: { variable }, text: text.trim(), quoted: true } },
      ];
    }
    const name = keyOf([variable]);
    const meant = findClosest(variable, [...keys.keys()]);
    if (key) warn(`${name} is ignored: ${keyOf(key.path)} is read from config.yml only.`);
    else if (isUnusedGemVariable(variable.slice(PREFIX.length).toLowerCase()))
      warn(`${name} ${UNUSED_NOTE}.`);
    // Other variables with this prefix, such as SAMAGOTCHI_PARENT_SESSION, are not settings.
    else if (meant) warn(`Unknown variable ${name} is ignored. Did you mean ${meant}?`);
    return [];
  });
}
