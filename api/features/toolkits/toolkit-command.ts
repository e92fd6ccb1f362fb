import type { Draft, Sender } from "../../contract/events.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import type { Command, CommandCall, LiveSession } from "../../engine/feature.ts";
import { mayApprove } from "../../session/permissions.ts";
import { decideNote } from "../../session/send.ts";
import type { Tool } from "../../tools/tool.ts";
import { describeTool } from "./find-tools.ts";
import {
  listedName,
  matches,
  noSuchToolkit,
  reachOf,
  sessionToolkit,
  toolkitNames,
} from "./kits.ts";
import { offeredTools } from "./offer.ts";
import { loadTools, noSuchTool, toolkitOf, toolsByReach } from "./session-tools.ts";

const USAGE = "Use /toolkit, /toolkit add TOOL, /toolkit remove TOOL or /toolkit use KIT.";

function show(session: LiveSession): string {
  const { name, description } = toolkitOf(session);
  const lines = Object.entries(toolsByReach(session))
    .filter(([, tools]) => tools.length > 0)
    .map(([reach, tools]) => `${reach}: ${tools.map(listedName).join(", ")}`);
  return [`toolkit: ${name}${description ? ` (${description})` : ""}`, ...lines].join("\n");
}

async function toolsMatching(
  session: LiveSession,
  patterns: string[],
  signal: AbortSignal,
): Promise<Tool[]> {
  const matching = (pattern: string): Tool[] =>
    [...session.tools().values()].filter((tool) => matches(pattern, tool));
  const unknown = (): string | undefined =>
    patterns.find((pattern) => matching(pattern).length === 0);
  const faults = unknown() === undefined ? [] : await loadTools(session, signal);
  const name = unknown();
  if (name === undefined) return [...new Set(patterns.flatMap(matching))];
  throw new Refusal(
    "not_found",
    [`${noSuchTool(session, name)} /toolkit lists them.`, ...faults].join("\n"),
  );
}

/** The session's own lists, with `tools` in one of them and not in the other. */
function moved(setup: SessionSetup, tools: Tool[], adding: boolean): SessionSetup {
  const without = (list: string[] = []): string[] =>
    list.filter(
      (pattern) => pattern.endsWith("*") || !tools.some((tool) => matches(pattern, tool)),
    );
  const names = tools.map(listedName);
  return {
    tools: [...without(setup.tools), ...(adding ? names : [])],
    no_tools: [...without(setup.no_tools), ...(adding ? [] : names)],
  };
}

/** For the model's next request to describe the tools as `setup` has them, at the cost of the prompt cache. */
function describedAnew(session: LiveSession, setup: SessionSetup): Draft[] {
  const { prompt } = session.conversation;
  if (!prompt) return [];
  const config = session.config.latest();
  const kit = sessionToolkit(config, { ...session.state.setup, ...setup });
  const tools = offeredTools(config, kit, [...session.tools().values()]).map((tool) => tool.spec());
  return [
    { type: "context.prepared", system: prompt.system, tools },
    { type: "context.rewritten", reason: "tools" },
  ];
}

/** Tells the model at the tail, which keeps the cache, unless it would have no way to call what was added. */
function news(session: LiveSession, tools: Tool[], adding: boolean, setup: SessionSetup): Draft[] {
  if (!session.conversation.prompt) return [];
  const { offered } = toolsByReach(session);
  const told = (text: string): Draft[] => decideNote(session.state, { text, source: "chi" });
  if (!adding)
    return told(`These tools can no longer be called: ${tools.map(listedName).join(", ")}.`);
  if (!offered.some(({ name }) => name === "call_tool")) return describedAnew(session, setup);
  const fresh = tools.filter((tool) => !offered.includes(tool));
  return fresh.length > 0
    ? told(["You can now run these with call_tool:", ...fresh.map(describeTool)].join("\n"))
    : [];
}

function checkMayWiden(by: Sender, what: string): void {
  if (!mayApprove(by))
    throw new Refusal("forbidden", `${what} needs the scope approve, which "${by.token}" lacks.`);
}

function useKit(session: LiveSession, toolkit: string, by: Sender): void {
  const config = session.config.latest();
  checkMayWiden(by, "Changing the toolkit");
  if (!toolkitNames(config).includes(toolkit))
    throw new Refusal("not_found", noSuchToolkit(config, toolkit));
  const { prompt: text } = sessionToolkit(config, { toolkit });
  session.commit([
    { type: "session.updated", setup: { toolkit }, by },
    ...describedAnew(session, { toolkit }),
    ...(text && session.conversation.prompt
      ? decideNote(session.state, { text, source: "chi" })
      : []),
  ]);
}

async function change(session: LiveSession, { args, by, signal }: CommandCall): Promise<void> {
  const [first = "", ...names] = args.split(/[\s,]+/).filter(Boolean);
  const verb = first.toLowerCase();
  if (verb === "use" && names.length === 1) return useKit(session, names.join(), by);
  if ((verb !== "add" && verb !== "remove") || names.length === 0)
    throw new Refusal("invalid_request", USAGE);
  const adding = verb === "add";
  const tools = await toolsMatching(session, names, signal);
  const kit = toolkitOf(session);
  if (adding && tools.some((tool) => reachOf(kit, tool) === "removed"))
    checkMayWiden(by, "Restoring a removed tool");
  const setup = moved(session.state.setup, tools, adding);
  session.commit([{ type: "session.updated", setup, by }, ...news(session, tools, adding, setup)]);
}

export function toolkitCommand(session: LiveSession): Command {
  return {
    name: "toolkit",
    async run(call) {
      if (call.args) await change(session, call);
      return show(session);
    },
  };
}
