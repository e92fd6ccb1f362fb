import * as z from "zod";
import { findClosest, foldName } from "../base/suggest.ts";
import { isUnusedGemKey, respelled, UNUSED_NOTE } from "../gem/config/keys.ts";
import {
  booleanOf,
  isEmpty,
  keyOf,
  numberOf,
  type Origin,
  type Path,
  placeOf,
  scalarOf,
  type Tree,
} from "../gem/config/tree.ts";
import { bare, fixedKeys, type Schema, shapeOf } from "./schema-walk.ts";

/** What reading a tree finds besides its values. */
export interface Findings {
  root: Schema;
  /** By `keyOf` the path as the schema spells it. */
  origins: Map<string, Origin>;
  warn(warning: string): void;
}

function unknownKey(section: Path, key: string, known: string[], root: Schema): string {
  const name = keyOf([...section, key]);
  if (isUnusedGemKey(section, key)) return `${name} ${UNUSED_NOTE}.`;
  const ignored = `unknown key ${name} is ignored.`;
  // A key that belongs in a section, written without it, or flat as `default.model` or as its variable.
  const flat = foldName(key.replace(/^SAMAGOTCHI_/i, "").replaceAll(".", ""));
  const nested = (section.length === 0 ? fixedKeys(root) : []).find(
    ({ path }) => path.length === 2 && (foldName(path.join("")) === flat || path[1] === key),
  )?.path;
  if (nested) return `${ignored} Did you mean "${nested[1]}:" under "${nested[0]}:"?`;
  const sibling = findClosest(key, known);
  return sibling ? `${ignored} Did you mean ${keyOf([...section, sibling])}?` : ignored;
}

function untyped(tree: Tree, path: Path, found: Findings): unknown {
  found.origins.set(keyOf(path), tree.origin);
  if (tree.kind === "list")
    return tree.items.map((item, index) => untyped(item, [...path, index], found));
  if (tree.kind === "map") {
    return Object.fromEntries(
      [...tree.entries].map(([key, value]) => [key, untyped(value, [...path, key], found)]),
    );
  }
  // Hosts refuse `temperature: "0.6"`. Anywhere else, quotes are the only way to say that a value is text.
  const isKnob = path.at(-2) === "sampling" && path.at(-1) !== "stop";
  if (tree.quoted) return (isKnob ? numberOf(tree.text) : undefined) ?? tree.text;
  return isEmpty(tree) ? null : scalarOf(tree.text);
}

function scalar(schema: Schema, written: string): unknown {
  const text = written.trim();
  if (schema instanceof z.ZodNumber)
    return numberOf(text.replace(/^[1-9]\d{0,2}(,\d{3})+$/, (n) => n.replaceAll(",", "")));
  if (schema instanceof z.ZodBoolean) return /^[01]$/.test(text) ? text === "1" : booleanOf(text);
  if (schema instanceof z.ZodEnum || schema instanceof z.ZodLiteral) {
    const options: unknown[] = schema instanceof z.ZodEnum ? schema.options : [...schema.values];
    const spelt = (word: string): unknown =>
      options.find((option) => foldName(String(option)) === foldName(word));
    const truth = booleanOf(text);
    return (
      spelt(text) ??
      (truth === undefined ? undefined : (spelt(truth ? "on" : "off") ?? spelt(String(truth))))
    );
  }
  return written;
}

function section(
  schema: z.ZodObject,
  entries: Map<string, Tree>,
  path: Path,
  found: Findings,
): unknown {
  const known = Object.keys(schema.shape);
  const values = new Map<string, unknown>();
  for (const [written, tree] of entries) {
    const key = known.find((name) => foldName(name) === foldName(written));
    const inner = key === undefined ? schema.def.catchall : schema.shape[key];
    if (inner && !(inner instanceof z.ZodNever)) {
      const at = [...path, key ?? written];
      const earlier = values.has(key ?? written) && found.origins.get(keyOf(at));
      if (earlier)
        found.warn(
          `${placeOf(tree.origin)}: ${keyOf(at)} replaces the one at ${placeOf(earlier)}.`,
        );
      const value = conform(inner, tree, at, found);
      if (value !== undefined && value !== null) values.set(key ?? written, value);
    } else if (!tree.anchored) {
      found.warn(`${placeOf(tree.origin)}: ${unknownKey(path, written, known, found.root)}`);
    }
  }
  return Object.fromEntries(values);
}

