// How a tool call and its result look in an editor.
import type { ToolCall, ToolCallLocation, ToolKind } from "@agentclientprotocol/sdk";
import type { ChiEvent, Schemas } from "chi-sdk";
import { toOneLine } from "../io/escape.ts";
import { callEntry } from "../terminal/entries.ts";
import { verbatimContent } from "./content.ts";
import { describeChange } from "./diffs.ts";
import type { SessionPaths } from "./folders.ts";

type Call = Schemas["ToolCall"];

/** A client may approve by kind, so a tool that is not known to be harmless is `other`. */
const KINDS = new Map<string, ToolKind>([
  ["read", "read"],
  ["memory_read", "read"],
  ["write", "edit"],
  ["edit", "edit"],
  ["grep", "search"],
  ["glob", "search"],
  ["find_tools", "search"],
  ["execute", "execute"],
  ["task_create", "execute"],
  ["web_fetch", "fetch"],
  ["update_plan", "think"],
]);

/** The tools whose `path` is a file of the session's machine. */
const FILE_TOOLS = ["read", "write", "edit"];

export function getToolKind(name: string): ToolKind {
  return KINDS.get(name) ?? "other";
}

/** Returns all that is known of a call before it runs. */
export function describeCall(call: Call, paths: SessionPaths): ToolCall {
  const kind = getToolKind(call.name);
  const { text: subject = "" } = callEntry(call);
  const title = kind === "execute" && subject ? subject : `${call.name} ${subject}`;

  return {
    toolCallId: call.id,
    name: call.name,
    title: toOneLine(title),
    kind,
    rawInput: call.arguments,
    locations: findLocations(call, paths),
  };
}

/** Returns what a call's end adds, apart from its images. */
export function describeResult(
  { message, seen }: ChiEvent<"tool.finished">,
  paths: SessionPaths,
): Pick<ToolCall, "status" | "rawOutput"> & Partial<ReturnType<typeof describeChange>> {
  const { text, diff, tool_status } = message;
  const status = tool_status === "ok" ? "completed" : "failed";
  const rawOutput = { status: tool_status, text };

  if (diff && seen)
    return { status, rawOutput, ...describeChange(diff, paths.toEditor(seen.path)) };
  return { status, rawOutput, content: text ? [verbatimContent(text)] : [] };
}

function findLocations({ name, arguments: input }: Call, paths: SessionPaths): ToolCallLocation[] {
  const { path } = input;
  if (!FILE_TOOLS.includes(name) || typeof path !== "string") return [];

  // Only the session's machine knows where its home folder is.
  if (/^(~|\$\{?HOME)/.test(path)) return [];

  const line = Number(input.start_line ?? input.offset);
  const isLine = Number.isInteger(line) && line > 0 && line < 2 ** 32;
  return [{ path: paths.toEditor(path), line: isLine ? line : undefined }];
}
