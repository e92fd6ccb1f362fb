import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption, LocalCommand } from "../declare.ts";
import { EXIT } from "../failure.ts";
import { loadDoctor } from "../local.ts";
import { count } from "../output.ts";

async function run(cli: Cli, { repair = false }: { repair?: boolean }): Promise<void> {
  const diagnosis = await (await loadDoctor()).diagnose(cli.env, repair);
  const { state_dir, sessions, findings, warnings } = diagnosis;
  const left = findings.filter(({ status }) => status !== "repaired");
  if (left.length > 0) cli.exitCode = EXIT.failed;
  if (cli.json) return cli.out.json(diagnosis);

  cli.out.table(
    findings.map(({ status, detail, backup }) => [
      status,
      backup ? `${detail} Backup: ${backup}` : detail,
    ]),
  );
  for (const warning of warnings) cli.warn(warning);
  const repaired =
    repair && findings.length > 0 ? `, ${findings.length - left.length} repaired` : "";
  cli.out.line(
    `${count(sessions, "session")} in ${state_dir}: ${count(findings.length, "problem")}${repaired}.`,
  );
  if (left.some(({ status }) => status === "repairable"))
    cli.out.line("`chi doctor --repair` mends what is repairable.");
}

export function doctor(cli: Cli): Command {
  return new LocalCommand("doctor")
    .description("check this machine's config and stored sessions")
    .option("--repair", "mend what can be mended; a log that changes is kept as a backup")
    .addOption(formatOption())
    .addHelpText(
      "after",
      `${examples("chi doctor", "chi doctor --repair")}\n\nExit: 0 no problem is left, 1 some are.`,
    )
    .action((flags: { repair?: boolean }) => run(cli, flags));
}
