// The SDK refuses a whole answer over one part that breaks the protocol's schema. Real servers send
// such parts often, so each answer is first cut down to the valid parts that chi uses.
import { Client, isSpecType, type JSONRPCResponse } from "@modelcontextprotocol/client";
import { isObject, type Json, objectOf, textOf } from "../../base/json.ts";
import { headOf } from "../../base/truncate.ts";
import { formatStructuredContent } from "./structured-content.ts";

export class TolerantClient extends Client {
  /** The names of the tools that a listing had, and that could not be used. */
  readonly skippedTools = new Set<string>();

  protected override _onresponse(response: JSONRPCResponse): void {
    if (!("result" in response)) super._onresponse(response);
    else super._onresponse({ ...response, result: this.mend(withoutNulls(response.result)) });
  }

  /** An answer does not name its request's method, but each kind has a field of its own. */
  private mend(result: Json): Json {
    if ("protocolVersion" in result) return mendHandshake(result);
    if ("content" in result || "structuredContent" in result) return mendCallResult(result);
    if (!Array.isArray(result.tools)) return result;

    return { ...result, tools: result.tools.flatMap((tool) => this.mendTool(objectOf(tool))) };
  }

  private mendTool({ name, title, description, inputSchema, execution }: Json): Json[] {
    const tool = {
      name,
      description: textOf(description ?? title),
      inputSchema: mendInputSchema(inputSchema),
    };
    const needsTasks = objectOf(execution).taskSupport === "required";
    if (name && isSpecType.Tool(tool) && !needsTasks) return [tool];

    this.skippedTools.add(headOf(textOf(name), 100) || "one with no name");
    return [];
  }
}

/** Servers in some languages write null for each field that they leave out. */
function withoutNulls(value: unknown): Json {
  return Object.fromEntries(Object.entries(objectOf(value)).filter(([, item]) => item !== null));
}

function mendHandshake({ protocolVersion, capabilities, serverInfo, instructions }: Json): Json {
  const { name, version } = objectOf(serverInfo);

  return {
    protocolVersion,
    capabilities: objectOf(capabilities).tools ? { tools: {} } : {},
    serverInfo: { name: textOf(name), version: textOf(version) },
    instructions: textOf(instructions),
  };
}

function mendInputSchema(given: unknown): Json {
  const { $schema: _, ...schema } = withoutNulls(given);
  if (!Array.isArray(schema.required)) delete schema.required;

  if ("properties" in schema) {
    const properties = Object.entries(objectOf(schema.properties))
      .filter(([, property]) => property !== false)
      .map(([name, property]) => [name, objectOf(property)]);
    schema.properties = Object.fromEntries(properties);
  }
  return { type: "object", ...schema };
}

/** The data becomes one more block of text, which every revision allows whatever its type. */
function mendCallResult({ content = [], structuredContent, ...rest }: Json): Json {
  const blocks = [content].flat();
  const data = formatStructuredContent(structuredContent, blocks);

  const all = data === undefined ? blocks : [...blocks, data];
  return { ...rest, isError: Boolean(rest.isError), content: all.map(mendBlock) };
}

function mendBlock(given: unknown): Json {
  if (typeof given === "string") return { type: "text", text: given };

  const { annotations: _annotations, _meta, ...block } = withoutNulls(given);
  if (isObject(block.resource)) block.resource = withoutNulls(block.resource);

  const type = headOf(textOf(block.type), 50) || "none";
  const isText = type === "text" && block.text !== undefined;
  const standIn = isText ? JSON.stringify(block.text) : `[Content (${type}) that chi cannot read]`;
  return isSpecType.ContentBlock(block) ? block : { type: "text", text: standIn };
}
