import type * as z from "zod";
import { defineTool, type Tool, type ToolContext, type ToolEffects } from "../../tools/tool.ts";

interface Definition<Owner, Args> extends Pick<Tool, "name" | "parallel" | "resumable"> {
  description: string;
  parameters: z.ZodType<Args>;
  effects?(args: Args, context: ToolContext): ToolEffects;
  run(owner: Owner, args: Args, context: ToolContext): string | Promise<string>;
}

/** A tool that works on something of one session's. All sessions share its schema, which is slow to make. */
export function boundTool<Owner, Args>(
  definition: Definition<Owner, Args>,
): (owner: Owner) => Tool {
  const { spec } = defineTool({
    ...definition,
    run: () => Promise.reject(new Error("It has no session.")),
  });
  return (owner) => ({
    ...defineTool({
      ...definition,
      run: async (args, context) => ({ text: await definition.run(owner, args, context) }),
    }),
    spec,
  });
}
