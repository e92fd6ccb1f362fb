import {
  type Alias,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  type Scalar,
  visit,
  type YAMLError,
  type YAMLMap,
} from "yaml";
import { Refusal } from "../../contract/refusal.ts";
import {
  createText,
  formatOrigin,
  isEmpty,
  keyOf,
  type MapNode,
  type Origin,
  type TextNode,
  type Tree,
  type Warn,
} from "./tree.ts";

const MAX_DEPTH = 64;
const MAX_VALUES = 100_000;
/** With the failsafe schema, every scalar stays text. */
const PARSE_OPTIONS = { schema: "failsafe", uniqueKeys: false, prettyErrors: false } as const;

/** Returns where an offset in the file's text is. */
type Locate = (offset: number) => Origin;

/**
 * Reads a YAML file of settings, with its anchors and merges resolved. As in Ruby, the last of two
 * equal keys wins. Throws the refusal `bad_config`.
 */
export function parseYamlTree(text: string, file: string, warn: Warn): MapNode {
  const lineCounter = new LineCounter();
  const locate: Locate = (offset) => ({ file, line: lineCounter.linePos(offset).line || 1 });

  const documents = parseAllDocuments(replaceNoBreakSpaces(text), {
    ...PARSE_OPTIONS,
    lineCounter,
  });
  const trees = documents.map((document) => {
    const [error] = document.errors;
    if (error) throw refuse(locate(error.pos[0]), describeSyntaxError(error, text));
    return new TreeBuilder(document, locate, warn).build(document.contents, 0);
  });

  const [tree, second] = trees.filter((each) => !isEmpty(each));
  if (!tree) return { kind: "map", origin: locate(0), entries: new Map() };
  if (second) {
    throw refuse(second.origin, "a second YAML document starts here. Remove the --- above it");
  }
  if (tree.kind !== "map") throw refuse(tree.origin, 'expected settings of the form "key: value"');
  return tree;
}

/** Turns the nodes of one YAML document into a Tree, within limits on its size. */
class TreeBuilder {
  private readonly aliasTargets: Map<Alias, unknown>;
  private readonly aliasedNodes: Set<unknown>;
  private valueCount = 0;

  constructor(
    document: Document,
    private readonly locate: Locate,
    private readonly warn: Warn,
  ) {
    this.aliasTargets = findAliasTargets(document);
    this.aliasedNodes = new Set(this.aliasTargets.values());
  }

  build(node: unknown, depth: number, origin: Origin = this.getOrigin(node)): Tree {
    this.checkLimits(depth, origin);

    if (isAlias(node)) return this.build(this.followAlias(node, origin), depth, origin);
    if (isMap(node)) return { kind: "map", origin, entries: this.buildEntries(node, depth + 1) };
    if (isScalar(node)) return buildText(node, origin);
    if (!isSeq(node)) return createText("", origin);

    return { kind: "list", origin, items: node.items.map((item) => this.build(item, depth + 1)) };
  }

  private buildEntries(map: YAMLMap, depth: number): Map<string, Tree> {
    const own = new Map<string, Tree>();
    const inherited = new Map<string, Tree>();

    for (const pair of map.items) {
      const key = this.build(pair.key, depth);
      const { origin } = key;
      if (key.kind !== "text") throw refuse(origin, "a key must be plain text");

      const value = this.build(pair.value, depth, origin);
      if (key.text === "<<" && !key.quoted) {
        mergeEntries(inherited, value, origin);
        continue;
      }

      const earlier = own.get(key.text);
      if (earlier) this.warn(describeDuplicate(keyOf([key.text]), origin, earlier.origin));

      const anchored = isNode(pair.value) && this.aliasedNodes.has(pair.value);
      own.set(key.text, { ...value, anchored });
    }

    return new Map([...inherited, ...own]);
  }

  private checkLimits(depth: number, origin: Origin): void {
    if (depth > MAX_DEPTH) {
      throw refuse(origin, `this is nested more than ${MAX_DEPTH} deep, or contains itself`);
    }

    this.valueCount += 1;
    if (this.valueCount > MAX_VALUES) {
      throw refuse(origin, `the file expands to more than ${MAX_VALUES} values`);
    }
  }

  private followAlias(alias: Alias, origin: Origin): unknown {
    const target = this.aliasTargets.get(alias);
    if (target) return target;
    throw refuse(origin, "no anchor above has this name. Put a value that starts with * in quotes");
  }

  private getOrigin(node: unknown): Origin {
    const start = isNode(node) ? node.range?.[0] : undefined;
    return this.locate(start ?? 0);
  }
}

/** Returns the warning for a key that is written twice. */
export function describeDuplicate(key: string, origin: Origin, earlier: Origin): string {
  return `${formatOrigin(origin)}: ${key} replaces the one at ${formatOrigin(earlier)}.`;
}

function buildText(node: Scalar, origin: Origin): TextNode {
  if (node.tag?.startsWith("!")) throw refuse(origin, "put a value that starts with ! in quotes");

  const text = node.source ?? "";
  const isQuoted = node.type !== "PLAIN" || node.tag === "tag:yaml.org,2002:str";
  if (isQuoted) return { kind: "text", origin, text, quoted: true };

  // Editors and chat programs curl quotes, which YAML would keep as part of the value.
  const inCurlyQuotes = /^[“‘]([^“”‘’]*)[”’]$/.exec(text)?.[1];
  if (inCurlyQuotes === undefined) return createText(text, origin);
  return { kind: "text", origin, text: inCurlyQuotes, quoted: true };
}

/** Adds the sections of a `<<` merge to `entries`. The first to have a key wins. */
function mergeEntries(entries: Map<string, Tree>, value: Tree, origin: Origin): void {
  const sections = value.kind === "list" ? value.items : [value];
  for (const section of sections) {
    if (section.kind !== "map") throw refuse(origin, "<< takes a section, such as *name");

    for (const [name, tree] of section.entries) {
      if (!entries.has(name)) entries.set(name, tree);
    }
  }
}

/** Resolves all aliases in one pass. The library's own look-up walks the document for each. */
function findAliasTargets(document: Document): Map<Alias, unknown> {
  const anchors = new Map<string, unknown>();
  const targets = new Map<Alias, unknown>();

  visit(document, {
    Node(_, node, ancestors) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);

      // One level of nesting is several ancestors. The builder refuses what lies this deep.
      return ancestors.length > 3 * MAX_DEPTH ? visit.SKIP : undefined;
    },
  });
  return targets;
}

/** Text copied from a web page has no-break spaces before a key and after its colon. */
function replaceNoBreakSpaces(text: string): string {
  const lineStart = /^[ \u00a0-]*(?:[\w.-]+:[ \u00a0]+)?/gm;
  return text.replace(lineStart, (start) => start.replaceAll("\u00a0", " "));
}

function describeSyntaxError(error: YAMLError, text: string): string {
  if (text.startsWith("```", error.pos[0])) return "remove the ``` lines, which are Markdown";

  // The library quotes the text that it stumbled on, which may be a secret.
  return `this is not valid YAML (${error.message.replace(/(: |\p{Cc}).*/su, "")})`;
}

function refuse(origin: Origin, problem: string): Refusal {
  return new Refusal("bad_config", `${formatOrigin(origin)}: ${problem}.`);
}
