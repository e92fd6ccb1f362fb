import { booleanOf, isEmpty, type Path, placeOf, type Tree } from "./tree.ts";

const PER_MODEL = "steer_cut_after profile transport auth dialect remote first_token_timeout models served price";

/** The gem's keys that chi has no use for, by section. A key that the schema has is read, whatever this says. */
const UNUSED: Readonly<Record<string, string>> = {
  "": `broadcast cache desktop history home judgments kitty no_default_input no_interrupt objectives read schedule
    schedules share sharing status steer update`,
  default: "input",
  model: "profile",
  server: "transport",
  recap: "base_url host host_ref",
  session: "keep_empty keep_status shared sweep_interval_hours",
  log: "disable file",
  context: "every_seconds status status_cadence status_thresholds wake",
  llm_context: "policy stale_edits",
  thinking: "turn_preamble",
  execute: "description preview_bytes telemetry_threshold_pct truncate_at_bytes",
  web: "annotate_presets markdown view",
  hosts: PER_MODEL,
  models: PER_MODEL,
  toolkit: "groups",
};

export const UNUSED_NOTE = "is a setting of the samagotchi gem that chi does not use";

export function isUnusedGemKey(section: Path, key: string): boolean {
  const name = String(section[0] ?? "");
  return Object.hasOwn(UNUSED, name) && UNUSED[name]?.split(/\s+/).includes(key) === true;
}

/** Whether a variable's name, without its prefix and in lower case, is one of those keys or lies under one. */
export function isUnusedGemVariable(name: string): boolean {
  return Object.entries(UNUSED).some(([section, keys]) =>
    keys.split(/\s+/).some((key) => (section ? name === `${section}_${key}` : `${name}_`.startsWith(`${key}_`))),
  );
}

const layers = (text: string): string => {
  const words = text.toLowerCase().split(/[|,\s]+/);
  if (!words.every((word) => ["", "none", "stale", "forget"].includes(word))) return text;
  return ["forget", "stale"].find((layer) => words.includes(layer)) ?? "none";
};

/** Values that the gem spells in ways of its own. A list arrives joined by `|`; undefined unsets the key. */
const SPELLINGS: ReadonlyArray<[key: RegExp, respell: (text: string) => string | undefined]> = [
  [/^(llm_context\.|(hosts|models)\..+\.llm_context_)strategy$/, layers],
  [/^(llm_context\.|(hosts|models)\..+\.llm_context_)budget_tokens$/, (text) => (text === "0" ? undefined : text)],
  [/^(thinking\.level|(hosts|models)\..+\.thinking)$/, (text) => (booleanOf(text) ? "default" : text)],
  [/^retry\.empty_answer$/, (text) => (Number(text) > 3 ? "3" : text)],
];

/** A value in chi's spelling. */
export function respelled(key: string, tree: Tree): Tree | undefined {
  const { origin } = tree;
  if (key === "guardrails.small_models" && tree.kind === "text")
    return { ...tree, text: tree.text.replaceAll("|", ",") };
  const respell = SPELLINGS.find(([pattern]) => pattern.test(key))?.[1];
  const words = (tree.kind === "list" ? tree.items : [tree]).map((it) => (it.kind === "text" ? it.text : undefined));
  if (!respell || words.includes(undefined)) return tree;
  const text = respell(words.join("|"));
  return text === undefined ? undefined : { kind: "text", origin, text, quoted: false };
}

/** Older keys, with the key that stands for each now. Ignoring the last two would loosen what a parent may answer. */
const RENAMED: ReadonlyArray<{ from: string[]; to: string[]; value: (text: string) => string | undefined }> = [
  { from: ["skip_agent_md"], to: ["skip_agents_md"], value: (text) => text },
  {
    from: ["turn", "parent_continue"],
    to: ["guardrails", "parent_answers"],
    value: (text) => (booleanOf(text) ? undefined : "hard"),
  },
  {
    from: ["guardrails", "parent_approvals"],
    to: ["guardrails", "parent_answers"],
    value: (text) => (text.toLowerCase() === "once" ? "soft" : "standard"),
  },
];

function entriesAt(root: Tree, section: string[]): Map<string, Tree> | undefined {
  let tree: Tree | undefined = root;
  for (const key of section) tree = tree?.kind === "map" ? tree.entries.get(key) : undefined;
  return tree?.kind === "map" ? tree.entries : undefined;
}

/** Moves the gem's older keys to their present names, unless those are set too. */
export function renameOldKeys(root: Tree & { kind: "map" }, warn: (warning: string) => void): void {
  for (const { from, to, value } of RENAMED) {
    const [oldName = "", newName = ""] = [from.at(-1), to.at(-1)];
    const source = entriesAt(root, from.slice(0, -1));
    const old = source?.get(oldName);
    if (old?.kind !== "text") continue;
    source?.delete(oldName);
    warn(`${placeOf(old.origin)}: ${from.join(".")} is an older form of ${to.join(".")}.`);
    const [section] = to.slice(0, -1);
    const present = root.entries.get(section ?? "");
    if (section && (!present || isEmpty(present))) root.entries.set(section, { ...root, entries: new Map() });
    const target = entriesAt(root, to.slice(0, -1));
    const text = value(old.text);
    if (text !== undefined && !target?.has(newName)) target?.set(newName, { ...old, text });
  }
}
