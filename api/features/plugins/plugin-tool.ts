// Loaded only for a plugin that has tools, since reading a JSON Schema takes much of zod.
import { resolve } from "node:path";
import * as z from "zod";
import { messageOf } from "../../base/errors.ts";
import type { ToolSpec } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { parseArguments } from "../../tools/arguments.ts";
import { PLUGIN_TOOL_SUFFIX, type Tool, type ToolEffects } from "../../tools/tool.ts";
import { checkList, checkObject, checkText } from "./checks.ts";
import { runPluginCode } from "./plugin-context.ts";
import type { RegisteredTool } from "./registration.ts";

/** Turns a plugin's tool into one that the engine runs. Throws if its schema cannot be used. */
export function createPluginTool(session: LiveSession, tool: RegisteredTool): Tool {
  const { name } = tool;
  const parameters = { type: "object", properties: {}, ...tool.parameters };
  const spec = {
    name,
    description: tool.description + PLUGIN_TOOL_SUFFIX,
    parameters: JSON.parse(JSON.stringify(parameters)),
  };
  const schema = compileParameters(spec);

  return {
    name,
    spec: () => spec,
    prepare(given, { callId, signal }) {
      const args = parseArguments(spec, schema, structuredClone(given));
      return {
        effects: parseEffects(tool.effects ? tool.effects(args) : {}, session.workspace.dir),
        async run() {
          const site = { turnId: session.state.turn?.id, key: `tool:${callId}`, signal };
          const value = await runPluginCode(session, tool, site, (context) =>
            tool.run(args, context),
          );
          return { text: formatResult(value) };
        },
      };
    },
  };
}

function compileParameters({ name, parameters }: ToolSpec): z.ZodType<Record<string, unknown>> {
  try {
    if (parameters.type !== "object") throw new Error('Its type must be "object".');
    return z.fromJSONSchema(parameters).pipe(z.record(z.string(), z.unknown()));
  } catch (error) {
    throw new Error(
      `The parameters of ${name} are not a JSON Schema that chi can use. ${messageOf(error)}`,
    );
  }
}

function parseEffects(given: unknown, dir: string): ToolEffects {
  // A promise has no keys, so it would pass for a call that touches nothing.
  if (given instanceof Promise) throw new Error("A tool's effects function cannot be async.");

  const declared = checkObject("A tool's effects", given, ["command", "reads", "writes"]);
  const effects: ToolEffects = {};
  if (declared.command !== undefined) {
    effects.command = checkText("A command", declared.command);
    effects.cwd = dir;
  }
  effects.reads = parsePaths(declared.reads, dir);
  effects.writes = parsePaths(declared.writes, dir);
  return effects;
}

function parsePaths(given: unknown, dir: string): string[] {
  const paths = checkList("A list of paths", given);
  return paths.map((path) => resolve(dir, checkText("A path", path)));
}

function formatResult(value: unknown): string {
  if (typeof value === "string") return value;
  return JSON.stringify(value) ?? "Done.";
}
