// The gem spells some values in ways of its own. This file gives them in chi's spelling.

import { createText, parseBoolean, type TextNode, type Tree } from "./tree.ts";

/** Gets a list as its items joined by `|`. Returning undefined unsets the key. */
type Translate = (text: string) => string | undefined;

const TRANSLATIONS: ReadonlyArray<[key: RegExp, translate: Translate]> = [
  [/^(llm_context\.|(hosts|models)\..+\.llm_context_)strategy$/, pickStrongestStrategy],
  [/^(llm_context\.|(hosts|models)\..+\.llm_context_)budget_tokens$/, unsetWhenOff],
  [/^(server\.(open|read)_timeout|default\.max_tokens|image\.\w+)$/, unsetWhenOff],
  [/^(context|(hosts|models)\..+)\.window_tokens$/, unsetWhenOff],
  [/^execute\.on_timeout$/, (text) => (text.toLowerCase() === "task" ? "background" : text)],
  [
    /^(thinking\.level|(hosts|models)\..+\.thinking)$/,
    (text) => (parseBoolean(text) ? "default" : text),
  ],
  [/^retry\.empty_answer$/, (text) => (Number(text) > 3 ? "3" : text)],
];

/** `CLAUDE.md` or `~/house rules`, as opposed to a sentence or a switch such as `/no_think`. */
const FILE_NAME = /^(\S+\.\w+|(~|\.{1,2}|\/[^\s/]+)\/.+)$/;

/** Returns the value of `key` in chi's spelling, or undefined when it means "not set". */
export function translateGemValue(key: string, tree: Tree): Tree | undefined {
  const translate = TRANSLATIONS.find(([pattern]) => pattern.test(key))?.[1];
  if (!translate) return tree.kind === "text" ? translateToList(key, tree) : tree;

  const items = tree.kind === "list" ? tree.items : [tree];
  if (!items.every((item) => item.kind === "text")) return tree;

  const text = translate(items.map((item) => item.text).join("|"));
  return text === undefined ? undefined : createText(text, tree.origin);
}

/** Handles the keys for which chi has a list where the gem takes text. */
function translateToList(key: string, node: TextNode): Tree | undefined {
  const { text, quoted, origin } = node;
  switch (key) {
    case "guardrails.small_models":
      return { ...node, text: text.replaceAll("|", ",") };
    case "append_system_prompt":
      return FILE_NAME.test(text) ? { kind: "list", origin, items: [node] } : node;
    case "memories":
      return !quoted && parseBoolean(text) === false ? undefined : node;
    default:
      return node;
  }
}

/** The gem lists several strategies, where each of chi's includes the weaker ones. */
function pickStrongestStrategy(text: string): string {
  const words = text.toLowerCase().split(/[|,\s]+/);
  const areKnown = words.every((word) => ["", "none", "stale", "forget"].includes(word));
  if (!areKnown) return text;

  return ["forget", "stale"].find((strategy) => words.includes(strategy)) ?? "none";
}

function unsetWhenOff(text: string): string | undefined {
  return text === "0" || parseBoolean(text) === false ? undefined : text;
}
