// The commands that only show something.
import type { SessionStats } from "../../contract/sessions.ts";
import { addPluginCommands } from "../../contract/slash-commands.ts";
import type { Command, LiveSession } from "../../engine/feature.ts";
import { listPromptCommands } from "../../engine/prompt-commands.ts";
import { describeStats } from "../../session/describe.ts";

type Row = [name: string, value: string];

export function createReportCommands(session: LiveSession): Command[] {
  return [
    { name: "help", run: () => formatHelp(session) },
    { name: "stats", run: () => formatStats(describeStats(session.state)) },
    { name: "models", run: () => listModels(session) },
  ];
}

async function formatHelp(session: LiveSession): Promise<string> {
  const own = addPluginCommands(session.state.setup.plugin_commands);
  const fromFiles = await listPromptCommands(session);
  const isFree = (name: string): boolean => !own.some((command) => command.name === name);
  const commands = [...own, ...fromFiles.filter(({ name }) => isFree(name))];

  const rows = commands.map(({ usage, summary }): Row => [usage, summary]);
  rows.push(["!CMD", "Run a shell command, and show the model its output"]);
  return formatRows(rows);
}

function formatStats(stats: SessionStats): string {
  const { turns, steps, tool_calls, usage, context, first_token_ms, tokens_per_second } = stats;
  const { used_tokens, window_tokens, cache_hit_share: share } = context;
  const window = window_tokens ? ` of ${window_tokens}` : "";

  const rows: Row[] = [
    ["turns", `${turns} (${steps} steps, ${tool_calls} tool calls)`],
    ["tokens", `${usage.input_tokens} in, ${usage.output_tokens} out`],
    ["context", `${used_tokens}${window} tokens`],
  ];
  if (share !== undefined) rows.push(["cache hits", `${Math.round(share * 100)}%`]);
  if (first_token_ms !== undefined) rows.push(["first token", `${first_token_ms} ms`]);
  if (tokens_per_second !== undefined) rows.push(["speed", `${tokens_per_second} tokens/s`]);
  if (usage.cost !== undefined) rows.push(["cost", usage.cost.toFixed(4)]);
  return formatRows(rows);
}

/** Lists the models, with a star at the session's own, and then the hosts that have a problem. */
async function listModels(session: LiveSession): Promise<string> {
  const { models, hosts } = await session.models.list();
  const rows: Row[] = [];

  for (const { id, context_window } of models) {
    const mark = id === session.state.setup.model ? "*" : " ";
    rows.push([`${mark} ${id}`, context_window ? `${context_window} tokens` : ""]);
  }
  for (const { name, detail } of hosts) {
    if (detail !== undefined) rows.push([`  ${name}`, detail]);
  }
  return formatRows(rows);
}

function formatRows(rows: Row[]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, value]) => `${name.padEnd(width)}  ${value}`.trimEnd()).join("\n");
}
