import type { Path } from "./tree.ts";

/** Completes a warning that begins with the name of such a key. */
export const UNUSED_NOTE = "is a setting of the samagotchi gem that chi does not use";

const PER_MODEL = `steer_cut_after profile transport auth dialect remote first_token_timeout models
  served price`;

/** The gem's keys that chi has no use for, by section. A key in chi's schema is read regardless. */
const UNUSED_KEYS: Readonly<Record<string, string>> = {
  "": `broadcast cache desktop history home judgments kitty no_default_input no_interrupt objectives
    read reasoning_history schedule schedules share sharing status steer tmux update`,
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
  web: `annotate_presets editor markdown participants proxy public_url push start_dir view
    working_set`,
  guardrails: "system_one",
  hosts: PER_MODEL,
  models: PER_MODEL,
  toolkit: "suggest",
};

/** Whether `key`, in that section, is one of the gem's that chi has no use for. */
export function isUnusedGemKey(section: Path, key: string): boolean {
  return listUnusedKeys(String(section[0] ?? "")).includes(key);
}

/** Whether a variable, named without its prefix and in lower case, is or lies under such a key. */
export function isUnusedGemVariable(name: string): boolean {
  const isUnderTopKey = listUnusedKeys("").some((key) => `${name}_`.startsWith(`${key}_`));
  if (isUnderTopKey) return true;

  const sections = Object.keys(UNUSED_KEYS).filter(Boolean);
  return sections.some((section) =>
    listUnusedKeys(section).some((key) => name === `${section}_${key}`),
  );
}

function listUnusedKeys(section: string): string[] {
  const keys = Object.hasOwn(UNUSED_KEYS, section) ? UNUSED_KEYS[section] : undefined;
  return keys?.split(/\s+/) ?? [];
}