function record(
  schema: z.ZodRecord,
  entries: Map<string, Tree>,
  path: Path,
  found: Findings,
): unknown {
  const inner = bare(schema.valueType);
  const whenEmpty = inner instanceof z.ZodObject || inner instanceof z.ZodRecord ? {} : undefined;
  const values = [...entries].map(([key, tree]) => {
    const value = conform(schema.valueType, tree, [...path, key], found);
    return [key, value === undefined ? whenEmpty : value] as const;
  });
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

function list(schema: z.ZodArray, tree: Tree, path: Path, found: Findings): unknown[] {
  const split = (text: string): Tree[] =>
    text
      .split(",")
      .map((item) => ({ kind: "text", origin: tree.origin, text: item.trim(), quoted: false }));
  const items =
    tree.kind === "list" ? tree.items : tree.kind === "text" ? split(tree.text) : [tree];
  return items
    .filter((item) => !isEmpty(item))
    .map((item, index) => conform(schema.element, item, [...path, index], found));
}

function typed(schema: Schema, tree: Tree, path: Path, found: Findings): unknown {
  if (schema instanceof z.ZodUnion) {
    const trial = { root: found.root, origins: new Map(), warn: (): void => {} };
    const fits = schema.options.find(
      (option) => z.safeParse(option, conform(option, tree, path, trial)).success,
    );
    return fits ? conform(fits, tree, path, found) : untyped(tree, path, found);
  }
  if (schema instanceof z.ZodArray) return list(schema, tree, path, found);
  if (tree.kind === "map" && schema instanceof z.ZodObject)
    return section(schema, tree.entries, path, found);
  if (tree.kind === "map" && schema instanceof z.ZodRecord)
    return record(schema, tree.entries, path, found);
  if (
    tree.kind === "list" &&
    tree.items.length === 0 &&
    (shapeOf(schema) || schema instanceof z.ZodRecord)
  )
    return {};
  if (tree.kind !== "text") return untyped(tree, path, found);
  // `recap: false` is short for `recap: {enabled: false}`.
  if (shapeOf(schema)?.enabled && booleanOf(tree.text) !== undefined) {
    return typed(
      schema,
      { kind: "map", origin: tree.origin, entries: new Map([["enabled", tree]]) },
      path,
      found,
    );
  }
  const [, count, unit] = /^(\d+(?:\.\d+)?) ?([km])$/i.exec(tree.text.trim()) ?? [];
  if (unit && /tokens$/.test(String(path.at(-1))))
    return Math.round(Number(count) * (/k/i.test(unit) ? 1e3 : 1e6));
  return scalar(schema, tree.text) ?? tree.text;
}

/**
 * The value that `written` means where `schema` is expected, or undefined when it is left empty. A value that fits
 * nothing is passed on as it is, for the schema to refuse.
 */
export function conform(schema: Schema, written: Tree, path: Path, found: Findings): unknown {
  const inner = bare(schema);
  if (inner instanceof z.ZodUnknown || inner instanceof z.ZodAny)
    return untyped(written, path, found);
  if (isEmpty(written)) return undefined;
  const key = keyOf(path);
  const tree = respelled(key, written);
  if (!tree) return undefined;
  found.origins.set(key, tree.origin);
  const value = typed(inner, tree, path, found);
  if (schema instanceof z.ZodCatch && !z.safeParse(schema.unwrap(), value).success) {
    const choices = inner instanceof z.ZodEnum ? `one of ${inner.options.join(", ")}` : "valid";
    found.warn(
      `${placeOf(tree.origin)}: ${key} is not ${choices}, so chi uses ${z.parse(schema, value)}.`,
    );
  }
  return value;
}
