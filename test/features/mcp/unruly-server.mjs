// An MCP server that misbehaves on request. It notes each pid and cancellation in files in its folder.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const child = spawn("sleep", ["300"], { stdio: "ignore" });
appendFileSync("pids", `${process.pid}\n${child.pid}\n`);
// It outlasts both the end of its input and TERM.
if (process.argv.includes("--stubborn")) process.on("SIGTERM", () => {});
console.log("A banner that is not JSON");

const server = new McpServer({ name: "unruly", version: "1" });
const text = (words) => ({ content: [{ type: "text", text: words }] });
server.registerTool("ping", {}, () => text("pong"));
server.registerTool("shot", {}, () => text(`Saved to ${process.cwd()}/shot.png.`));
server.registerTool("die", {}, () => {
  console.error("out of luck");
  process.exit(3);
});
server.registerTool("hang", {}, ({ signal }) => {
  appendFileSync("calls", "hang\n");
  const note = () => appendFileSync("calls", "canceled\n");
  if (signal.aborted) note();
  else signal.addEventListener("abort", note);
  return new Promise(() => {});
});
await server.connect(new StdioServerTransport());
