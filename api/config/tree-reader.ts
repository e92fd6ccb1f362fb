import * as z from "zod";
import { findClosest, foldName } from "../base/suggest.ts";
import { translateGemValue } from "../gem/config/translate-values.ts";
import {
  createText,
  formatOrigin,
  isEmpty,
  keyOf,
  type MapNode,
  numberOf,
  type Origin,
  type Path,
  parseBoolean,
  parseScalar,
  type TextNode,
  type Tree,
  type Warn,
} from "../gem/config/tree.ts";
import { isUnusedGemKey, UNUSED_NOTE } from "../gem/config/unused-keys.ts";
import { describeDuplicate } from "../gem/config/yaml.ts";
import { getShape, listFixedKeys, type Schema, unwrapSchema } from "./schema-walk.ts";

/**
 * Turns settings as people write them into the values that a schema expects. It checks nothing: a
 * value that fits no reading is passed on as it is, for the schema to refuse.
 */
export class TreeReader {
  /** Where each value was written, by its key as the schema spells it. */
  readonly origins = new Map<string, Origin>();

  constructor(
    private readonly root: Schema,
    private readonly warn: Warn,
  ) {}

  /** Returns what `written` means where `schema` is expected, or undefined if it is left empty. */
  read(schema: Schema, written: Tree, path: Path): unknown {
    const inner = unwrapSchema(schema);
    if (inner instanceof z.ZodUnknown || inner instanceof z.ZodAny) {
      return this.readUntyped(written, path);
    }

    const key = keyOf(path);
    const tree = isEmpty(written) ? undefined : translateGemValue(key, written);
    if (!tree) return undefined;

    this.origins.set(key, tree.origin);
    const value = this.readTyped(inner, tree, path);

    if (schema instanceof z.ZodCatch && !z.safeParse(schema.unwrap(), value).success) {
      const expected = inner instanceof z.ZodEnum ? `one of ${inner.options.join(", ")}` : "valid";
      const used = z.parse(schema, value);
      this.warn(`${formatOrigin(tree.origin)}: ${key} is not ${expected}, so chi uses ${used}.`);
    }
    return value;
  }

  private readTyped(schema: Schema, tree: Tree, path: Path): unknown {
    if (schema instanceof z.ZodUnion) return this.readUnion(schema, tree, path);
    if (schema instanceof z.ZodArray) return this.readList(schema, tree, path);
    if (tree.kind === "text") return this.readText(schema, tree, path);

    if (tree.kind === "map") {
      if (schema instanceof z.ZodObject) return this.readSection(schema, tree, path);
      if (schema instanceof z.ZodRecord) return this.readRecord(schema, tree, path);
    } else if (tree.items.length === 0 && hasKeys(schema)) {
      return {};
    }
    return this.readUntyped(tree, path);
  }

  private readUnion(schema: z.ZodUnion, tree: Tree, path: Path): unknown {
    const silent = new TreeReader(this.root, () => {});
    const fitting = schema.options.find(
      (option) => z.safeParse(option, silent.read(option, tree, path)).success,
    );
    return fitting ? this.read(fitting, tree, path) : this.readUntyped(tree, path);
  }

  private readList(schema: z.ZodArray, tree: Tree, path: Path): unknown[] {
    return listItems(tree)
      .filter((item) => !isEmpty(item))
      .map((item, index) => this.read(schema.element, item, [...path, index]));
  }

  private readText(schema: Schema, node: TextNode, path: Path): unknown {
    // `recap: false` is short for `recap: {enabled: false}`.
    if (getShape(schema)?.enabled && parseBoolean(node.text) !== undefined) {
      const entries = new Map([["enabled", node]]);
      return this.readTyped(schema, { kind: "map", origin: node.origin, entries }, path);
    }

    const text = node.text.trim();
    const isTokenCount = String(path.at(-1)).endsWith("tokens");
    const tokens = isTokenCount ? parseShortCount(text) : undefined;
    return tokens ?? parseAs(schema, text) ?? node.text;
  }

  /** Reads a map whose keys the schema names. They may be written in any case. */
  private readSection(schema: z.ZodObject, { entries }: MapNode, path: Path): unknown {
    const knownKeys = Object.keys(schema.shape);
    const values = new Map<string, unknown>();

    for (const [written, tree] of entries) {
      const known = knownKeys.find((name) => foldName(name) === foldName(written));
      const inner = known === undefined ? schema.def.catchall : schema.shape[known];
      if (!inner || inner instanceof z.ZodNever) {
        const problem = describeUnknownKey(path, written, knownKeys, this.root);
        if (!tree.anchored) this.warn(`${formatOrigin(tree.origin)}: ${problem}`);
        continue;
      }

      const name = known ?? written;
      const key = keyOf([...path, name]);
      const earlier = values.has(name) && this.origins.get(key);
      if (earlier) this.warn(describeDuplicate(key, tree.origin, earlier));

      const value = this.read(inner, tree, [...path, name]);
      if (value !== undefined && value !== null) values.set(name, value);
    }

    return Object.fromEntries(values);
  }

