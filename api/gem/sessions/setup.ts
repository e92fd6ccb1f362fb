// A gem session's own settings in chi's terms. What has no counterpart is named in a warning.
import { resolve } from "node:path";
import { textOf } from "../../base/json.ts";
import { installedPlugins } from "../../bundles/installed-plugins.ts";
import type { Paths } from "../../config/paths.ts";
import type { Config } from "../../config/schema.ts";
import type { ConfigSource } from "../../config/source.ts";
import { CONTEXT_STRATEGIES, PARENT_LEVELS, THINKING_LEVELS } from "../../contract/common.ts";
import type { Message, ToolCall } from "../../contract/messages.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import { toolkitNames } from "../../features/toolkits/toolkit.ts";
import { parseReference } from "../../memory/names.ts";
import { createPreview } from "../../session/preview.ts";
import { GEM_KITS } from "../config/bundles.ts";
import { type GemSession, idFor } from "./file.ts";

const listed = (names: string[] | null | undefined): string[] | undefined =>
  names?.length ? names : undefined;

/** A session from before the gem had toolkits has all tools, whatever the default is now. */
function toolsOf({ toolkit }: GemSession, config: Config, lost: string[]): SessionSetup {
  const name = toolkit?.name ?? "full";
  const [add, remove] = [toolkit?.add ?? [], toolkit?.remove ?? []];
  const isKnown = toolkitNames(config).includes(name);
  const kit = isKnown ? undefined : GEM_KITS.get(name);
  if (!isKnown && !kit) lost.push(`the toolkit ${name} (it has ${config.toolkit.default} instead)`);
  return {
    toolkit: isKnown ? name : (kit?.base ?? config.toolkit.default),
    tools: listed([...(kit?.add ?? []), ...add].filter((tool) => !remove.includes(tool))),
    no_tools: listed([...(kit?.remove ?? []), ...remove]),
  };
}

/** A Ruby plugin does not run here, so a setting of its own, such as a cost cap, would only seem to hold. */
function settingsOf(gem: GemSession, paths: Paths, lost: string[]): SessionSetup["settings"] {
  const kept = Object.entries(gem.config_settings ?? {});
  for (const [bundle, values] of Object.entries(gem.bundle_settings ?? {})) {
    const offered =
      installedPlugins(paths).find((plugin) => plugin.bundle === bundle)?.sessionSettings ?? {};
    for (const [key, value] of Object.entries(values)) {
      if (Object.hasOwn(offered, key)) kept.push([`${bundle}.${key}`, value]);
      else lost.push(`the setting ${bundle}.${key}`);
    }
  }
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** The gem pins files, memories and URLs. chi pins files and outputs, so the others become their latest output. */
function pinsOf(gem: GemSession, messages: readonly Message[], lost: string[]): string[] {
  const calls = new Map(
    messages.flatMap(({ tool_calls = [] }) => tool_calls).map((call) => [call.id, call]),
  );
  const results = (tool: string, fits: (input: ToolCall["arguments"]) => boolean): Message[] =>
    messages.filter(({ tool_name, tool_call_id = "", tool_status = "ok" }) => {
      return (
        tool_name === tool && tool_status === "ok" && fits(calls.get(tool_call_id)?.arguments ?? {})
      );
    });
  return (gem.working_set_pins ?? []).flatMap(({ kind, key }) => {
    if (kind === "file") {
      const reads = results(
        "read",
        ({ path }) => resolve(gem.working_directory, textOf(path)) === key,
      );
      // Reads of a part have no status, and a file's pin does not cover those.
      return [key, ...reads.flatMap(({ id, tool_status }) => (tool_status ? [] : id))];
    }
    const isNamed = (names: unknown) =>
      textOf(names)
        .split(",")
        .some((name) => parseReference(name).name === key);
    const found =
      kind === "memory"
        ? results("memory_read", ({ name }) => isNamed(name))
        : results("web_fetch", ({ url }) => url === key);
    if (found.length === 0) lost.push(`the pin of ${key}`);
    return found.at(-1)?.id ?? [];
  });
}

/** The gem saves a list of layers, of which chi's strategies each include those before. */
function strategyOf({ llm_context }: GemSession): SessionSetup["llm_context"] {
  const layers = llm_context?.strategy;
  return layers
    ? (CONTEXT_STRATEGIES.findLast((name) => layers.includes(name)) ?? "none")
    : undefined;
}

export function gemSetup(gem: GemSession, messages: readonly Message[], source: ConfigSource) {
  const config = source.get();
  const { model_typed: typed, llm_context, recap_file: recap } = gem;
  const lost: string[] = [];
  const setup: SessionSetup = {
    model: gem.model_name || undefined,
    model_alias: Object.keys(config.model_aliases).find(
      (alias) => alias.toLowerCase() === typed?.toLowerCase(),
    ),
    thinking: THINKING_LEVELS.find((level) => level === gem.thinking),
    title: gem.title?.slice(0, 500) || undefined,
    auto_title: createPreview(recap?.title ?? "") || undefined,
    recap: recap?.text || undefined,
    parent_answers: PARENT_LEVELS.find((level) => level === gem.parent_answers),
    archived: gem.archived || undefined,
    continued_by: gem.continued_by ? idFor(gem.continued_by) : undefined,
    memories: listed(gem.preloaded_memory_names),
    muted_memories: listed(gem.muted_memory_names),
    used_memories: listed(gem.used_memory_names),
    llm_context: strategyOf(gem),
    ...toolsOf(gem, config, lost),
    settings: settingsOf(gem, source.paths, lost),
    pins: listed([...new Set(pinsOf(gem, messages, lost))]),
  };
  if (gem.reasoning_history) lost.push("its own reasoning_history");
  if (llm_context?.apply || llm_context?.budget_tokens)
    lost.push("its own llm_context apply rule and budget");
  lost.push(...(gem.appended_prompt_files ?? []).map((file) => `the appended prompt ${file}`));
  return { setup, warnings: lost.length > 0 ? [`It comes without ${lost.join(", ")}.`] : [] };
}
