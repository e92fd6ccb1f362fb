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
import { Failure } from "./failure.ts";
import { baseUrlOf, type Remote, TOKEN } from "./remote.ts";

const KEYS = ["url", "token", "ca"];

const isBlank = (node: unknown): boolean => !node || (isScalar(node) && node.value === null);
/** As it was written, so that a name or a token of digits stays text. */
const textOf = (node: unknown): string | undefined =>
  isScalar(node) ? (node.source ?? `${node.value}`) : undefined;
const keyOf = ({ key }: Pair): string => textOf(key)?.toLowerCase() ?? "";

interface Parsed {
  document: Document;
  /** The map under `remotes:`, if there is one. */
  map: YAMLMap | undefined;
  remotes: Remote[];
}

function parse(text: string, path: string): Parsed {
  const lineCounter = new LineCounter();
  // No-break spaces come with text copied from a page. Pretty errors quote the line, which may hold a token.
  const document: Document = parseDocument(text.replaceAll("\u00a0", " "), {
    lineCounter,
    prettyErrors: false,
  });
  const mistakeAt = (offset: number, detail: string): Failure =>
    new Failure(`${path}, line ${lineCounter.linePos(offset).line}: ${detail}`);
  const mistake = (node: unknown, detail: string): Failure =>
    mistakeAt((isNode(node) && node.range?.[0]) || 0, detail);

  function remoteOf({ key, value }: Pair): Remote {
    const name = textOf(key) ?? "";
    if (!isMap(value))
      throw mistake(key, `the remote ${name} needs "url:" and "token:" indented under it.`);
    const stray = value.items.find(
      (pair) => !KEYS.includes(keyOf(pair)) || !(isScalar(pair.value) || !pair.value),
    );
    if (stray)
      throw mistake(
        stray.key,
        `a remote takes ${KEYS.join(", ")} and nothing else, each with one value.`,
      );
    const [address, token, ca] = KEYS.map((field) => {
      const node = value.items.find((pair) => keyOf(pair) === field)?.value;
      return (!isBlank(node) && textOf(node)?.trim()) || undefined;
    });
    const url = baseUrlOf(address ?? "");
    if (!url) throw mistake(key, `the remote ${name} needs a url such as http://HOST:4567.`);
    if (token && !TOKEN.test(token))
      throw mistake(key, `the token of ${name} must be one word of plain ASCII.`);
    return { name, url, token, ca };
  }

  const [error] = document.errors;
  if (error) throw mistakeAt(error.pos[0], `${error.message.replace(/\.$/, "")}.`);
  const root = document.contents;
  if (isBlank(root)) return { document, map: undefined, remotes: [] };
  const section = isMap(root) ? root.items.find((pair) => keyOf(pair) === "remotes") : undefined;
  if (section && isBlank(section.value)) return { document, map: undefined, remotes: [] };
  if (!isMap(section?.value))
    throw mistake(root, 'expected "remotes:" with each remote\'s name indented under it.');
  return { document, map: section.value, remotes: section.value.items.map(remoteOf) };
}

export function parseRemotes(text: string, path: string): Remote[] {
  return parse(text, path).remotes;
}

/** The file with one remote set, or with no `fields` removed. Comments elsewhere are kept. */
export function withRemote(
  text: string,
  path: string,
  name: string,
  fields?: Omit<Remote, "name">,
): string {
  const { document, map = new YAMLMap() } = parse(text, path);
  if (!isMap(document.contents)) document.contents = new YAMLMap();
  const root = document.contents;
  if (isMap(root))
    root.set(root.items.find((pair) => keyOf(pair) === "remotes")?.key ?? "remotes", map);
  const key = map.items.find((pair) => textOf(pair.key) === name)?.key ?? name;
  if (fields) map.set(key, document.createNode(fields));
  else map.delete(key);
  map.flow = false;
  return document.toString({ lineWidth: 0 });
}
