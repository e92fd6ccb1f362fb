import * as z from "zod";
import type { Env } from "../base/env.ts";
import { findClosest } from "../base/suggest.ts";
import { keyOf, type Tree, type Warn } from "../gem/config/tree.ts";
import { isUnusedGemVariable, UNUSED_NOTE } from "../gem/config/unused-keys.ts";
import {
  type FixedKey,
  getShape,
  listFixedKeys,
  type Schema,
  unwrapSchema,
} from "./schema-walk.ts";

/** A setting that a variable gives. */
export interface VariableSetting extends FixedKey {
  tree: Tree;
}

const PREFIX = "SAMAGOTCHI_";

/** An agent that starts chi controls its environment, and must not lift its guardrails that way. */
const FILE_ONLY_SECTION = "guardrails";

/** Returns the settings that `SAMAGOTCHI_*` variables give. A blank variable is not set. */
export function readVariables(root: Schema, env: Env, warn: Warn): VariableSetting[] {
  const variables = Object.keys(env).filter((name) => name.startsWith(PREFIX) && env[name]?.trim());
  if (variables.length === 0) return [];

  const keysByVariable = new Map(
    listFixedKeys(root).map((key) => [PREFIX + key.path.join("_").toUpperCase(), key]),
  );
  const settings: VariableSetting[] = [];

  for (const variable of variables) {
    const key = keysByVariable.get(variable);
    if (!key) {
      warnOfUnknown(variable, [...keysByVariable.keys()], warn);
    } else if (key.path[0] === FILE_ONLY_SECTION || !fitsOneLine(key.schema)) {
      warn(`${variable} is ignored: ${keyOf(key.path)} is read from config.yml only.`);
    } else {
      // A variable from a file with CRLF line ends keeps its CR.
      const text = env[variable]?.trim() ?? "";
      settings.push({ ...key, tree: { kind: "text", origin: { variable }, text, quoted: true } });
    }
  }
  return settings;
}

/** Stays silent on variables that are no settings at all, such as SAMAGOTCHI_PARENT_SESSION. */
function warnOfUnknown(variable: string, known: string[], warn: Warn): void {
  const printable = keyOf([variable]);
  if (isUnusedGemVariable(variable.slice(PREFIX.length).toLowerCase())) {
    warn(`${printable} ${UNUSED_NOTE}.`);
    return;
  }

  const closest = findClosest(variable, known);
  if (closest) warn(`Unknown variable ${printable} is ignored. Did you mean ${closest}?`);
}

function fitsOneLine(schema: Schema): boolean {
  if (schema instanceof z.ZodArray) return fitsOneLine(unwrapSchema(schema.element));
  return !(getShape(schema) || schema instanceof z.ZodRecord || schema instanceof z.ZodUnknown);
}
