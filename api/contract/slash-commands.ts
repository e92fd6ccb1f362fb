import type { SlashCommand } from "./sessions.ts";

const COMMANDS = {
  help: ["", "List the commands"],
  model: ["[NAME]", "Show or switch the model"],
  models: ["", "List the hosts' models"],
  thinking: ["[LEVEL]", "Show or set the thinking level"],
  title: ["[TEXT]", "Show or set the title"],
  stats: ["", "Show tokens, cache hits, speed and cost"],
  guardrails: ["[revoke ID]", "List rules and approvals, or revoke one"],
  "parent-answers": ["[hard|standard|soft]", "Show or set what another agent may answer"],
  continue: ["", "Go on with a turn that reached its step limit"],
  queue: ["[TEXT]", "List the queue, or queue a message"],
  unqueue: ["[N|TURN|all]", "Withdraw a queued turn (the last by default)"],
  cut: ["TEXT", "Stop the current generation and send a message"],
  archive: ["", "Archive this session"],
  compact: ["[FOCUS]", "Replace the old part of the context with a summary"],
  "llm-context": ["[none|stale|forget]", "Show or set how old tool outputs are dropped"],
  "working-set": ["[pin|unpin WHAT]", "List the tool outputs in context, or pin one"],
  toolkit: ["[add|remove TOOL | use KIT]", "Show or change the tools"],
  skills: ["", "List the skills, each of which is also /NAME"],
  trust: ["[DIGEST]", "Show or approve what the project asks to be trusted with"],
  tasks: ["[stop ID]", "List background tasks, or stop one"],
  reminders: ["[cancel NAME]", "List reminders, or cancel one"],
  recap: ["", "Say where the session stands"],
  diff: ["[stat|PATH]", "Show all that the session has changed"],
  rollback: ["[conversation|partial]", "Undo the last turn: its messages and its file changes"],
  redo: ["[conversation|partial]", "Undo the last /rollback"],
} as const;

/**
 * The commands that the terminal carries out itself, each with what another client does instead.
 * A session refuses them, so that its model is never asked to "/exit".
 */
export const TERMINAL_COMMANDS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    new: "create a new session",
    clear: "create a new session",
    resume: "open that session or send to it",
    cancel: "cancel the turn",
    dismiss: "dismiss the question",
    earlier: "read the session's messages",
    detach: "just leave, or stop the session",
    exit: "just leave, or stop the session",
    quit: "just leave, or stop the session",
  }),
);

export const BUILT_IN_COMMANDS: readonly SlashCommand[] = Object.entries(COMMANDS).map(
  ([name, [args, summary]]) => ({
    name,
    usage: `/${name} ${args}`.trim(),
    summary,
  }),
);

/** Returns chi's commands and a session's plugins', which replace any of chi's with their names. */
export function addPluginCommands(fromPlugins: readonly SlashCommand[] = []): SlashCommand[] {
  const replaced = new Set(fromPlugins.map(({ name }) => name));
  return [...BUILT_IN_COMMANDS.filter(({ name }) => !replaced.has(name)), ...fromPlugins];
}
