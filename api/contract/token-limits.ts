import * as z from "zod";
import { Real } from "./common.ts";

/** A token's limits never change, so each of its sessions keeps a copy that outlasts the token. */
export const TokenLimits = z
  .object({
    token: z.string().describe("The token's name."),
    token_id: z
      .string()
      .regex(/^[0-9a-f]{16}$/)
      .describe("Tells the token from a later one of the same name. It is no secret."),
    dirs: z.array(z.string()).describe("The folders in which its sessions may work."),
    hosts: z.array(z.string()).describe("The hosts that their sandboxes may reach."),
    daily_cost: Real.optional().describe("What they may spend together in one day, in UTC."),
    mcp_servers: z.array(z.string()).describe("The config's MCP servers that they may use."),
  })
  .meta({ id: "TokenLimits", description: "What the sessions of a confined token are held to." });
export type TokenLimits = z.infer<typeof TokenLimits>;
