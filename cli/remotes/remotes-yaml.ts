// The format of remotes.yml. A mistake is reported by its line number and never by its text, which
// may hold a token.
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  type Pair,
  parseDocument,
  YAMLMap,
} from "yaml";
import { Failure } from "../failure.ts";
import { parseBaseUrl, type Remote, type RemoteFields } from "./remote.ts";

const FIELDS = ["url", "token", "ca"];

/** Printable ASCII with no space, which is what a header can carry. */
const TOKEN = /^[!-~]+$/;

/** Returns the remotes that the text defines. @param path Names the file in a failure. */
export function parseRemotes(text: string, path: string): Remote[] {
  return new RemotesDocument(text, path).remotes;
}

/** Returns the text with one remote set, or with no `fields` removed. Other comments are kept. */
export function withRemote(
  text: string,
  path: string,
  name: string,
  fields?: RemoteFields,
): string {
  const { document, section = new YAMLMap() } = new RemotesDocument(text, path);

  const root = isMap(document.contents) ? document.contents : new YAMLMap();
  root.set(findPair(root, "remotes")?.key ?? "remotes", section);
  document.contents = root;

  const key = section.items.find((pair) => getText(pair.key) === name)?.key ?? name;
  if (fields) section.set(key, document.createNode(fields));
  else section.delete(key);

  section.flow = false;
  return document.toString({ lineWidth: 0 });
}

/** The parsed file. Constructing it throws at the first mistake. */
class RemotesDocument {
  readonly document: Document;
  /** The map under `remotes:`, if there is one. */
  readonly section: YAMLMap | undefined;
  readonly remotes: Remote[];
  readonly #lineCounter = new LineCounter();

  constructor(
    text: string,
    private readonly path: string,
  ) {
    // No-break spaces come with text that was copied from a page.
    const plain = text.replaceAll("\u00a0", " ");
    this.document = parseDocument(plain, { lineCounter: this.#lineCounter, prettyErrors: false });

    const [error] = this.document.errors;
    if (error) throw this.#errorAtOffset(error.pos[0], `${error.message.replace(/\.$/, "")}.`);

    this.section = this.#findSection();
    this.remotes = this.section?.items.map((pair) => this.#parseRemote(pair)) ?? [];
  }

  #findSection(): YAMLMap | undefined {
    const root = this.document.contents;
    if (isBlank(root)) return undefined;

    const pair = isMap(root) ? findPair(root, "remotes") : undefined;
    if (pair && isBlank(pair.value)) return undefined;
    if (isMap(pair?.value)) return pair.value;

    throw this.#errorAt(root, 'expected "remotes:" with each remote\'s name indented under it.');
  }

  #parseRemote({ key, value }: Pair): Remote {
    const name = getText(key) ?? "";
    if (!isMap(value)) {
      throw this.#errorAt(key, `the remote ${name} needs "url:" and "token:" indented under it.`);
    }

    const invalid = value.items.find((pair) => !isValidField(pair));
    if (invalid) {
      const rule = `a remote takes ${FIELDS.join(", ")} and nothing else, each with one value.`;
      throw this.#errorAt(invalid.key, rule);
    }

    const url = parseBaseUrl(getField(value, "url") ?? "");
    if (!url) throw this.#errorAt(key, `the remote ${name} needs a url such as http://HOST:4567.`);

    const token = getField(value, "token");
    if (token && !TOKEN.test(token)) {
      throw this.#errorAt(key, `the token of ${name} must be one word of plain ASCII.`);
    }

    return { name, url, token, ca: getField(value, "ca") };
  }

  #errorAt(node: unknown, detail: string): Failure {
    const range = isNode(node) ? node.range : undefined;
    return this.#errorAtOffset(range?.[0] ?? 0, detail);
  }

  #errorAtOffset(offset: number, detail: string): Failure {
    const { line } = this.#lineCounter.linePos(offset);
    return new Failure(`${this.path}, line ${line}: ${detail}`);
  }
}

function isBlank(node: unknown): boolean {
  return !node || (isScalar(node) && node.value === null);
}

function isValidField(pair: Pair): boolean {
  const hasOneValue = !pair.value || isScalar(pair.value);
  return FIELDS.includes(getKey(pair)) && hasOneValue;
}

/** Returns a scalar as it was written, so that a name or a token of digits stays text. */
function getText(node: unknown): string | undefined {
  if (!isScalar(node)) return undefined;
  return node.source ?? `${node.value}`;
}

function getKey(pair: Pair): string {
  return getText(pair.key)?.toLowerCase() ?? "";
}

function findPair(map: YAMLMap, key: string): Pair | undefined {
  return map.items.find((pair) => getKey(pair) === key);
}

function getField(map: YAMLMap, key: string): string | undefined {
  const node = findPair(map, key)?.value;
  if (isBlank(node)) return undefined;
  return getText(node)?.trim() || undefined;
}
