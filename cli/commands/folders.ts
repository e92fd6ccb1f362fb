import type { Schemas } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption } from "../options.ts";

/** `chi folders`: lists the folders in which a session may start. */
export function foldersCommand(cli: Cli): Command {
  return new Command("folders")
    .description("list the folders in which a session may start")
    .argument("[folder]", "the folder to look into; by default, the places to start from")
    .addOption(formatOption())
    .addHelpText("after", examples("chi --remote box folders", "chi --remote box folders /srv"))
    .action((folder: string | undefined) => printFolders(cli, folder));
}

async function printFolders(cli: Cli, folder: string | undefined): Promise<void> {
  const query = { path: cli.resolveOptionalFolder(folder, "The folder"), limit: 1000 };
  const chi = await cli.connect();

  const items: Schemas["Folder"][] = [];
  for await (const item of chi.list("/v1/folders", { query })) items.push(item);
  if (cli.json) return cli.out.json({ items, next_page_token: null });

  const rows = items.map(({ path, repository }) => [path, repository ? "yes" : "no"]);
  cli.out.table([["FOLDER", "REPOSITORY"], ...rows]);
}
