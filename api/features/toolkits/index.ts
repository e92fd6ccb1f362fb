import type { Feature, FeatureFactory, LiveSession } from "../../engine/feature.ts";
import { callTool } from "./call-tool.ts";
import { strayNames } from "./check-tools.ts";
import { findTools } from "./find-tools.ts";
import { offeredTools } from "./offer.ts";
import { toolkitOf } from "./session-tools.ts";
import { toolkitCommand } from "./toolkit-command.ts";

function toolkits(session: LiveSession): Feature {
  const caller = callTool(session);
  const tools = [findTools(session), caller.tool];
  return {
    tools: () => tools,
    commands: () => [toolkitCommand(session)],
    promptSection() {
      const kit = toolkitOf(session);
      const strays = strayNames(session.config.latest(), kit, [...session.tools().values()]);
      if (strays.length > 0) {
        const text = `The toolkit names tools that do not exist: ${strays.join(", ")}. /toolkit lists those that do.`;
        session.commit([
          {
            type: "notice",
            turn_id: session.state.turn?.id,
            code: "unknown_tool",
            text,
            level: "warn",
          },
        ]);
      }
      return kit.prompt;
    },
    offerTools: (all) => offeredTools(session.config.latest(), toolkitOf(session), all),
    reviewCall: caller.review,
  };
}

export const TOOLKIT_FEATURES: readonly FeatureFactory[] = [toolkits];
