import { limitConfig } from "../../config/session-config.ts";
import type { Feature, LiveSession } from "../../engine/feature.ts";
import { CallRouter } from "./call-tool.ts";
import { findUnmatchedPatterns } from "./check-tools.ts";
import { createFindTools, getOfferedTools } from "./find-tools.ts";
import { getToolkit } from "./session-tools.ts";
import type { Toolkit } from "./toolkit.ts";
import { createToolkitCommand } from "./toolkit-command.ts";

/** Decides which tools the prompt describes, and lets the model find and call the others. */
export function toolkits(session: LiveSession): Feature {
  const router = new CallRouter(session);
  const tools = [createFindTools(session), router.tool];

  return {
    tools: () => tools,
    commands: () => [createToolkitCommand(session)],
    promptSection() {
      const toolkit = getToolkit(session);
      // By the time that the prompt is made, plugins have added their tools.
      warnOfUnknownTools(session, toolkit);
      return toolkit.prompt;
    },
    offerTools: (all) => getOfferedTools(session, getToolkit(session), all),
    reviewCall: (run, call) => router.review(run, call),
  };
}

function warnOfUnknownTools(session: LiveSession, toolkit: Toolkit): void {
  const namesTools = toolkit.layers.some(({ add, remove }) => add?.length || remove?.length);
  if (!namesTools) return;

  const tools = [...session.tools().values()];
  const config = limitConfig(session.config.latest(), session.state.setup);
  const unknown = findUnmatchedPatterns(config, toolkit, tools);
  if (unknown.length === 0) return;

  const names = unknown.join(", ");
  const text = `The toolkit names tools that do not exist: ${names}. /toolkit lists those that do.`;
  const turn_id = session.state.turn?.id;
  session.commit([{ type: "notice", turn_id, code: "unknown_tool", text, level: "warn" }]);
}
