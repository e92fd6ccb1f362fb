import type { Feature, LiveSession } from "../../engine/feature.ts";
import { BASIC_TOOLS } from "../../tools/built-in-tools.ts";
import { getReadLimit } from "../../tools/cut-output.ts";
import { SeenFiles } from "../../tools/seen-files.ts";
import type { Tool, ToolSession } from "../../tools/tool.ts";
import { getContextPolicy } from "../context/policy.ts";
import { judgeRead } from "./judge-read.ts";
import { reviewLineEdit } from "./moved-lines.ts";

/** Gives a session the tools for commands, files and the web, and tracks what its model saw. */
export function basicTools(session: LiveSession): Feature {
  const seenFiles = new SeenFiles();
  let readsInStep = 0;

  const toolSession: ToolSession = {
    seenFiles,
    judgeRead: (path, tool = "read") => judgeRead(session, path, tool),
    async getReadLimit() {
      const { window, budget = window } = await getContextPolicy(session);
      return getReadLimit(session.config.latest(), Math.min(window, budget), readsInStep);
    },
  };
  const tools = BASIC_TOOLS.map((tool) => bindTool(tool, toolSession));

  return {
    tools: () => tools,
    fold(event) {
      seenFiles.fold(event);

      if (event.type === "message.added" && event.message.tool_calls) {
        readsInStep = event.message.tool_calls.filter(({ name }) => name === "read").length;
      }
      if (event.type === "context.rewritten") {
        const undoneFrom = session.state.turnsById.get(event.before_turn ?? "")?.startSeq;
        if (undoneFrom !== undefined) seenFiles.forgetFrom(undoneFrom);
      }
    },
    reviewCall: (_run, call) => reviewLineEdit(call, seenFiles, session.workspace),
  };
}

function bindTool(tool: Tool, session: ToolSession): Tool {
  return { ...tool, prepare: (args, context) => tool.prepare(args, { ...context, session }) };
}
