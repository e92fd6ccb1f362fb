import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { EXIT } from "../failure.ts";
import { formatCount } from "../io/output.ts";
import { loadDoctor } from "../local.ts";
import { examples, formatOption, LocalCommand } from "../options.ts";

/** `chi doctor`: checks this machine's config and store, and can repair the store. */
export function doctorCommand(cli: Cli): Command {
  return new LocalCommand("doctor")
    .description("check this machine's config, stored sessions and sandbox")
    .option("--repair", "mend what can be mended; a log that changes is kept as a backup")
    .addOption(formatOption())
    .addHelpText("after", examples("chi doctor", "chi doctor --repair"))
    .addHelpText("after", "\nExit: 0 no problem is left, 1 some are.")
    .action(({ repair = false }: { repair?: boolean }) => runDoctor(cli, repair));
}

async function runDoctor(cli: Cli, repair: boolean): Promise<void> {
  const doctor = await loadDoctor();
  const diagnosis = await doctor.diagnose(cli.env, repair);
  const { state_dir, sessions, findings, sandbox, warnings } = diagnosis;

  const remaining = findings.filter(({ status }) => status !== "repaired");
  if (remaining.length > 0) cli.exitCode = EXIT.failed;
  if (cli.json) return cli.out.json(diagnosis);

  const rows = findings.map(({ status, detail, backup }) => [
    status,
    backup ? `${detail} Backup: ${backup}` : detail,
  ]);
  cli.out.table(rows);
  for (const warning of warnings) cli.warn(warning);

  const isReported = findings.some(({ code }) => code === "sandbox");
  if (sandbox.detail !== undefined && !isReported) cli.warn(sandbox.detail);

  const totals = [formatCount(findings.length, "problem")];
  if (repair && findings.length > 0) totals.push(`${findings.length - remaining.length} repaired`);
  cli.out.line(`${formatCount(sessions, "session")} in ${state_dir}: ${totals.join(", ")}.`);

  if (remaining.some(({ status }) => status === "repairable")) {
    cli.out.line("`chi doctor --repair` mends what is repairable.");
  }
}
