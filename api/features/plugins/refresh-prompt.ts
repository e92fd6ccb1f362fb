import type { ToolSpec } from "../../contract/messages.ts";
import type { LiveSession, TurnRun } from "../../engine/feature.ts";
import { preparePrompt } from "../../engine/prompt.ts";
import type { Tool } from "../../tools/tool.ts";
import { getToolkit } from "../toolkits/session-tools.ts";
import { getAvailability } from "../toolkits/toolkit.ts";
import { isPluginTool, sectionIn } from "./prompt-marks.ts";

function toolsChanged(session: LiveSession, logged: ToolSpec[], tools: readonly Tool[]): boolean {
  const current = new Set(tools.map((tool) => JSON.stringify(tool.spec())));
  // /toolkit add tells the model of a tool at the tail, so such a one is not missing from the prompt.
  const isMissing = (tool: Tool): boolean =>
    !logged.some(({ name }) => name === tool.name) &&
    !session.state.setup.tools?.includes(tool.name) &&
    getAvailability(getToolkit(session), tool) === "offered";
  return (
    logged.some((spec) => isPluginTool(spec) && !current.has(JSON.stringify(spec))) ||
    tools.some(isMissing)
  );
}

/**
 * Logs a new prompt if, and only if, what plugins add to it is not what the logged one has. The rest of the prompt is
 * not compared: an upgrade or an edited AGENTS.md is no reason to lose the host's cache.
 */
export async function refreshPrompt(
  run: TurnRun,
  section: string | undefined,
  tools: readonly Tool[],
): Promise<void> {
  const { session } = run;
  const logged = session.conversation.prompt;
  if (
    !logged ||
    (sectionIn(logged.system) === section && !toolsChanged(session, logged.tools, tools))
  )
    return;
  run.commit([await preparePrompt(session), { type: "context.rewritten", reason: "tools" }]);
}
