import type { Feature } from "../../engine/feature.ts";
import { editTool } from "../../tools/edit.ts";
import { executeTool } from "../../tools/execute.ts";
import { globTool } from "../../tools/glob.ts";
import { grepTool } from "../../tools/grep.ts";
import { readTool } from "../../tools/read.ts";
import { webFetchTool } from "../../tools/web-fetch.ts";
import { writeTool } from "../../tools/write.ts";

const TOOLS = [executeTool(), readTool, writeTool, editTool, grepTool, globTool, webFetchTool];

export function basicTools(): Feature {
  return { tools: () => TOOLS };
}