  /** Reads a map whose keys the user picks. */
  private readRecord({ valueType }: z.ZodRecord, { entries }: MapNode, path: Path): unknown {
    const values = new Map<string, unknown>();

    for (const [name, tree] of entries) {
      const value = this.read(valueType, tree, [...path, name]);
      if (value !== undefined) values.set(name, value);
      else if (hasKeys(unwrapSchema(valueType))) values.set(name, {});
    }

    return Object.fromEntries(values);
  }

  private readUntyped(tree: Tree, path: Path): unknown {
    this.origins.set(keyOf(path), tree.origin);

    if (tree.kind === "list") {
      return tree.items.map((item, index) => this.readUntyped(item, [...path, index]));
    }
    if (tree.kind === "map") {
      return Object.fromEntries(
        [...tree.entries].map(([key, value]) => [key, this.readUntyped(value, [...path, key])]),
      );
    }
    if (!tree.quoted) return isEmpty(tree) ? null : parseScalar(tree.text);

    // Hosts refuse `temperature: "0.6"`. Anywhere else, quotes say that a value is text.
    const isSamplingField = path.at(-2) === "sampling" && path.at(-1) !== "stop";
    return isSamplingField ? (numberOf(tree.text) ?? tree.text) : tree.text;
  }
}

function hasKeys(schema: Schema): boolean {
  return schema instanceof z.ZodObject || schema instanceof z.ZodRecord;
}

/** A list may also be written as `a, b`, or as its only item. */
function listItems(tree: Tree): Tree[] {
  if (tree.kind === "list") return tree.items;
  if (tree.kind === "map") return [tree];
  return tree.text.split(",").map((item) => createText(item.trim(), tree.origin));
}

/** Reads `32k` or `1.5M`. */
function parseShortCount(text: string): number | undefined {
  const [, count, unit] = /^(\d+(?:\.\d+)?) ?([km])$/i.exec(text) ?? [];
  if (!unit) return undefined;

  return Math.round(Number(count) * (unit.toLowerCase() === "k" ? 1e3 : 1e6));
}

/** Reads text as the number, boolean or choice that the schema wants. Otherwise gives undefined. */
function parseAs(schema: Schema, text: string): unknown {
  if (schema instanceof z.ZodEnum) return parseChoice(schema.options, text);
  if (schema instanceof z.ZodLiteral) return parseChoice([...schema.values], text);

  if (schema instanceof z.ZodBoolean) {
    return /^[01]$/.test(text) ? text === "1" : parseBoolean(text);
  }
  if (schema instanceof z.ZodNumber) {
    const hasThousands = /^[1-9]\d{0,2}(,\d{3})+$/.test(text);
    return numberOf(hasThousands ? text.replaceAll(",", "") : text);
  }
  return undefined;
}

/** A choice may be in any case, and any spelling of a boolean stands for `on` or `off`. */
function parseChoice(choices: readonly unknown[], text: string): unknown {
  const find = (word: string): unknown =>
    choices.find((choice) => foldName(String(choice)) === foldName(word));

  const boolean = parseBoolean(text);
  if (boolean === undefined) return find(text);
  return find(text) ?? find(boolean ? "on" : "off") ?? find(String(boolean));
}

function describeUnknownKey(section: Path, key: string, knownKeys: string[], root: Schema): string {
  const name = keyOf([...section, key]);
  if (isUnusedGemKey(section, key)) return `${name} ${UNUSED_NOTE}.`;

  const ignored = `unknown key ${name} is ignored.`;
  const nested = section.length === 0 ? findNestedKey(key, root) : undefined;
  if (nested) return `${ignored} Did you mean "${nested[1]}:" under "${nested[0]}:"?`;

  const sibling = findClosest(key, knownKeys);
  return sibling ? `${ignored} Did you mean ${keyOf([...section, sibling])}?` : ignored;
}

/** Finds a section's key that was written at the top: alone, with a dot, or as its variable. */
function findNestedKey(key: string, root: Schema): string[] | undefined {
  const joined = foldName(key.replace(/^SAMAGOTCHI_/i, "").replaceAll(".", ""));
  return listFixedKeys(root)
    .map(({ path }) => path)
    .find((path) => path.length === 2 && (foldName(path.join("")) === joined || path[1] === key));
}
