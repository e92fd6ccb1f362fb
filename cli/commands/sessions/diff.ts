import type { Chi, Schemas } from "chi-sdk";
import { Command, Option } from "commander";
import type { Cli } from "../../cli.ts";
import { Failure, isChiError } from "../../failure.ts";
import { examples, formatOption } from "../../options.ts";
import { describeLeftOut, NOT_FINAL, warnOfLeftOut } from "../../work/left-out.ts";

type Diff = Schemas["TurnDiff"] | Schemas["SessionDiff"];

interface DiffFlags {
  turn?: string;
  all?: boolean;
  stat?: boolean;
  path?: string;
}

/** One turn of a session or, with no `turnId`, all of it. */
interface Subject {
  id: string;
  turnId?: string;
}

/** `chi sessions diff`: prints what a turn or a session changed, as a patch or a list of files. */
export function diffCommand(cli: Cli): Command {
  return new Command("diff")
    .description("show what a turn, or a whole session, changed in its git repository")
    .argument("<id>", "the session")
    .option("--turn <turn>", "the turn; by default the model's last")
    .addOption(new Option("--all", "all that the session has changed").conflicts("turn"))
    .option("--path <path>", "only this file, as --stat names it")
    .option("--stat", "only list the files")
    .addOption(formatOption())
    .addHelpText("after", examples("chi sessions diff 3f6c", "chi sessions diff 3f6c --all --stat"))
    .action((id: string, flags: DiffFlags) => printDiff(cli, id, flags));
}

async function printDiff(cli: Cli, id: string, flags: DiffFlags): Promise<void> {
  const chi = await cli.connect();
  const turnId = flags.all ? undefined : (flags.turn ?? (await findLastModelTurn(chi, id)));
  const subject = { id, turnId };

  const isForProgram = !cli.json && !flags.stat && !cli.out.stream.isTTY;
  const isWhole = flags.path === undefined;
  if (isForProgram && isWhole && (await printExactPatch(cli, chi, subject))) return;

  const diff = await fetchDiff(chi, subject, { path: flags.path });
  if (cli.json) return cli.out.json(diff);

  if (diff.files.length === 0 && !isWhole) cli.warn(`${flags.path} is not among the changes.`);
  else if (diff.files.length === 0) warnOfNoChanges(cli, subject);
  else if (flags.stat) cli.out.table(diff.files.map(toStatRow));
  else cli.out.result(diff.patch);

  warnOfGaps(cli, diff, flags);
  if (isForProgram && !isExact(diff)) {
    const needs = isWhole ? "a token with the scope send, and an up-to-date server" : "no --path";
    throw new Failure(`This patch is not exact. That takes ${needs}.`);
  }
}

function fetchDiff(chi: Chi, { id, turnId }: Subject, query: { path?: string }): Promise<Diff> {
  if (turnId === undefined)
    return chi.call("get", "/v1/sessions/{id}/diff", { path: { id }, query });

  const path = { id, turn_id: turnId };
  return chi.call("get", "/v1/sessions/{id}/turns/{turn_id}/diff", { path, query });
}

/** Returns false, having printed nothing, if the token may not have it or the server lacks it. */
async function printExactPatch(cli: Cli, chi: Chi, subject: Subject): Promise<boolean> {
  const input = { path: { id: subject.id }, query: { turn_id: subject.turnId } };
  const patch = await chi.download("/v1/sessions/{id}/patch", input).catch((error) => {
    if (!isChiError(error, "forbidden", "not_found")) throw error;
  });
  if (!patch) return false;

  const size = await cli.out.bytes(patch.body);
  const leftOut = warnOfLeftOut(cli, patch);
  if (size === 0 && leftOut.length === 0) warnOfNoChanges(cli, subject);
  return true;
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
  const origin = file.renamed_from === undefined ? [] : [`renamed from ${file.renamed_from}`];
  return [file.status, size, file.path, ...origin];
}

function isExact({ truncated, patch, files }: Diff): boolean {
  return !truncated && !patch.includes("\ufffd") && !files.some(({ binary }) => binary);
}

function warnOfNoChanges(cli: Cli, { turnId }: Subject): void {
  const subject = turnId === undefined ? "The session" : `The turn ${turnId}`;
  cli.warn(`${subject} changed no files, other than any that git ignores.`);
}

/** Says in which ways the printed diff is not the whole change. */
function warnOfGaps(cli: Cli, diff: Diff, { stat }: DiffFlags): void {
  if (!diff.final) {
    cli.warn(NOT_FINAL);
  }

  if (!stat && diff.truncated) cli.warn("The diff stops at 1 MiB. --stat lists every file.");

  if (!stat && diff.patch.includes("\ufffd")) {
    cli.warn("Bytes that are not UTF-8 show as \ufffd, so this patch may not apply.");
  }

  for (const file of diff.skipped) cli.warn(describeLeftOut(file));
}
