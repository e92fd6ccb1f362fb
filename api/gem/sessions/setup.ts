// Turns a gem session's own settings into chi's. What has no counterpart is named in a warning.
import { resolve } from "node:path";
import { textOf } from "../../base/json.ts";
import { installedPlugins } from "../../bundles/installed-plugins.ts";
import type { Paths } from "../../config/paths.ts";
import type { Config } from "../../config/schema.ts";
import type { ConfigSource } from "../../config/source.ts";
import {
  CONTEXT_APPLY_MODES,
  CONTEXT_STRATEGIES,
  PARENT_LEVELS,
  THINKING_LEVELS,
} from "../../contract/common.ts";
import type { Message, ToolCall } from "../../contract/messages.ts";
import { CreateSessionRequest, type SessionSetup } from "../../contract/sessions.ts";
import { toolkitNames } from "../../features/toolkits/toolkit.ts";
import { parseReference } from "../../memory/names.ts";
import { createPreview } from "../../session/preview.ts";
import { GEM_KITS } from "../config/bundles.ts";
import { type GemSession, toSessionId } from "./file.ts";

type GemPin = NonNullable<GemSession["working_set_pins"]>[number];

export function convertSetup(
  gem: GemSession,
  messages: readonly Message[],
  source: ConfigSource,
): { setup: SessionSetup; warnings: string[] } {
  const config = source.get();

  // Each conversion adds to this what it cannot carry over.
  const dropped: string[] = [];

  const setup: SessionSetup = {
    model: gem.model_name || undefined,
    model_alias: findModelAlias(gem, config),
    thinking: THINKING_LEVELS.find((level) => level === gem.thinking),
    title: gem.title?.slice(0, 500) || undefined,
    auto_title: createPreview(gem.recap_file?.title ?? "") || undefined,
    recap: gem.recap_file?.text || undefined,
    parent_answers: PARENT_LEVELS.find((level) => level === gem.parent_answers),
    archived: gem.archived || undefined,
    continued_by: gem.continued_by ? toSessionId(gem.continued_by) : undefined,
    memories: omitIfEmpty(gem.preloaded_memory_names),
    muted_memories: omitIfEmpty(gem.muted_memory_names),
    used_memories: omitIfEmpty(gem.used_memory_names),
    llm_context: convertContextStrategy(gem),
    llm_context_apply: CONTEXT_APPLY_MODES.find((mode) => mode === gem.llm_context?.apply),
    llm_context_budget_tokens: convertContextBudget(gem, dropped),
    ...convertToolkit(gem, config, dropped),
    settings: convertSettings(gem, source.paths, dropped),
    pins: convertPins(gem, messages, dropped),
  };

  dropped.push(...listUnsupported(gem));
  const warnings = dropped.length > 0 ? [`It comes without ${dropped.join(", ")}.`] : [];
  return { setup, warnings };
}

function omitIfEmpty(names: string[] | null | undefined): string[] | undefined {
  return names?.length ? names : undefined;
}

function findModelAlias({ model_typed }: GemSession, config: Config): string | undefined {
  const typed = model_typed?.toLowerCase();
  return Object.keys(config.model_aliases).find((alias) => alias.toLowerCase() === typed);
}

/** The gem saves a list of layers. Each of chi's strategies includes those before it. */
function convertContextStrategy({ llm_context }: GemSession): SessionSetup["llm_context"] {
  const layers = llm_context?.strategy;
  if (!layers) return undefined;

  return CONTEXT_STRATEGIES.findLast((name) => layers.includes(name)) ?? "none";
}

function convertContextBudget({ llm_context }: GemSession, dropped: string[]): number | undefined {
  const given = llm_context?.budget_tokens ?? undefined;
  const { success, data } = CreateSessionRequest.shape.llm_context_budget_tokens.safeParse(given);

  if (!success) dropped.push(`its llm_context budget of ${given} tokens`);
  return data;
}

function convertToolkit({ toolkit }: GemSession, config: Config, dropped: string[]): SessionSetup {
  // A session from before the gem had toolkits has all tools, whatever the default is.
  const name = toolkit?.name ?? "full";
  const isKnown = toolkitNames(config).includes(name);

  // Some of the gem's toolkits are one of chi's, with tools added and removed.
  const gemKit = isKnown ? undefined : GEM_KITS.get(name);
  if (!isKnown && !gemKit) {
    dropped.push(`the toolkit ${name} (it has ${config.toolkit.default} instead)`);
  }

  const removed = toolkit?.remove ?? [];
  const added = [...(gemKit?.add ?? []), ...(toolkit?.add ?? [])];
  return {
    toolkit: isKnown ? name : (gemKit?.base ?? config.toolkit.default),
    tools: omitIfEmpty(added.filter((tool) => !removed.includes(tool))),
    no_tools: omitIfEmpty([...(gemKit?.remove ?? []), ...removed]),
  };
}

/** A Ruby plugin does not run here, so a setting such as its cost cap would only seem to hold. */
function convertSettings(
  gem: GemSession,
  paths: Paths,
  dropped: string[],
): SessionSetup["settings"] {
  const kept = Object.entries(gem.config_settings ?? {});

  for (const [bundle, values] of Object.entries(gem.bundle_settings ?? {})) {
    const plugin = installedPlugins(paths).find((each) => each.bundle === bundle);
    const offered = plugin?.sessionSettings ?? {};

    for (const [key, value] of Object.entries(values)) {
      if (Object.hasOwn(offered, key)) kept.push([`${bundle}.${key}`, value]);
      else dropped.push(`the setting ${bundle}.${key}`);
    }
  }
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** The gem pins files, memories and URLs. chi pins files and outputs. */
function convertPins(
  gem: GemSession,
  messages: readonly Message[],
  dropped: string[],
): SessionSetup["pins"] {
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  const callsById = new Map(calls.map((call) => [call.id, call]));
  const pins = new Set<string>();

  for (const pin of gem.working_set_pins ?? []) {
    const results = messages.filter(({ tool_call_id = "", tool_status = "ok" }) => {
      const call = callsById.get(tool_call_id);
      return tool_status === "ok" && call && readsPinned(call, pin, gem.working_directory);
    });

    if (pin.kind === "file") {
      pins.add(pin.key);

      // A read of a part of the file has no status, and the file's pin does not cover it.
      for (const { id, tool_status } of results) if (!tool_status) pins.add(id);
      continue;
    }

    const latest = results.at(-1);
    if (latest) pins.add(latest.id);
    else dropped.push(`the pin of ${pin.key}`);
  }
  return omitIfEmpty([...pins]);
}

/** Whether a call read the file, memory or URL that a pin names. */
function readsPinned({ name, arguments: args }: ToolCall, pin: GemPin, dir: string): boolean {
  switch (pin.kind) {
    case "file":
      return name === "read" && resolve(dir, textOf(args.path)) === pin.key;

    case "memory": {
      if (name !== "memory_read") return false;
      const references = textOf(args.name).split(",");
      return references.some((reference) => parseReference(reference).name === pin.key);
    }

    default:
      return name === "web_fetch" && args.url === pin.key;
  }
}

function listUnsupported(gem: GemSession): string[] {
  const unsupported: string[] = [];

  if (gem.reasoning_history) unsupported.push("its own reasoning_history");
  const apply = gem.llm_context?.apply;
  if (apply && !CONTEXT_APPLY_MODES.some((mode) => mode === apply)) {
    unsupported.push(`its llm_context apply rule ${apply}`);
  }
  for (const file of gem.appended_prompt_files ?? []) {
    unsupported.push(`the appended prompt ${file}`);
  }
  return unsupported;
}
