// The gem says some things with other keys than chi, or with several. This file rewrites those.

import {
  formatOrigin,
  isEmpty,
  type MapNode,
  parseBoolean,
  type TextNode,
  type Tree,
  type Warn,
} from "./tree.ts";

/** A key at the top level, or one in a section. */
interface Key {
  section?: string;
  name: string;
}

interface RenamedKey {
  from: Key;
  to: Key;
  /** Returning undefined leaves the new key unset. */
  translate(text: string): string | undefined;
}

const PARENT_ANSWERS: Key = { section: "guardrails", name: "parent_answers" };

/** To ignore either of the last two would loosen what a parent may answer. */
const RENAMED_KEYS: readonly RenamedKey[] = [
  { from: { name: "skip_agent_md" }, to: { name: "skip_agents_md" }, translate: (text) => text },
  {
    from: { section: "turn", name: "parent_continue" },
    to: PARENT_ANSWERS,
    translate: (text) => (parseBoolean(text) ? undefined : "hard"),
  },
  {
    from: { section: "guardrails", name: "parent_approvals" },
    to: PARENT_ANSWERS,
    translate: (text) => (text.toLowerCase() === "once" ? "soft" : "standard"),
  },
];

/** Changes the tree in place, so that it has chi's keys. */
export function translateGemKeys(root: MapNode, warn: Warn): void {
  for (const key of RENAMED_KEYS) renameKey(root, key, warn);
  joinRecapModel(root, warn);
  dropLanHost(root, warn);
}

/** Moves an older key's value to the present key, unless that is set too. */
function renameKey(root: MapNode, { from, to, translate }: RenamedKey, warn: Warn): void {
  const source = getSection(root, from.section);
  const old = source?.get(from.name);
  if (old?.kind !== "text") return;

  source?.delete(from.name);
  warn(`${formatOrigin(old.origin)}: ${formatKey(from)} is an older form of ${formatKey(to)}.`);

  if (to.section) ensureSection(root, to.section);
  const target = getSection(root, to.section);
  const text = translate(old.text);
  if (text !== undefined && !target?.has(to.name)) target?.set(to.name, { ...old, text });
}

/** The gem names the recap's host apart from its model, which alone would go to the wrong host. */
function joinRecapModel(root: MapNode, warn: Warn): void {
  const recap = getSection(root, "recap");
  const model = recap && getText(recap, "model");
  if (!recap || !model) return;

  const host = getText(recap, "host_ref") ?? getText(recap, "host");
  if (host) {
    const hostNames = [host.text, ...(getSection(root, "hosts")?.keys() ?? [])];
    const namesHost = hostNames.some((name) => model.text.startsWith(`${name}:`));
    if (!namesHost) recap.set("model", { ...model, text: `${host.text}:${model.text}` });

    recap.delete("host_ref");
    recap.delete("host");
  } else if (getText(recap, "base_url")) {
    recap.delete("model");
    warn(
      `${formatOrigin(model.origin)}: recap.model is ignored, as it is on recap.base_url. ` +
        "Add that server to hosts, and write HOST:MODEL.",
    );
  }
}

/** chi opens a port to the network only on an address that the user has written out. */
function dropLanHost(root: MapNode, warn: Warn): void {
  const web = getSection(root, "web");
  const host = web && getText(web, "host");
  if (!web || host?.text.toLowerCase() !== "lan") return;

  web.delete("host");
  warn(
    `${formatOrigin(host.origin)}: web.host: lan is ignored. ` +
      "To serve the network, write this machine's address.",
  );
}

/** With no name, this returns the top level. */
function getSection(root: MapNode, name: string | undefined): Map<string, Tree> | undefined {
  const tree = name === undefined ? root : root.entries.get(name);
  return tree?.kind === "map" ? tree.entries : undefined;
}

function ensureSection(root: MapNode, name: string): void {
  const section = root.entries.get(name);
  if (!section || isEmpty(section)) root.entries.set(name, { ...root, entries: new Map() });
}

function getText(section: Map<string, Tree>, name: string): TextNode | undefined {
  const tree = section.get(name);
  return tree?.kind === "text" && !isEmpty(tree) ? tree : undefined;
}

function formatKey({ section, name }: Key): string {
  return section ? `${section}.${name}` : name;
}
