import type { Schemas } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption } from "../declare.ts";

function rowOf(model: Schemas["Model"]): string[] {
  const notes = [
    model.default && "default",
    model.reachable === false && "unreachable",
    ...model.aliases,
  ];
  const vision = model.vision === undefined ? "?" : model.vision ? "yes" : "no";
  return [model.id, `${model.context_window ?? "?"}`, vision, notes.filter(Boolean).join(", ")];
}

export function models(cli: Cli): Command {
  return new Command("models")
    .description("list each host's models")
    .addOption(formatOption())
    .addHelpText("after", examples("chi models", "chi --remote box models --format json"))
    .action(async () => {
      const chi = await cli.connect();
      const list = await chi.call("get", "/v1/models");
      while (list.next_page_token !== null) {
        const page = await chi.call("get", "/v1/models", {
          query: { page_token: list.next_page_token },
        });
        list.items.push(...page.items);
        list.next_page_token = page.next_page_token;
      }
      if (cli.json) return cli.out.json(list);
      cli.out.table([["MODEL", "WINDOW", "IMAGES", "NOTES"], ...list.items.map(rowOf)]);
      for (const { name, reachable, detail } of list.hosts) {
        if (reachable === false) cli.warn(`The host ${name} does not answer. ${detail ?? ""}`);
      }
    });
}
