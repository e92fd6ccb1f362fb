// What a tool is, what it is given and what it returns. `defineTool` makes one.
import type * as z from "zod";
import type { Config } from "../config/schema.ts";
import type { FileSighting, Image, ToolSpec } from "../contract/messages.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { compactSchema, omitProperties, parseArguments } from "./arguments.ts";
import type { SeenFiles } from "./seen-files.ts";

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
  /** A session gives this to the tools that built-in-tools.ts lists, and to no feature's own. */
  session?: ToolSession;
}

/** What the file tools need to know of the session that calls them. */
export interface ToolSession {
  seenFiles: SeenFiles;
  /** How many characters one `read` of this step may show. */
  getReadLimit(): Promise<number>;
  /** What the guardrails would say if `tool`, by default `read`, were called on this path. */
  judgeRead(path: string, tool?: string): Promise<ReadVerdict>;
}

export interface ReadVerdict {
  verdict: "allow" | "ask" | "deny";
  rule?: string;
}

export interface ToolResult {
  /** For the model. The engine cuts what is too long, and keeps the whole in a file. */
  text: string;
  /** How long `text` may be, in place of the usual limit. */
  maxChars?: number;
  error?: boolean;
  images?: Image[];
  /** A unified diff of what changed, for people. */
  diff?: string;
  /** The blob that holds the whole output, when the tool has cut `text` itself. */
  outputId?: string;
  /** The file that the call showed the model, or changed. */
  seen?: FileSighting;
}

/** What a call would touch, for guardrails. Paths are absolute. */
export interface ToolEffects {
  command?: string;
  cwd?: string;
  reads?: string[];
  writes?: string[];
  /** The command would run outside the session's sandbox, which only a person may allow. */
  leavesSandbox?: boolean;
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
  /** Running it again is harmless, so after a crash it is repeated, not reported as unknown. */
  resumable?: boolean;
}

/** It tells a plugin's tool in a logged prompt. Changing it costs stored sessions their cache. */
export const PLUGIN_TOOL_SUFFIX = " (From a plugin.)";

export function isPluginSpec({ description }: ToolSpec): boolean {
  return description.endsWith(PLUGIN_TOOL_SUFFIX);
}

export interface Tool extends Traits {
  /**
   * Set on a tool from outside chi that only `find_tools` reaches, as `group/name`. The
   * `instructions` are for its whole group, and are shown with it.
   */
  found?: { group: string; name: string; instructions?: string };
  /** A plugin's tool may have the name of one of chi's, and has none of that one's traits. */
  fromPlugin?: true;
  name: string;
  spec(): ToolSpec;
  /** Throws an error that tells the model what is wrong with the arguments. */
  prepare(args: Record<string, unknown>, context: ToolContext): PreparedCall;
}

interface ToolDefinition<Args> extends Traits {
  name: string;
  description: string;
  parameters: z.ZodType<Args>;
  /** Parameters that are accepted from a model that knows them from elsewhere, but not offered. */
  unlisted?: readonly string[];
  effects?(args: Args, context: ToolContext): ToolEffects;
  preview?(args: Args, context: ToolContext): Promise<string>;
  run(args: Args, context: ToolContext): Promise<ToolResult>;
}

/** Creates a tool whose arguments are checked against `parameters` before anything sees them. */
export function defineTool<Args>(definition: ToolDefinition<Args>): Tool {
  const { name, description, parameters, unlisted, parallel, resumable } = definition;
  const { effects, preview, run } = definition;

  return {
    name,
    parallel,
    resumable,

    spec() {
      return { name, description, parameters: omitProperties(compactSchema(parameters), unlisted) };
    },

    prepare(given, context) {
      const fullSpec = { name, description, parameters: compactSchema(parameters) };
      const args = parseArguments(fullSpec, parameters, given, unlisted);

      return {
        effects: effects?.(args, context) ?? {},
        preview: preview && (() => preview(args, context)),
        run: () => run(args, context),
      };
    },
  };
}
