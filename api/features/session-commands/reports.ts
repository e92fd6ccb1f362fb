import type { SessionStats } from "../../contract/sessions.ts";
import { BUILT_IN_COMMANDS } from "../../contract/slash-commands.ts";
import type { Command, LiveSession } from "../../engine/feature.ts";
import { describeStats } from "../../session/describe.ts";

function columns(rows: Array<[string, string | undefined]>): string {
  const shown = rows.filter(([, value]) => value !== undefined);
  const width = Math.max(...shown.map(([name]) => name.length));
  return shown.map(([name, value]) => `${name.padEnd(width)}  ${value}`.trimEnd()).join("\n");
}

function statsText({
  turns,
  steps,
  tool_calls,
  usage,
  context,
  first_token_ms,
  tokens_per_second,
}: SessionStats): string {
  const maybe = (value: number | undefined, show: (value: number) => string): string | undefined =>
    value === undefined ? undefined : show(value);
  return columns([
    ["turns", `${turns} (${steps} steps, ${tool_calls} tool calls)`],
    ["tokens", `${usage.input_tokens} in, ${usage.output_tokens} out`],
    [
      "context",
      `${context.used_tokens}${context.window_tokens ? ` of ${context.window_tokens}` : ""} tokens`,
    ],
    ["cache hits", maybe(context.cache_hit_share, (share) => `${Math.round(share * 100)}%`)],
    ["first token", maybe(first_token_ms, (ms) => `${ms} ms`)],
    ["speed", maybe(tokens_per_second, (speed) => `${speed} tokens/s`)],
    ["cost", maybe(usage.cost, (cost) => cost.toFixed(4))],
  ]);
}

export function reportCommands(session: LiveSession): Command[] {
  return [
    {
      name: "help",
      run() {
        const commands = [...BUILT_IN_COMMANDS, ...(session.state.setup.plugin_commands ?? [])];
        const rows = commands.map(({ usage, summary }): [string, string] => [usage, summary]);
        return columns([...rows, ["!CMD", "Run a shell command, and show the model its output"]]);
      },
    },
    { name: "stats", run: () => statsText(describeStats(session.state)) },
    {
      name: "models",
      async run() {
        const { models, hosts } = await session.models.list();
        const mark = (id: string): string => (id === session.state.setup.model ? "*" : " ");
        return columns([
          ...models.map(({ id, context_window }): [string, string] => [
            `${mark(id)} ${id}`,
            context_window ? `${context_window} tokens` : "",
          ]),
          ...hosts.map(({ name, detail }): [string, string | undefined] => [`  ${name}`, detail]),
        ]);
      },
    },
  ];
}
