import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { EXIT } from "../../failure.ts";
import { formatCount } from "../../io/output.ts";
import { examples, formatOption } from "../../options.ts";
import { applyBundle } from "../../work/apply.ts";
import { warnOfLeftOut } from "../../work/left-out.ts";
import { LocalGit, showPath } from "../../work/local-git.ts";

interface ApplyFlags {
  turn?: string;
}

/** `chi sessions apply`: merges a session's changes into the work tree here, all or none. */
export function applyCommand(cli: Cli): Command {
  return new Command("apply")
    .description("merge a session's changes into the work tree here: all of them, or none")
    .argument("<id>", "the session")
    .option("--turn <turn>", "only this turn's changes")
    .addOption(formatOption())
    .addHelpText("after", examples("chi --remote box sessions apply 3f6c"))
    .action((id: string, flags: ApplyFlags) => apply(cli, id, flags));
}

async function apply(cli: Cli, id: string, flags: ApplyFlags): Promise<void> {
  const git = await LocalGit.find(cli.env);
  const chi = await cli.connect();
  const signal = cli.catchInterrupt();

  const input = { path: { id }, query: { turn_id: flags.turn }, signal };
  const bundle = await chi.download("/v1/sessions/{id}/merge-bundle", input);
  const left_out = warnOfLeftOut(cli, bundle);

  const result = await applyBundle(git, bundle.body, signal);
  if (result.kind === "conflict") return reportConflict(cli, id, result.paths.map(showPath));

  const files = result.changes.map(({ path, status }) => ({ path: showPath(path), status }));
  if (cli.json) return cli.out.json({ status: "applied", files, left_out });

  if (files.length === 0) cli.warn("There is nothing to apply that the files here lack.");
  else cli.out.table(files.map(({ path, status }) => [status, path]));
}

function reportConflict(cli: Cli, id: string, files: string[]): void {
  const detail =
    `Nothing was changed, because of a conflict in ${formatCount(files.length, "file")}: ` +
    `${files.join(", ")}. To merge by hand, get the work as a branch: ` +
    cli.formatCommand("sessions", "pull", id);

  cli.warn(detail);
  if (cli.json) cli.out.json({ status: "error", code: "conflict", detail, files });
  cli.exitCode = EXIT.failed;
}
