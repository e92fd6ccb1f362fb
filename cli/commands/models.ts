import type { Schemas } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption } from "../options.ts";

/** `chi models`: lists each host's models. */
export function modelsCommand(cli: Cli): Command {
  return new Command("models")
    .description("list each host's models")
    .addOption(formatOption())
    .addHelpText("after", examples("chi models", "chi --remote box models --format json"))
    .action(() => listModels(cli));
}

async function listModels(cli: Cli): Promise<void> {
  const chi = await cli.connect();

  // `chi.list` would give the items alone, and the hosts are needed too.
  const list = await chi.call("get", "/v1/models");
  while (list.next_page_token !== null) {
    const query = { page_token: list.next_page_token };
    const page = await chi.call("get", "/v1/models", { query });
    list.items.push(...page.items);
    list.next_page_token = page.next_page_token;
  }
  if (cli.json) return cli.out.json(list);

  cli.out.table([["MODEL", "WINDOW", "IMAGES", "NOTES"], ...list.items.map(toRow)]);
  for (const { name, reachable, detail = "" } of list.hosts) {
    if (reachable === false) cli.warn(`The host ${name} does not answer. ${detail}`);
  }
}

function toRow(model: Schemas["Model"]): string[] {
  const notes: string[] = [];
  if (model.default) notes.push("default");
  if (model.reachable === false) notes.push("unreachable");
  notes.push(...model.aliases);

  return [model.id, `${model.context_window ?? "?"}`, formatYesNo(model.vision), notes.join(", ")];
}

function formatYesNo(value: boolean | undefined): string {
  if (value === undefined) return "?";
  return value ? "yes" : "no";
}
