import type { Schemas } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { examples, formatOption } from "../../declare.ts";

export function usageFields(
  { input_tokens, cached_tokens, output_tokens, cost }: Schemas["Usage"],
  { used_tokens, window_tokens, cache_hit_share }: Schemas["ContextUse"],
): Record<string, string | undefined> {
  return {
    tokens: `${input_tokens} in (${cached_tokens} cached), ${output_tokens} out`,
    context: `${used_tokens}${window_tokens ? ` of ${window_tokens}` : ""} tokens`,
    "cache hits":
      cache_hit_share === undefined ? undefined : `${Math.round(cache_hit_share * 100)}%`,
    cost: cost?.toFixed(4),
  };
}

export function stats(cli: Cli): Command {
  return new Command("stats")
    .description("show a session's tokens, cache hits, speed and cost")
    .argument("<id>", "the session")
    .addOption(formatOption())
    .addHelpText("after", examples("chi sessions stats 3f6c"))
    .action(async (id: string) => {
      const found = await (await cli.connect()).call("get", "/v1/sessions/{id}/stats", {
        path: { id },
      });
      if (cli.json) return cli.out.json(found);
      const { turns, steps, tool_calls, first_token_ms, tokens_per_second } = found;
      cli.out.fields({
        turns,
        steps,
        "tool calls": tool_calls,
        ...usageFields(found.usage, found.context),
        "first token": first_token_ms === undefined ? undefined : `${first_token_ms} ms`,
        speed:
          tokens_per_second === undefined ? undefined : `${tokens_per_second.toFixed(1)} tokens/s`,
      });
    });
}
