// The MCP server of `chi mcp serve`: the tools' names, descriptions and inputs.
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Chi } from "chi-sdk";
import * as z from "zod";
import { type Cli, readVersion } from "../cli.ts";
import { type Report, SessionTools } from "./session-tools.ts";

const INSTRUCTIONS =
  "chi runs long-lived coding-agent sessions. " +
  "Start one with chi_start, or go on with one through chi_ask.\n" +
  "A result's status is done, running (call chi_wait), " +
  "waiting_for_answer (call chi_answer) or error.";

const session = z.string().min(1).describe("A session's id, or a unique prefix of it.");
const prompt = z
  .string()
  .min(1)
  .describe("The message. The session sees nothing else of your conversation.");
const choice = z.union([z.string(), z.number().int()]);

/** Returns a tool's report as its result. A failure is a report too, for the agent to read. */
async function toResult(cli: Cli, work: Promise<Report>): Promise<CallToolResult> {
  const report = await work.catch((error) => {
    const { message, fields } = cli.explain(error);
    return { status: "error", reason: fields.code ?? "failed", detail: message };
  });

  return {
    content: [{ type: "text", text: JSON.stringify(report) }],
    isError: report.status === "error",
  };
}

function registerTools(server: McpServer, cli: Cli, tools: SessionTools): void {
  const where = cli.isRemote
    ? `an absolute path on ${cli.remoteName}`
    : "by default the current one";
  const dir = z.string().min(1).describe(`The folder to work in: ${where}.`);

  server.registerTool(
    "chi_sessions",
    {
      description: "List chi's sessions, last updated first.",
      annotations: { readOnlyHint: true },
      inputSchema: z.strictObject({
        dir: z.string().min(1).optional().describe("Only those in this folder or below it."),
        live: z
          .boolean()
          .optional()
          .describe("True: only those that are awake. False: only those that sleep."),
        limit: z.number().int().min(1).max(100).default(20),
      }),
    },
    (args, { mcpReq }) => toResult(cli, tools.list(args, mcpReq.signal)),
  );

  server.registerTool(
    "chi_start",
    {
      description: "Start a coding-agent session with a first message, and wait for its answer.",
      inputSchema: z.strictObject({
        prompt,
        dir: cli.isRemote ? dir : dir.optional(),
        model: z.string().optional().describe("host:model, a model's id or an alias."),
        title: z.string().optional(),
      }),
    },
    (args, { mcpReq }) => toResult(cli, tools.start(args, mcpReq.signal)),
  );

  server.registerTool(
    "chi_ask",
    {
      description: "Send a message to a session, and wait for its answer.",
      inputSchema: z.strictObject({
        session,
        prompt,
        delivery: z
          .enum(["steer", "queue"])
          .optional()
          .describe(
            "For a busy session, which otherwise refuses: join its running turn, or follow it.",
          ),
      }),
    },
    (args, { mcpReq }) => toResult(cli, tools.ask(args, mcpReq.signal)),
  );

  server.registerTool(
    "chi_wait",
    {
      description: "Go on waiting for a session's turn that was still running.",
      annotations: { readOnlyHint: true },
      inputSchema: z.strictObject({ token: z.string().describe("From an earlier result.") }),
    },
    (args, { mcpReq }) => toResult(cli, tools.wait(args, mcpReq.signal)),
  );

  server.registerTool(
    "chi_answer",
    {
      description: "Answer a session's question, and wait for what comes next.",
      inputSchema: z.strictObject({
        session,
        question_id: z.string().min(1),
        option: choice.optional().describe("An option's label, or its number from 1."),
        options: z
          .array(choice)
          .optional()
          .describe("Several, where the question has multi_select."),
        text: z.string().optional().describe("A free answer, or the reason for a denial."),
        dismiss: z.boolean().optional().describe("Decline to answer. An approval is then denied."),
      }),
    },
    (args, { mcpReq }) => toResult(cli, tools.answer(args, mcpReq.signal)),
  );
}

/**
 * Serves until the client closes stdin, in whichever revision the client opens with. Waits end
 * then, and turns go on.
 */
export async function serveMcp(cli: Cli, chi: Chi, waitSeconds: number): Promise<void> {
  const identity = { name: "chi", version: readVersion() };
  const tools = new SessionTools(cli, chi, waitSeconds);
  const warn = (error: Error): void => cli.warn(error.message);

  function createServer(): McpServer {
    const server = new McpServer(identity, { instructions: INSTRUCTIONS });
    registerTools(server, cli, tools);
    return server;
  }

  const transport = new StdioServerTransport();
  const server = serveStdio(createServer, { transport, onerror: warn });

  await new Promise<void>((resolve) => {
    // The transport closes itself after a message that is too large.
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
    process.stdin.once("end", resolve).once("close", resolve);
    process.stdout.on("error", () => resolve());
  });
  await server.close();
}
