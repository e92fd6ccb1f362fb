import { booleanOf, isEmpty, type Path, placeOf, type Tree } from "./tree.ts";

const PER_MODEL =
  "steer_cut_after profile transport auth dialect remote first_token_timeout models served price";

/** The gem's keys that chi has no use for, by section. A key that the schema has is read, whatever this says. */
const UNUSED: Readonly<Record<string, string>> = {
  "": `broadcast cache desktop history home judgments kitty no_default_input no_interrupt objectives read
    reasoning_history schedule schedules share sharing status steer tmux update`,
  default: "input",
  model: "profile",
  server: "transport",
  recap: "base_url host host_ref",
  session: "keep_empty keep_status shared sweep_interval_hours",
  log: "disable file",
  context: "every_seconds peer_turns status status_cadence status_thresholds wake",
  memory: "entry_warn_tokens read_max_chars",
  llm_context: "policy stale_edits",
  thinking: "turn_preamble",
  execute: "cut_head_chars description preview_bytes telemetry_threshold_pct truncate_at_bytes",
  web: "annotate_presets editor markdown participants proxy public_url push start_dir view working_set",
  guardrails: "system_one",
  hosts: PER_MODEL,
  models: PER_MODEL,
  toolkit: "suggest",
};

export const UNUSED_NOTE = "is a setting of the samagotchi gem that chi does not use";

export function isUnusedGemKey(section: Path, key: string): boolean {
  const name = String(section[0] ?? "");
  return Object.hasOwn(UNUSED, name) && UNUSED[name]?.split(/\s+/).includes(key) === true;
}

/** Whether a variable's name, without its prefix and in lower case, is one of those keys or lies under one. */
export function isUnusedGemVariable(name: string): boolean {
  return Object.entries(UNUSED).some(([section, keys]) =>
    keys
      .split(/\s+/)
      .some((key) => (section ? name === `${section}_${key}` : `${name}_`.startsWith(`${key}_`))),
  );
}

const layers = (text: string): string => {
  const words = text.toLowerCase().split(/[|,\s]+/);
  if (!words.every((word) => ["", "none", "stale", "forget"].includes(word))) return text;
  return ["forget", "stale"].find((layer) => words.includes(layer)) ?? "none";
};

const unsetWhenOff = (text: string): string | undefined =>
  text === "0" || booleanOf(text) === false ? undefined : text;

/** Values that the gem spells in ways of its own. A list arrives joined by `|`; undefined unsets the key. */
const SPELLINGS: ReadonlyArray<[key: RegExp, respell: (text: string) => string | undefined]> = [
  [/^(llm_context\.|(hosts|models)\..+\.llm_context_)strategy$/, layers],
  [/^(llm_context\.|(hosts|models)\..+\.llm_context_)budget_tokens$/, unsetWhenOff],
  [
    /^(server\.(open|read)_timeout|default\.max_tokens|image\.\w+|(context|(hosts|models)\..+)\.window_tokens)$/,
    unsetWhenOff,
  ],
  [/^execute\.on_timeout$/, (text) => (text.toLowerCase() === "task" ? "background" : text)],
  [
    /^(thinking\.level|(hosts|models)\..+\.thinking)$/,
    (text) => (booleanOf(text) ? "default" : text),
  ],
  [/^retry\.empty_answer$/, (text) => (Number(text) > 3 ? "3" : text)],
];

/** `CLAUDE.md` or `~/house rules`, as opposed to a sentence or a model's switch such as `/no_think`. */
const FILE_NAME = /^(\S+\.\w+|(~|\.{1,2}|\/[^\s/]+)\/.+)$/;

/** A value in chi's spelling. */
export function respelled(key: string, tree: Tree): Tree | undefined {
  const { origin } = tree;
  if (key === "guardrails.small_models" && tree.kind === "text")
    return { ...tree, text: tree.text.replaceAll("|", ",") };
  if (key === "append_system_prompt" && tree.kind === "text" && FILE_NAME.test(tree.text))
    return { kind: "list", origin, items: [tree] };
  if (key === "memories" && tree.kind === "text" && !tree.quoted && booleanOf(tree.text) === false)
    return undefined;
  const respell = SPELLINGS.find(([pattern]) => pattern.test(key))?.[1];
  const words = (tree.kind === "list" ? tree.items : [tree]).map((it) =>
    it.kind === "text" ? it.text : undefined,
  );
  if (!respell || words.includes(undefined)) return tree;
  const text = respell(words.join("|"));
  return text === undefined ? undefined : { kind: "text", origin, text, quoted: false };
}

/** Older keys, with the key that stands for each now. Ignoring the last two would loosen what a parent may answer. */
const RENAMED: ReadonlyArray<{
  from: string[];
  to: string[];
  value: (text: string) => string | undefined;
}> = [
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
function renameOldKeys(root: Tree & { kind: "map" }, warn: (warning: string) => void): void {
  for (const { from, to, value } of RENAMED) {
    const [oldName = "", newName = ""] = [from.at(-1), to.at(-1)];
    const source = entriesAt(root, from.slice(0, -1));
    const old = source?.get(oldName);
    if (old?.kind !== "text") continue;
    source?.delete(oldName);
    warn(`${placeOf(old.origin)}: ${from.join(".")} is an older form of ${to.join(".")}.`);
    const [section] = to.slice(0, -1);
    const present = root.entries.get(section ?? "");
    if (section && (!present || isEmpty(present)))
      root.entries.set(section, { ...root, entries: new Map() });
    const target = entriesAt(root, to.slice(0, -1));
    const text = value(old.text);
    if (text !== undefined && !target?.has(newName)) target?.set(newName, { ...old, text });
  }
}

/** The gem names the recap's server apart from its model. The model alone would be asked of the wrong one. */
function joinRecapModel(root: Tree, warn: (warning: string) => void): void {
  const recap = entriesAt(root, ["recap"]);
  const given = (key: string): (Tree & { kind: "text" }) | undefined => {
    const tree = recap?.get(key);
    return tree?.kind === "text" && !isEmpty(tree) ? tree : undefined;
  };
  const [model, host] = [given("model"), given("host_ref") ?? given("host")];
  if (!recap || !model) return;
  if (host) {
    const hosts = [host.text, ...(entriesAt(root, ["hosts"])?.keys() ?? [])];
    if (!hosts.some((name) => model.text.startsWith(`${name}:`)))
      recap.set("model", { ...model, text: `${host.text}:${model.text}` });
    for (const key of ["host_ref", "host"]) recap.delete(key);
  } else if (given("base_url")) {
    recap.delete("model");
    const wayOut = "Add that server to hosts, and write HOST:MODEL.";
    warn(`${placeOf(model.origin)}: recap.model is ignored, as it is on recap.base_url. ${wayOut}`);
  }
}

/** chi opens no port to the network that was not named by its address. */
function dropLan(root: Tree, warn: (warning: string) => void): void {
  const web = entriesAt(root, ["web"]);
  const host = web?.get("host");
  if (host?.kind !== "text" || host.text.toLowerCase() !== "lan") return;
  web?.delete("host");
  warn(
    `${placeOf(host.origin)}: web.host: lan is ignored. To serve the network, write this machine's address.`,
  );
}

/** Rewrites what the gem says with other keys than chi, or with several. */
export function adoptGemKeys(root: Tree & { kind: "map" }, warn: (warning: string) => void): void {
  for (const step of [renameOldKeys, joinRecapModel, dropLan]) step(root, warn);
}
