// A session's log records what plugins add to it: commands, tools and prompt text. Plugins can
// change while the session sleeps, so this brings the record up to date.
import type { ToolSpec } from "../../contract/messages.ts";
import type { SlashCommand } from "../../contract/sessions.ts";
import type { LiveSession, TurnRun } from "../../engine/feature.ts";
import { preparePrompt } from "../../engine/prompt.ts";
import { isPluginSpec, type Tool } from "../../tools/tool.ts";
import { getToolkit } from "../toolkits/session-tools.ts";
import { getAvailability } from "../toolkits/toolkit.ts";

// These marks tell the plugins' share of a logged prompt from the rest. Changing one costs stored
// sessions their prompt cache.
const SECTION_START = "<chi_plugins>\n";
const SECTION_END = "\n</chi_plugins>";

/** Joins the plugins' prompt texts into one marked section. Undefined if there are none. */
export function formatPluginSection(texts: string[]): string | undefined {
  if (texts.length === 0) return undefined;
  return SECTION_START + texts.join("\n\n").replaceAll(SECTION_END, "") + SECTION_END;
}

/** Logs the commands beyond the built-in ones, if they have changed, for /help and completion. */
export function syncCommands(session: LiveSession, commands: SlashCommand[]): void {
  const logged = session.state.setup.plugin_commands ?? [];
  if (JSON.stringify(commands) === JSON.stringify(logged)) return;

  session.commit([{ type: "session.updated", setup: { plugin_commands: commands } }]);
}

/**
 * Logs a new prompt if, and only if, what plugins add to it differs from what the logged one has.
 * The rest is not compared: an upgrade or an edited AGENTS.md is no reason to lose the cache.
 */
export async function syncPrompt(
  run: TurnRun,
  section: string | undefined,
  tools: readonly Tool[],
): Promise<void> {
  const { session } = run;
  const logged = session.conversation.prompt;
  if (!logged) return;

  const hasSameSection = findPluginSection(logged.system) === section;
  if (hasSameSection && !haveToolsChanged(session, logged.tools, tools)) return;

  run.commit([await preparePrompt(session), { type: "context.rewritten", reason: "tools" }]);
}

function findPluginSection(system: string): string | undefined {
  const separator = "\n\n";
  const start = system.indexOf(separator + SECTION_START);
  if (start < 0) return undefined;

  const end = system.indexOf(SECTION_END, start);
  if (end < 0) return undefined;
  return system.slice(start + separator.length, end + SECTION_END.length);
}

function haveToolsChanged(
  session: LiveSession,
  logged: ToolSpec[],
  tools: readonly Tool[],
): boolean {
  const current = new Set(tools.map((tool) => JSON.stringify(tool.spec())));

  function isOutdated(spec: ToolSpec): boolean {
    return isPluginSpec(spec) && !current.has(JSON.stringify(spec));
  }

  function isMissing(tool: Tool): boolean {
    if (logged.some(({ name }) => name === tool.name)) return false;
    // /toolkit add has told the model of such a tool in a note.
    if (session.state.setup.tools?.includes(tool.name)) return false;
    return getAvailability(getToolkit(session), tool) === "offered";
  }

  return logged.some(isOutdated) || tools.some(isMissing);
}
