// Reads the file of `--mcp-config`.
import type { CreateSessionRequest } from "chi-sdk";
import { Failure } from "../failure.ts";
import { readTextFile } from "../io/user-file.ts";
import { isObject, messageOf } from "../local.ts";

type Servers = NonNullable<CreateSessionRequest["mcp_servers"]>;

const WHAT = "the MCP config";
/** The keys under which MCP clients keep their servers. */
const BLOCK_KEYS = ["mcpServers", "mcp_servers", "servers"];

/** Takes a JSON file with an `mcpServers` block, or that is one. The API checks each entry. */
export function readMcpConfig(path: string): Servers {
  const refuse = (cause: string): Failure => new Failure(`Cannot use ${WHAT}, ${path}: ${cause}.`);
  const text = readTextFile(path, WHAT);

  let file: unknown;
  try {
    file = JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the text, which may hold a secret.
    const where = /at position \d+/.exec(messageOf(error));
    throw refuse(where ? `it is not JSON, ${where[0]}` : "it is not JSON");
  }

  const block = isObject(file) && (BLOCK_KEYS.map((key) => file[key]).find(Boolean) ?? file);
  if (!isObject(block)) throw refuse('it must be of the form {"mcpServers": {"NAME": {…}}}');

  const servers = Object.entries(block).map(([name, entry]) => {
    if (!isObject(entry)) throw refuse(`${JSON.stringify(name)} is not a server's entry`);
    return [name, toRequest(entry)];
  });
  return Object.fromEntries(servers);
}

/** A file may have a list for `command`, and numbers for text, where the API takes only text. */
function toRequest(entry: Record<string, unknown>): Record<string, unknown> {
  const [command, ...args] = [entry.command, entry.args ?? []].flat().map(toText);
  const { env, headers } = entry;

  return { ...entry, command, args, env: toTexts(env), headers: toTexts(headers) };
}

function toText(value: unknown): unknown {
  return Number.isInteger(value) || typeof value === "boolean" ? String(value) : value;
}

function toTexts(section: unknown): unknown {
  if (!isObject(section)) return section ?? undefined;
  return Object.fromEntries(Object.entries(section).map(([key, value]) => [key, toText(value)]));
}
