// The MCP servers that a caller gives one session, and the sign-in to a server.
import * as z from "zod";
import { Count } from "./common.ts";

const MAX_SERVERS = 50;

const texts = z.record(z.string(), z.string());

/** The service checks the keys, by the rules of config.yml, so that an entry can be pasted. */
const McpServerRequest = z
  .looseObject({
    command: z.string().describe("A program that speaks over stdio. Needs the scope `approve`."),
    args: z.array(z.string()),
    env: texts.describe("Variables to add to the program's environment."),
    cwd: z.string().describe("Where the program runs. By default, the session's folder."),
    url: z.string().describe("Without the scope `approve`, its address must be public."),
    headers: texts,
    type: z.string().describe("`stdio`, `http` or `sse`. Only `sse` needs to be stated."),
    tools: z.array(z.string()).describe("Globs for the tools to use."),
    description: z.string().describe("Tells the model what the server is for."),
  })
  .partial()
  .meta({
    id: "McpServerRequest",
    description: "An entry of an `mcpServers` block, with a `command` or a `url`.",
    example: { url: "https://tracker.example.com/mcp" },
  });

export const McpServersRequest = z
  .record(z.string(), McpServerRequest)
  .refine((servers) => Object.keys(servers).length <= MAX_SERVERS, `Give at most ${MAX_SERVERS}`)
  .describe(
    "MCP servers for this session alone, by name. They are stored apart from its events, and " +
      "variables in them are not expanded.",
  );

/** All that a reader is shown of a server, since any other part of it may hold a secret. */
export const McpServerSummary = z
  .object({ type: z.string().describe("`stdio` or `http`.") })
  .meta({ id: "McpServerSummary", example: { type: "http" } });

export const McpLogin = z
  .object({
    authorization_url: z.string().describe("The link that the user opens in a browser."),
    redirect_uri: z.string().describe("Where the browser is sent afterwards, with a query added."),
    expires_in: Count.describe("The seconds for which the link works."),
  })
  .meta({
    id: "McpLogin",
    example: {
      authorization_url: "https://tracker.example.com/authorize?state=…",
      redirect_uri: "http://127.0.0.1:33418/callback",
      expires_in: 900,
    },
  });
export type McpLogin = z.infer<typeof McpLogin>;

export const McpSignIn = z
  .object({ server: z.string(), url: z.string().describe("The URL that the sign-in is for.") })
  .meta({
    id: "McpSignIn",
    example: { server: "tracker", url: "https://tracker.example.com/mcp" },
  });
export type McpSignIn = z.infer<typeof McpSignIn>;
