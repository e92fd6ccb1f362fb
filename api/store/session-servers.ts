// A session's own MCP servers may hold secrets, so they are kept beside its log rather than in it.
// No route serves the file, and an export leaves it out.
import { join } from "node:path";
import * as z from "zod";
import { parseJson } from "../base/json.ts";
import { readIfPresent, replaceFile } from "./durable.ts";

const SessionServers = z.object({
  /** Whether the caller who gave them had the scope `approve`. */
  approved: z.boolean(),
  /** By name, as in an `mcpServers` block. */
  entries: z.record(z.string(), z.unknown()),
});
export type SessionServers = z.infer<typeof SessionServers>;

function getPath(sessionDir: string): string {
  return join(sessionDir, "mcp-servers.json");
}

/** For a session that is being created, whose folder is then synced as a whole. */
export function saveSessionServers(sessionDir: string, servers: SessionServers): void {
  replaceFile(getPath(sessionDir), JSON.stringify(servers), { sync: false });
}

/** Undefined if the file is missing or damaged. */
export function readSessionServers(sessionDir: string): SessionServers | undefined {
  return SessionServers.safeParse(parseJson(readIfPresent(getPath(sessionDir)) ?? "")).data;
}
