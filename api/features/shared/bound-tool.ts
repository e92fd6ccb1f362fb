import type * as z from "zod";
import { defineTool, type Tool, type ToolContext, type ToolEffects } from "../../tools/tool.ts";

interface BoundToolDefinition<Owner, Args> extends Pick<Tool, "name" | "parallel" | "resumable"> {
  description: string;
  parameters: z.ZodType<Args>;
  effects?(args: Args, context: ToolContext): ToolEffects;
  /** Returns the text that the model is shown. */
  run(owner: Owner, args: Args, context: ToolContext): string | Promise<string>;
}

/**
 * Defines a tool that works on an object of one session, such as its tasks. Returns a function that
 * binds the tool to that object.
 */
export function boundTool<Owner, Args>(
  definition: BoundToolDefinition<Owner, Args>,
): (owner: Owner) => Tool {
  return (owner) =>
    defineTool({
      ...definition,
      run: async (args, context) => ({ text: await definition.run(owner, args, context) }),
    });
}
