import * as z from "zod";
import { McpLogin, McpSignIn } from "../mcp.ts";
import { operation } from "../operation.ts";

const tag = "mcp";
const server = z.string().min(1).max(2000).describe("Its name in the config, or its URL.");

export const startMcpLogin = operation({
  id: "startMcpLogin",
  method: "post",
  path: "/v1/mcp/login",
  tag,
  summary: "Get the link that signs in to an MCP server",
  description: "It replaces any earlier link for that server. `finishMcpLogin` comes next.",
  scope: "approve",
  body: z
    .strictObject({
      server,
      port: z
        .number()
        .int()
        .min(1)
        .max(65_535)
        .optional()
        .describe("The loopback port to send the browser to, unless the config names one."),
    })
    .meta({ id: "StartMcpLoginRequest", example: { server: "tracker" } }),
  status: 200,
  response: McpLogin,
  problems: ["not_found", "bad_config", "mcp_login_failed"],
});

export const finishMcpLogin = operation({
  id: "finishMcpLogin",
  method: "post",
  path: "/v1/mcp/login/finish",
  tag,
  summary: "Finish signing in to an MCP server",
  description: "The tokens stay on the server's machine, and no route shows them.",
  scope: "approve",
  body: z
    .strictObject({
      redirect_url: z.string().max(16_384).describe("The whole address that the browser ended at."),
    })
    .meta({
      id: "FinishMcpLoginRequest",
      example: { redirect_url: "http://127.0.0.1:33418/callback?code=c0de&state=5e1f" },
    }),
  status: 200,
  response: McpSignIn,
  problems: ["not_found", "mcp_login_failed"],
});

export const logoutMcp = operation({
  id: "logoutMcp",
  method: "post",
  path: "/v1/mcp/logout",
  tag,
  summary: "Forget the sign-in to an MCP server",
  scope: "approve",
  body: z.strictObject({ server }).meta({ id: "LogoutMcpRequest", example: { server: "tracker" } }),
  status: 200,
  response: McpSignIn,
  problems: ["not_found", "bad_config"],
});
