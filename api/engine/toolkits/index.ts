import type { Feature, FeatureFactory, LiveSession } from "../feature.ts";
import { callTool } from "./call-tool.ts";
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
    promptSection: () => toolkitOf(session).prompt,
    offerTools: (all) => offeredTools(session.config.latest(), toolkitOf(session), all),
    reviewCall: caller.review,
  };
}

export const TOOLKIT_FEATURES: readonly FeatureFactory[] = [toolkits];
