import type { Document, YAMLError, YAMLMap } from "yaml";
import {
  type Alias,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  visit,
} from "yaml";
import { Refusal } from "../../contract/refusal.ts";
import { isEmpty, keyOf, type Origin, placeOf, type Tree } from "./tree.ts";

const MAX_DEPTH = 64;
const MAX_VALUES = 100_000;

const mistake = (origin: Origin, problem: string): Refusal =>
  new Refusal("bad_config", `${placeOf(origin)}: ${problem}.`);

/** Each alias with the node that it names. The library's own look-up walks the whole document for each. */
function aliasTargets(document: Document): Map<Alias, unknown> {
  const anchors = new Map<string, unknown>();
  const targets = new Map<Alias, unknown>();
  visit(document, {
    Node(_, node, ancestors) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
      return ancestors.length > 3 * MAX_DEPTH ? visit.SKIP : undefined;
    },
  });
  return targets;
}

function treeOf(
  document: Document,
  at: (offset: number) => Origin,
  warn: (warning: string) => void,
): Tree {
  const targets = aliasTargets(document);
  const originOf = (node: unknown): Origin => at(isNode(node) ? (node.range?.[0] ?? 0) : 0);
  const aliased = new Set(targets.values());
  let values = 0;

  function build(node: unknown, origin: Origin, depth: number): Tree {
    if (depth > MAX_DEPTH)
      throw mistake(origin, `this is nested more than ${MAX_DEPTH} deep, or contains itself`);
    if (++values > MAX_VALUES)
      throw mistake(origin, `the file expands to more than ${MAX_VALUES} values`);
    if (isAlias(node)) {
      const target = targets.get(node);
      if (!target)
        throw mistake(
          origin,
          "no anchor above has this name. Put a value that starts with * in quotes",
        );
      return build(target, origin, depth);
    }
    if (isMap(node)) return { kind: "map", origin, entries: entriesOf(node, depth + 1) };
    if (isSeq(node))
      return {
        kind: "list",
        origin,
        items: node.items.map((it) => build(it, originOf(it), depth + 1)),
      };
    if (!isScalar(node)) return { kind: "text", origin, text: "", quoted: false };
    if (node.tag?.startsWith("!"))
      throw mistake(origin, "put a value that starts with ! in quotes");
    const quoted = node.type !== "PLAIN" || node.tag === "tag:yaml.org,2002:str";
    const text = node.source ?? "";
    // Editors and chat programs curl quotes, which YAML would keep as part of the value.
    const curled = quoted ? undefined : /^[“‘]([^“”‘’]*)[”’]$/.exec(text)?.[1];
    return { kind: "text", origin, text: curled ?? text, quoted: quoted || curled !== undefined };
  }

  function entriesOf(map: YAMLMap, depth: number): Map<string, Tree> {
    const own = new Map<string, Tree>();
    const merged = new Map<string, Tree>();
    for (const pair of map.items) {
      const origin = originOf(pair.key);
      const key = build(pair.key, origin, depth);
      if (key.kind !== "text") throw mistake(origin, "a key must be plain text");
      const value = build(pair.value, origin, depth);
      if (key.text === "<<" && !key.quoted) {
        for (const base of value.kind === "list" ? value.items : [value]) {
          if (base.kind !== "map") throw mistake(origin, "<< takes a section, such as *name");
          for (const [name, tree] of base.entries) if (!merged.has(name)) merged.set(name, tree);
        }
        continue;
      }
      const earlier = own.get(key.text);
      if (earlier)
        warn(
          `${placeOf(origin)}: ${keyOf([key.text])} replaces the one at ${placeOf(earlier.origin)}.`,
        );
      own.set(key.text, { ...value, anchored: isNode(pair.value) && aliased.has(pair.value) });
    }
    return new Map([...merged, ...own]);
  }

  return build(document.contents, originOf(document.contents), 0);
}

/** Text copied from a web page has no-break spaces where YAML needs plain ones: before a key and after its colon. */
function withPlainSpaces(text: string): string {
  return text.replace(/^[ \u00a0-]*(?:[\w.-]+:[ \u00a0]+)?/gm, (start) =>
    start.replaceAll("\u00a0", " "),
  );
}

function syntaxProblem(error: YAMLError, text: string): string {
  if (text.startsWith("```", error.pos[0])) return "remove the ``` lines, which are Markdown";
  // The library quotes the text that it stumbled on, which may be a secret.
  return `this is not valid YAML (${error.message.replace(/(: |\p{Cc}).*/su, "")})`;
}

/** Reads a YAML file of settings, with its anchors and merges resolved. As in Ruby, the last of two equal keys wins. */
export function yamlTree(
  text: string,
  file: string,
  warn: (warning: string) => void,
): Tree & { kind: "map" } {
  const lineCounter = new LineCounter();
  const at = (offset: number): Origin => ({
    file,
    line: Math.max(1, lineCounter.linePos(offset).line),
  });
  const options = {
    schema: "failsafe",
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
  } as const;
  const trees = parseAllDocuments(withPlainSpaces(text), options).map((document) => {
    const [error] = document.errors;
    if (error) throw mistake(at(error.pos[0]), syntaxProblem(error, text));
    return treeOf(document, at, warn);
  });
  const [tree, second] = trees.filter((document) => !isEmpty(document));
  if (second)
    throw mistake(second.origin, "a second YAML document starts here. Remove the --- above it");
  if (!tree) return { kind: "map", origin: at(0), entries: new Map() };
  if (tree.kind !== "map") throw mistake(tree.origin, 'expected settings of the form "key: value"');
  return tree;
}
