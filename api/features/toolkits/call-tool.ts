import * as z from "zod";
import type { ToolCall, ToolSpec } from "../../contract/messages.ts";
import type { CallReview, LiveSession, TurnRun } from "../../engine/feature.ts";
import { compactSchema, parseArguments } from "../../tools/arguments.ts";
import type { Tool } from "../../tools/tool.ts";
import { findTool, formatUnknownTool, getToolkit, loadTools } from "./session-tools.ts";
import { getAvailability } from "./toolkit.ts";

export const CALL_TOOL = "call_tool";

const parameters = z.object({
  tool: z.string().min(1),
  args: z.record(z.string(), z.unknown()).optional(),
});

type InnerCall = Pick<ToolCall, "name" | "arguments">;

function getSpec(): ToolSpec {
  return {
    name: CALL_TOOL,
    description: "Run a tool that find_tools found.",
    parameters: compactSchema(parameters),
  };
}

function parseInnerCall(given: Record<string, unknown>): InnerCall {
  const { tool, args = {} } = parseArguments(getSpec(), parameters, given);
  return { name: tool.trim(), arguments: args };
}

/**
 * Provides `call_tool`, and routes every call to the tool that it means. `call_tool` itself never
 * runs anything: a review replaces its call with the inner one, which guardrails and hooks judge.
 */
export class CallRouter {
  readonly tool: Tool = {
    name: CALL_TOOL,
    spec: getSpec,
    // Only a call that `review` could not route gets here.
    prepare: (given) => this.explainUnrouted(given),
  };
  /** What failed when the tools were last loaded, which may be why one is missing. */
  private loadFailures: string[] = [];

  constructor(private readonly session: LiveSession) {}

  /** Unwraps a call of `call_tool`, and denies any call of a removed tool. */
  async review({ signal }: TurnRun, call: ToolCall): Promise<CallReview | undefined> {
    if (call.name !== CALL_TOOL) return this.route(call, signal);

    const denial = this.denyIfRemoved(this.tool);
    if (denial) return denial;

    let inner: InnerCall;
    try {
      inner = parseInnerCall(call.arguments);
    } catch {
      // `prepare` meets the same fault, and tells the model.
      return undefined;
    }
    return this.route(inner, signal);
  }

  private async route(call: InnerCall, signal: AbortSignal): Promise<CallReview | undefined> {
    const { session } = this;
    if (!findTool(session, call.name)) this.loadFailures = await loadTools(session, signal);

    const tool = findTool(session, call.name);
    if (tool === this.tool) return undefined;
    if (tool) {
      return this.denyIfRemoved(tool) ?? { call: { name: tool.name, arguments: call.arguments } };
    }

    if (this.loadFailures.length === 0) return undefined;
    // A direct call of a tool whose server did not start gets that explanation too.
    return { call: { name: CALL_TOOL, arguments: { tool: call.name } } };
  }

  private denyIfRemoved(tool: Tool): CallReview | undefined {
    if (getAvailability(getToolkit(this.session), tool) !== "removed") return undefined;

    const reason = `${tool.name} has been removed from this session's tools.`;
    return { deny: { rule: "toolkit", reason } };
  }

  private explainUnrouted(given: Record<string, unknown>): never {
    const { name } = parseInnerCall(given);
    if (findTool(this.session, name) === this.tool) {
      throw new Error("Name the tool to run, not call_tool itself.");
    }

    const cause = `${formatUnknownTool(this.session, name)} find_tools lists them.`;
    throw new Error([cause, ...this.loadFailures].join("\n"));
  }
}
