import { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";

const text = (words) => ({ content: [{ type: "text", text: words }] });

export function createModernServer() {
  const server = new McpServer({ name: "new", version: "1" }, { instructions: "Be modern." });
  const inputSchema = z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) });

  server.registerTool("where", { inputSchema }, ({ region }) => text(`In ${region}.`));
  server.registerTool("primes", { outputSchema: z.array(z.number()) }, () => ({
    ...text("Two primes."),
    structuredContent: [2, 3],
  }));
  server.registerTool("grow", {}, () => {
    server.registerTool("grown", {}, () => text("Here."));
    return text("Grew.");
  });
  return server;
}
