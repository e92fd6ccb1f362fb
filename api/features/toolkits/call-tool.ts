import * as z from "zod";
import type { ToolCall } from "../../contract/messages.ts";
import type { CallReview, LiveSession, TurnRun } from "../../engine/feature.ts";
import { compactSchema, parseArguments } from "../../tools/arguments.ts";
import type { Tool } from "../../tools/tool.ts";
import { reachOf } from "./kits.ts";
import { loadTools, noSuchTool, toolkitOf, toolNamed } from "./session-tools.ts";

const NAME = "call_tool";
const parameters = z.object({
  tool: z.string().min(1),
  args: z.record(z.string(), z.unknown()).optional(),
});

const spec: Tool["spec"] = () => ({
  name: NAME,
  description: "Run a tool that find_tools found.",
  parameters: compactSchema(parameters),
});

function innerCall(given: Record<string, unknown>): Pick<ToolCall, "name" | "arguments"> {
  const { tool, args = {} } = parseArguments(spec(), parameters, given);
  return { name: tool.trim(), arguments: args };
}

export interface CallTool {
  tool: Tool;
  /** Turns a call into that of the tool which it names, so that guardrails and hooks judge that one. */
  review(run: TurnRun, call: ToolCall): Promise<CallReview | undefined>;
}

export function callTool(session: LiveSession): CallTool {
  /** What went wrong when the tools were last loaded, which may be why one is missing. */
  let faults: string[] = [];

  const tool: Tool = {
    name: NAME,
    spec,
    // Only a call that `review` could not unwrap gets here.
    prepare(given) {
      const { name } = innerCall(given);
      if (toolNamed(session, name) === tool)
        throw new Error("Name the tool to run, not call_tool itself.");
      throw new Error(
        [`${noSuchTool(session, name)} find_tools lists them.`, ...faults].join("\n"),
      );
    },
  };

  function removal(named: Tool): CallReview | undefined {
    if (reachOf(toolkitOf(session), named) !== "removed") return undefined;
    return {
      deny: {
        rule: "toolkit",
        reason: `${named.name} has been removed from this session's tools.`,
      },
    };
  }

  function unwrapped(call: ToolCall): CallReview["call"] {
    try {
      return innerCall(call.arguments);
    } catch {
      // `prepare` meets the same fault, and tells the model.
      return undefined;
    }
  }

  async function review({ signal }: TurnRun, call: ToolCall): Promise<CallReview | undefined> {
    const wrapped = call.name === NAME;
    const wanted = wrapped ? unwrapped(call) : call;
    const refused = wrapped ? removal(tool) : undefined;
    if (refused || !wanted) return refused;
    if (!toolNamed(session, wanted.name)) faults = await loadTools(session, signal);
    const named = toolNamed(session, wanted.name);
    if (named === tool) return undefined;
    if (named) return removal(named) ?? { call: { name: named.name, arguments: wanted.arguments } };
    // A direct call of a tool whose server did not start gets that explanation too.
    return faults.length > 0
      ? { call: { name: NAME, arguments: { tool: wanted.name } } }
      : undefined;
  }

  return { tool, review };
}
