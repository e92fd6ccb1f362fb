import type { EventDraft } from "../../contract/events.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Sender } from "../../contract/sender.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import type { Command, CommandCall, LiveSession } from "../../engine/feature.ts";
import { mayApprove } from "../../session/permissions.ts";
import { decideNote } from "../../session/send.ts";
import type { Tool } from "../../tools/tool.ts";
import { CALL_TOOL } from "./call-tool.ts";
import { describeTool, getOfferedTools } from "./find-tools.ts";
import { formatUnknownTool, getToolkit, groupTools, loadTools } from "./session-tools.ts";
import {
  formatUnknownToolkit,
  getAvailability,
  getListedName,
  matchesTool,
  resolveSessionToolkit,
  toolkitNames,
} from "./toolkit.ts";

const USAGE = "Use /toolkit, /toolkit add TOOL, /toolkit remove TOOL or /toolkit use KIT.";

/** Creates /toolkit, which lists a session's tools and changes them. */
export function createToolkitCommand(session: LiveSession): Command {
  return {
    name: "toolkit",
    async run(call) {
      if (call.args) await changeToolkit(session, call);
      return formatToolkit(session);
    },
  };
}

function formatToolkit(session: LiveSession): string {
  const { name, description } = getToolkit(session);
  const heading = description ? `toolkit: ${name} (${description})` : `toolkit: ${name}`;

  const lines = Object.entries(groupTools(session))
    .filter(([, tools]) => tools.length > 0)
    .map(([availability, tools]) => `${availability}: ${tools.map(getListedName).join(", ")}`);
  return [heading, ...lines].join("\n");
}

async function changeToolkit(
  session: LiveSession,
  { args, by, signal }: CommandCall,
): Promise<void> {
  const [first, ...names] = args.split(/[\s,]+/).filter(Boolean);
  const verb = first?.toLowerCase();
  const [name] = names;
  if (name === undefined) throw new Refusal("invalid_request", USAGE);

  if (verb === "use" && names.length === 1) return switchToolkit(session, name, by);
  if (verb !== "add" && verb !== "remove") throw new Refusal("invalid_request", USAGE);

  const tools = await resolvePatterns(session, names, signal);
  if (verb === "add") addTools(session, tools, by);
  else removeTools(session, tools, by);
}

function switchToolkit(session: LiveSession, toolkit: string, by: Sender): void {
  const config = session.config.latest();
  requireApproveScope(by, "Changing the toolkit");
  if (!toolkitNames(config).includes(toolkit)) {
    throw new Refusal("not_found", formatUnknownToolkit(config, toolkit));
  }

  const { prompt } = resolveSessionToolkit(config, { toolkit });
  session.commit([
    { type: "session.updated", setup: { toolkit }, by },
    ...rewritePromptTools(session, { toolkit }),
    ...(prompt ? tellModel(session, prompt) : []),
  ]);
}

function addTools(session: LiveSession, tools: Tool[], by: Sender): void {
  const toolkit = getToolkit(session);
  if (tools.some((tool) => getAvailability(toolkit, tool) === "removed")) {
    requireApproveScope(by, "Restoring a removed tool");
  }

  const setup = omitFromLists(session.state.setup, tools);
  setup.tools.push(...tools.map(getListedName));
  session.commit([{ type: "session.updated", setup, by }, ...announceAdded(session, tools, setup)]);
}

function removeTools(session: LiveSession, tools: Tool[], by: Sender): void {
  const names = tools.map(getListedName);
  const setup = omitFromLists(session.state.setup, tools);
  setup.no_tools.push(...names);

  const note = tellModel(session, `These tools can no longer be called: ${names.join(", ")}.`);
  session.commit([{ type: "session.updated", setup, by }, ...note]);
}

function requireApproveScope(by: Sender, action: string): void {
  if (mayApprove(by)) return;
  throw new Refusal("forbidden", `${action} needs the scope approve, which "${by.token}" lacks.`);
}

/** Returns the tools that the patterns match, and refuses a pattern that matches none. */
async function resolvePatterns(
  session: LiveSession,
  patterns: string[],
  signal: AbortSignal,
): Promise<Tool[]> {
  const findMatches = (pattern: string): Tool[] =>
    [...session.tools().values()].filter((tool) => matchesTool(pattern, tool));
  const isUnmatched = (pattern: string): boolean => findMatches(pattern).length === 0;

  const failures = patterns.some(isUnmatched) ? await loadTools(session, signal) : [];
  const unmatched = patterns.find(isUnmatched);
  if (unmatched === undefined) return [...new Set(patterns.flatMap(findMatches))];

  const cause = `${formatUnknownTool(session, unmatched)} /toolkit lists them.`;
  throw new Refusal("not_found", [cause, ...failures].join("\n"));
}

/** Returns the session's own lists without the entries that name one of `tools` in full. */
function omitFromLists(
  { tools: added = [], no_tools: removed = [] }: SessionSetup,
  tools: Tool[],
): { tools: string[]; no_tools: string[] } {
  const stays = (pattern: string): boolean =>
    pattern.endsWith("*") || !tools.some((tool) => matchesTool(pattern, tool));
  return { tools: added.filter(stays), no_tools: removed.filter(stays) };
}

/**
 * Tells the model of added tools in a note, which keeps the prompt cache. Without `call_tool` it
 * could not run them, so then the prompt is rewritten.
 */
function announceAdded(session: LiveSession, tools: Tool[], setup: SessionSetup): EventDraft[] {
  const { offered } = groupTools(session);
  if (!offered.some(({ name }) => name === CALL_TOOL)) return rewritePromptTools(session, setup);

  const descriptions = tools.filter((tool) => !offered.includes(tool)).map(describeTool);
  if (descriptions.length === 0) return [];
  return tellModel(session, ["You can now run these with call_tool:", ...descriptions].join("\n"));
}

/** Returns a note for the model, or nothing if its first prompt is still to be made. */
function tellModel(session: LiveSession, text: string): EventDraft[] {
  if (!session.conversation.prompt) return [];
  return decideNote(session.state, { text, source: "chi" });
}

/** Makes the prompt describe the tools as they are after `change`, at the cost of its cache. */
function rewritePromptTools(session: LiveSession, change: SessionSetup): EventDraft[] {
  const { prompt } = session.conversation;
  if (!prompt) return [];

  const config = session.config.latest();
  const toolkit = resolveSessionToolkit(config, { ...session.state.setup, ...change });
  const offered = getOfferedTools(session, toolkit, [...session.tools().values()]);
  return [
    { type: "context.prepared", system: prompt.system, tools: offered.map((tool) => tool.spec()) },
    { type: "context.rewritten", reason: "tools" },
  ];
}
