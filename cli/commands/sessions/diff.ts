import type { Chi, Schemas } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { Failure } from "../../failure.ts";
import { examples, formatOption } from "../../options.ts";

type Diff = Schemas["TurnDiff"];

interface DiffFlags {
  turn?: string;
  stat?: boolean;
}

/** `chi sessions diff`: prints what a turn changed, as a patch or as a list of files. */
export function diffCommand(cli: Cli): Command {
  return new Command("diff")
    .description("show what a turn changed in its git repository")
    .argument("<id>", "the session")
    .option("--turn <turn>", "the turn; by default the model's last")
    .option("--stat", "only list the files")
    .addOption(formatOption())
    .addHelpText("after", examples("chi sessions diff 3f6c", "chi sessions diff 3f6c --stat"))
    .action((id: string, flags: DiffFlags) => printDiff(cli, id, flags));
}

async function printDiff(cli: Cli, id: string, flags: DiffFlags): Promise<void> {
  const chi = await cli.connect();

  const path = { id, turn_id: flags.turn ?? (await findLastModelTurn(chi, id)) };
  const diff = await chi.call("get", "/v1/sessions/{id}/turns/{turn_id}/diff", { path });
  if (cli.json) return cli.out.json(diff);

  if (diff.files.length === 0) {
    cli.warn(`The turn ${path.turn_id} changed no files, other than any that git ignores.`);
  } else if (flags.stat) {
    cli.out.table(diff.files.map(toStatRow));
  } else {
    cli.out.result(diff.patch);
  }

  warnOfGaps(cli, diff, flags);
}

/** Goes by the model's last reply, which commands and queued or rolled-back turns do not have. */
async function findLastModelTurn(chi: Chi, id: string): Promise<string> {
  const query = { order: "desc", limit: 20 } as const;

  for await (const message of chi.list("/v1/sessions/{id}/messages", { path: { id }, query })) {
    if (message.role === "assistant" && message.turn_id) return message.turn_id;
  }

  throw new Failure("The model has taken no turn in this session, so it has changed nothing.");
}

function toStatRow(file: Diff["files"][number]): string[] {
  const size = file.binary ? "binary" : `+${file.additions} -${file.deletions}`;
  return [file.status, size, file.path];
}

/** Says in which ways the printed diff is not the whole change. */
function warnOfGaps(cli: Cli, diff: Diff, { stat }: DiffFlags): void {
  if (!diff.final) {
    cli.warn(
      "The turn is running, or its end was not recorded: this is all that has changed up to now.",
    );
  }

  if (!stat && diff.truncated) cli.warn("The diff stops at 1 MiB. --stat lists every file.");

  if (!stat && diff.patch.includes("\ufffd")) {
    cli.warn("Bytes that are not UTF-8 show as \ufffd, so this patch may not apply.");
  }

  for (const { path, reason } of diff.skipped) {
    cli.warn(`${path} was not recorded: ${reason.replaceAll("_", " ")}.`);
  }
}
