import type { Chi } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { examples, formatOption } from "../../declare.ts";
import { Failure } from "../../failure.ts";

interface DiffFlags {
  turn?: string;
  stat?: boolean;
}

/** The turn of the model's last reply: commands, queued turns and those that were rolled back have none. */
async function lastTurn(chi: Chi, id: string): Promise<string> {
  const query = { order: "desc", limit: 20 } as const;
  for await (const { role, turn_id } of chi.list("/v1/sessions/{id}/messages", {
    path: { id },
    query,
  })) {
    if (role === "assistant" && turn_id) return turn_id;
  }
  throw new Failure("The model has taken no turn in this session, so it has changed nothing.");
}

async function show(cli: Cli, id: string, { turn, stat }: DiffFlags): Promise<void> {
  const chi = await cli.connect();
  const path = { id, turn_id: turn ?? (await lastTurn(chi, id)) };
  const found = await chi.call("get", "/v1/sessions/{id}/turns/{turn_id}/diff", { path });
  if (cli.json) return cli.out.json(found);
  const { files, patch, truncated, skipped, final } = found;
  if (files.length === 0)
    cli.warn(`The turn ${path.turn_id} changed no files, other than any that git ignores.`);
  else if (!stat) cli.out.result(patch);
  else
    cli.out.table(
      files.map((f) => [f.status, f.binary ? "binary" : `+${f.additions} -${f.deletions}`, f.path]),
    );
  if (!final)
    cli.warn(
      "The turn is running, or its end was not recorded: this is all that has changed up to now.",
    );
  if (truncated && !stat) cli.warn("The diff stops at 1 MiB. --stat lists every file.");
  if (!stat && patch.includes("\ufffd"))
    cli.warn("Bytes that are not UTF-8 show as \ufffd, so this patch may not apply.");
  for (const each of skipped)
    cli.warn(`${each.path} was not recorded: ${each.reason.replaceAll("_", " ")}.`);
}

export function diff(cli: Cli): Command {
  return new Command("diff")
    .description("show what a turn changed in its git repository")
    .argument("<id>", "the session")
    .option("--turn <turn>", "the turn; by default the model's last")
    .option("--stat", "only list the files")
    .addOption(formatOption())
    .addHelpText("after", examples("chi sessions diff 3f6c", "chi sessions diff 3f6c --stat"))
    .action((id: string, flags: DiffFlags) => show(cli, id, flags));
}
