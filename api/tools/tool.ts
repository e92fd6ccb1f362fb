import type * as z from "zod";
import type { Config } from "../config/schema.ts";
import type { Image, ToolSpec } from "../contract/messages.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { compactSchema, omitProperties, parseArguments } from "./arguments.ts";

export interface ToolContext {
  callId: string;
  /** Resolves the call's paths and starts its processes. */
  workspace: Workspace;
  /** chi's folder for this session, where blobs and the list of running commands are kept. */
  sessionDir: string;
  config: Config;
  /** Aborts when the turn is cancelled. A tool then returns promptly, with what it has. */
  signal: AbortSignal;
  /** Aborts when a message arrives for the running turn. Tools that only wait stop waiting. */
  steered: AbortSignal;
  /** False when the model is known not to see images. */
  vision: boolean;
}

export interface ToolResult {
  /** For the model. The engine cuts what is longer than `max_tool_output_chars` and keeps the whole in a file. */
  text: string;
  error?: boolean;
  images?: Image[];
  /** A unified diff of what changed, for people. */
  diff?: string;
  /** The blob that holds the whole output, when the tool has cut `text` itself. */
  outputId?: string;
}

/** What a call would touch, for guardrails. Paths are absolute. */
export interface ToolEffects {
  command?: string;
  cwd?: string;
  reads?: string[];
  writes?: string[];
}

/** A call whose arguments have been checked. */
export interface PreparedCall {
  effects: ToolEffects;
  /** What an approval shows beyond the command, such as a diff. Changes nothing. */
  preview?(): Promise<string>;
  /** A thrown error's message becomes an error result. */
  run(): Promise<ToolResult>;
}

interface Traits {
  /** May run beside other such calls of the same step. */
  parallel?: boolean;
  /** Running it again is harmless, so after a crash it is repeated rather than reported as unknown. */
  resumable?: boolean;
}

export interface Tool extends Traits {
  /** Set on a tool from outside chi that is only ever reached through `find_tools`, as `group/name`. */
  found?: { group: string; name: string };
  name: string;
  spec(): ToolSpec;
  /** Throws an error that tells the model what is wrong with the arguments. */
  prepare(args: Record<string, unknown>, context: ToolContext): PreparedCall;
}

interface ToolDefinition<Args> extends Traits {
  name: string;
  description: string;
  parameters: z.ZodType<Args>;
  /** Parameters that are taken from a model that knows them from elsewhere, and are offered to none. */
  unlisted?: readonly string[];
  effects?(args: Args, context: ToolContext): ToolEffects;
  preview?(args: Args, context: ToolContext): Promise<string>;
  run(args: Args, context: ToolContext): Promise<ToolResult>;
}

export function defineTool<Args>(definition: ToolDefinition<Args>): Tool {
  const { name, description, parameters, unlisted, parallel, resumable, effects, preview, run } =
    definition;
  const describe = (): ToolSpec => ({
    name,
    description,
    parameters: omitProperties(compactSchema(parameters), unlisted),
  });
  return {
    name,
    parallel,
    resumable,
    spec: describe,
    prepare(given, context) {
      const args = parseArguments(
        { name, description, parameters: compactSchema(parameters) },
        parameters,
        given,
        unlisted,
      );
      return {
        effects: effects?.(args, context) ?? {},
        preview: preview && (() => preview(args, context)),
        run: () => run(args, context),
      };
    },
  };
}
