// The one list of chi's own tools. To add a tool, write its file and give it a line here.
import { editTool } from "./edit.ts";
import { createExecuteTool } from "./execute.ts";
import { globTool } from "./glob.ts";
import { grepTool } from "./grep.ts";
import { readTool } from "./read.ts";
import type { Tool } from "./tool.ts";
import { webFetchTool } from "./web-fetch.ts";
import { writeTool } from "./write.ts";

/**
 * Which toolkits describe a tool in every request: all of them (`core`), only `full` (`common`) or
 * none (`rare`). Under the others, the model finds it with `find_tools`.
 */
export type ToolTier = "core" | "common" | "rare";

interface BuiltInTool {
  /** The tool, or only its name if a feature creates it for each session. */
  tool: Tool | string;
  tier: ToolTier;
  /** Whether files may change while it runs, so that its turn needs a snapshot for /rollback. */
  changesFiles: boolean;
}

const BUILT_INS: readonly BuiltInTool[] = [
  { tool: createExecuteTool(), tier: "core", changesFiles: true },
  // A command that outlasts its timeout becomes a task, so whoever has execute needs task_wait.
  { tool: "task_wait", tier: "core", changesFiles: true },
  { tool: readTool, tier: "core", changesFiles: false },
  { tool: writeTool, tier: "core", changesFiles: true },
  { tool: editTool, tier: "core", changesFiles: true },
  { tool: "memory_read", tier: "core", changesFiles: false },
  { tool: "memory_write", tier: "core", changesFiles: false },
  { tool: "ask_user_question", tier: "core", changesFiles: false },
  { tool: grepTool, tier: "common", changesFiles: false },
  { tool: globTool, tier: "common", changesFiles: false },
  { tool: webFetchTool, tier: "common", changesFiles: false },
  { tool: "update_plan", tier: "common", changesFiles: false },
  { tool: "task_create", tier: "common", changesFiles: true },
  { tool: "task_stop", tier: "common", changesFiles: false },
  { tool: "delegate", tier: "common", changesFiles: true },
  { tool: "task_get", tier: "rare", changesFiles: false },
  { tool: "task_list", tier: "rare", changesFiles: false },
  { tool: "register_reminder", tier: "rare", changesFiles: false },
  { tool: "cancel_reminder", tier: "rare", changesFiles: false },
  { tool: "list_reminders", tier: "rare", changesFiles: false },
  { tool: "propose_schedule", tier: "rare", changesFiles: false },
  { tool: "list_sessions", tier: "rare", changesFiles: false },
  { tool: "send_note", tier: "rare", changesFiles: false },
  { tool: "ask_session", tier: "rare", changesFiles: false },
  { tool: "delegate_result", tier: "rare", changesFiles: true },
  { tool: "find_tools", tier: "core", changesFiles: false },
  { tool: "call_tool", tier: "core", changesFiles: false },
  { tool: "forget_outputs", tier: "core", changesFiles: false },
];

const BY_NAME = new Map(
  BUILT_INS.map((entry) => [typeof entry.tool === "string" ? entry.tool : entry.tool.name, entry]),
);

/** The names of all of chi's own tools, including those that features create. */
export const BUILT_IN_TOOLS: readonly string[] = [...BY_NAME.keys()];

/** The tools that keep no state of their own, and that all sessions therefore share. */
export const BASIC_TOOLS: readonly Tool[] = BUILT_INS.map(({ tool }) => tool).filter(
  (tool) => typeof tool !== "string",
);

/** Returns a tool's tier. A tool from outside chi is `common`. */
export function getToolTier({ name, fromPlugin }: Pick<Tool, "name" | "fromPlugin">): ToolTier {
  if (fromPlugin) return "common";
  return BY_NAME.get(name)?.tier ?? "common";
}

/** Whether files may change while the tool runs. A tool from outside chi may do anything. */
export function mayChangeFiles(name: string): boolean {
  return BY_NAME.get(name)?.changesFiles ?? true;
}
