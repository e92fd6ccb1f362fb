// Gives a new session the MCP servers that the editor offers, and says which it does not get.
import type { McpServer } from "@agentclientprotocol/sdk";
import type { Chi, CreateSessionRequest, Schemas, Session } from "chi-sdk";
import ipaddr from "ipaddr.js";
import { isChiError } from "../failure.ts";

type Servers = NonNullable<CreateSessionRequest["mcp_servers"]>;
type Created = Pick<Schemas["CreatedSession"], "session" | "warnings">;

/**
 * Creates a session with the editor's servers beside those of `setup`, which win by name. If the
 * token or the sandbox forbids the editor's, the session does without them.
 */
export async function createWithServers(
  chi: Chi,
  setup: CreateSessionRequest,
  offered: McpServer[],
  isRemote: boolean,
): Promise<Created> {
  const unreachable = isRemote ? offered.filter(listensOnThisMachine) : [];
  const usable = offered.filter((server) => !unreachable.includes(server));
  const warnings = describeLeftOut(unreachable, "A remote cannot reach this machine's localhost.");

  let created: Created | undefined;
  if (usable.length > 0) {
    const mcp_servers = { ...toServers(usable), ...setup.mcp_servers };
    try {
      created = await chi.create({ ...setup, mcp_servers });
    } catch (error) {
      if (!isChiError(error, "forbidden")) throw error;
      warnings.push(...describeLeftOut(usable, error.message));
    }
  }

  created ??= await chi.create(setup);
  return { session: created.session, warnings: [...warnings, ...created.warnings] };
}

/** Returns a warning if the editor offers servers that an existing session does not have. */
export function describeMissingServers(session: Session, offered: McpServer[]): string[] {
  const names = Object.keys(session.mcp_servers ?? {});
  const missing = offered.filter((server) => !names.includes(getName(server)));
  return describeLeftOut(missing, "A session keeps the servers that it was created with.");
}

function describeLeftOut(servers: McpServer[], reason: string): string[] {
  if (servers.length === 0) return [];

  const names = servers.map(({ name }) => name).join(", ");
  return [`These MCP servers of the editor's are left out: ${names}. ${reason}`];
}

function toServers(servers: McpServer[]): Servers {
  return Object.fromEntries(servers.map((server) => [getName(server), toEntry(server)]));
}

function toEntry(server: McpServer): Servers[string] {
  if ("command" in server) {
    return { command: server.command, args: server.args, env: toRecord(server.env) };
  }
  return { type: server.type, url: server.url, headers: toRecord(server.headers) };
}

/** A tool is named `SERVER/TOOL`, so a server's own name has no slash. */
function getName({ name }: McpServer): string {
  return name.replaceAll("/", "-");
}

function toRecord(pairs: Array<{ name: string; value: string }>): Record<string, string> {
  return Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
}

/** On a remote the same URL would be another program's, which would be sent the headers. */
function listensOnThisMachine(server: McpServer): boolean {
  if ("command" in server) return false;

  const host = URL.parse(server.url)?.hostname.replace(/^\[|\]$/g, "") ?? "";
  if (!ipaddr.isValid(host)) return /(^|\.)localhost\.?$/.test(host);
  return ["loopback", "unspecified"].includes(ipaddr.process(host).range());
}
