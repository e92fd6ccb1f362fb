// A project's .mcp.json. Its entries start programs, so they count only once a person trusts them.

import { dirname, join, relative } from "node:path";
import { sha256Hex } from "../../base/hash.ts";
import { isObject, type Json, parseJson } from "../../base/json.ts";
import { isWithin } from "../../workspace/folder.ts";
import { findProjectRoot, getKind } from "./folders.ts";
import type { SetupReader } from "./setup-reader.ts";

const MAX_FILE_BYTES = 256 * 1024;

export interface McpFile {
  path: string;
  /** The entries by name, unchecked. */
  servers: Json;
  /** Stands for this text at this place in the project, in any of its worktrees. */
  trustKey: string;
  /** The start of its text's hash, by which a person tells that it has changed. */
  version: string;
  isTrusted: boolean;
}

/** Reads the .mcp.json that is nearest to the session's folder, within its project. */
export async function loadMcpFile(reader: SetupReader): Promise<McpFile | undefined> {
  const { context } = reader;
  const path = findNearest(context.workspace.dir);
  if (path === undefined) return undefined;

  const root = findProjectRoot(context, context.workspace.dir);
  const isInReach = context.workspace.sandbox?.mayRead(dirname(path)) ?? true;
  if (!isWithin(path, root) || !isInReach) return undefined;

  const passOver = (detail: string): undefined =>
    void reader.notePassedOver({ kind: "mcp", path, detail });

  const file = await reader.read(path, { kind: "project", root }, MAX_FILE_BYTES);
  if (file.kind === "missing") return undefined;
  if (file.kind === "too_large") return passOver(`it is over ${MAX_FILE_BYTES / 1024} KiB`);
  if (file.kind === "refused") return passOver(file.reason);

  const parsed = parseJson(file.text.trim() || "{}");
  if (!isObject(parsed)) return passOver("it is not a valid JSON object");

  const servers = findServers(parsed);
  if (Object.keys(servers).length === 0) {
    return void reader.noteLoaded({ kind: "mcp", path, detail: "it names no server" });
  }

  const hash = sha256Hex(file.text);
  const trustKey = `${relative(root, path)} ${hash}`;
  const isTrusted = reader.isTrusted(trustKey);

  if (isTrusted) reader.noteLoaded({ kind: "mcp", path, detail: Object.keys(servers).join(", ") });
  else passOver("it is not trusted as it is now: see `chi trust --show`");
  return { path, servers, trustKey, version: hash.slice(0, 7), isTrusted };
}

/** This runs before every turn, and most projects have no such file. */
function findNearest(folder: string): string | undefined {
  const path = join(folder, ".mcp.json");
  if (getKind(path) === "file") return path;
  return folder === dirname(folder) ? undefined : findNearest(dirname(folder));
}

/** Editors call the block `servers`, and plugins have the entries at the top. */
function findServers(file: Json): Json {
  const block = file.mcpServers ?? file.servers;
  if (isObject(block)) return block;

  const isServer = (entry: unknown): boolean =>
    isObject(entry) && ("command" in entry || "url" in entry);
  return Object.fromEntries(Object.entries(file).filter(([, entry]) => isServer(entry)));
}
