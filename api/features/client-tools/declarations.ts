// What a caller may declare as a client tool. The server checks it before the session exists.
import type { ClientTool } from "../../contract/client-tools.ts";
import { Refusal } from "../../contract/refusal.ts";
import { BUILT_IN_TOOLS } from "../../tools/built-in-tools.ts";
import { schemaFault } from "../context/json-schema.ts";

const MCP_PREFIX = "mcp_";

/** Returns a tool's schema, with the two keywords that some hosts cannot do without. */
export function getParameters({ parameters }: ClientTool): Record<string, unknown> {
  return { type: "object", properties: {}, ...parameters };
}

/** Refuses a tool whose name is taken or whose schema cannot be used. */
export async function checkClientTools(tools: readonly ClientTool[]): Promise<void> {
  for (const tool of tools) {
    const fault = findNameFault(tool, tools) ?? findParametersFault(tool);
    if (fault) {
      throw new Refusal(
        "invalid_request",
        `The client tool ${tool.name} cannot be used: ${fault}.`,
      );
    }

    // Each schema may take a while, and other requests must not wait for them all.
    await new Promise(setImmediate);
  }
}

function findNameFault({ name }: ClientTool, tools: readonly ClientTool[]): string | undefined {
  if (BUILT_IN_TOOLS.includes(name)) return "chi has a tool of that name. Choose another";
  if (name.startsWith(MCP_PREFIX)) return `${MCP_PREFIX} starts the names of MCP tools. Rename it`;

  const isRepeated = tools.filter((other) => other.name === name).length > 1;
  return isRepeated ? "its name is given twice" : undefined;
}

function findParametersFault(tool: ClientTool): string | undefined {
  const parameters = getParameters(tool);
  if (parameters.type !== "object") return 'its `parameters` must have the type "object"';

  const fault = schemaFault(parameters);
  return fault && `its \`parameters\` are not a usable JSON Schema: ${fault}`;
}
