import { Command, type Option } from "commander";
import type { Cli } from "../cli.ts";
import { loadBundles, pathsFor } from "../local.ts";
import { choiceOption, examples, formatOption, LocalCommand } from "../options.ts";

type Bundles = Awaited<ReturnType<typeof loadBundles>>;
type BundleContext = Parameters<Bundles["list"]>[0];
type InstallFlags = Parameters<Bundles["install"]>[2];
type BuildFlags = Omit<Parameters<Bundles["build"]>[1], "version"> & { bundleVersion?: string };

type Report = { lines: string[] };
type Operation = (bundles: Bundles, context: BundleContext) => Report | Promise<Report>;

/** `chi bundle` and its subcommands. */
export function bundleCommand(cli: Cli): Command {
  return new LocalCommand("bundle")
    .description("install and build bundles of memories, rules and a plugin")
    .addHelpText("after", examples("chi bundle install team.zip", "chi bundle status team"))
    .addCommand(installCommand(cli))
    .addCommand(upgradeCommand(cli))
    .addCommand(uninstallCommand(cli))
    .addCommand(statusCommand(cli))
    .addCommand(listCommand(cli))
    .addCommand(buildCommand(cli));
}

function installCommand(cli: Cli): Command {
  return createInstaller(
    "install",
    "chi bundle install team.zip",
    "chi bundle install https://example.com/team.git#v2",
  )
    .description("install a bundle")
    .argument("<file>", "a folder, an archive or a git URL")
    .action((source: string, flags: InstallFlags) =>
      run(cli, (bundles, context) => bundles.install(context, source, flags)),
    );
}

function upgradeCommand(cli: Cli): Command {
  return createInstaller("upgrade", "chi bundle upgrade team")
    .description("upgrade a bundle, and keep your edits")
    .argument("<name>", "an installed bundle, or its new source")
    .action((source: string, flags: InstallFlags) =>
      run(cli, (bundles, context) => bundles.upgrade(context, source, flags)),
    );
}

function uninstallCommand(cli: Cli): Command {
  return createSubcommand("uninstall", "chi bundle uninstall team")
    .description("remove a bundle; its memories go to the trash")
    .argument("<name>", "the bundle")
    .option("--force", "even if you edited its memories")
    .action((name: string, flags: { force?: boolean }) =>
      run(cli, (bundles, context) => bundles.uninstall(context, name, flags)),
    );
}

function statusCommand(cli: Cli): Command {
  return createSubcommand("status", "chi bundle status team")
    .description("show whether each file is as the bundle has it")
    .argument("[name]", "one bundle; by default all")
    .action((name?: string) => run(cli, (bundles, context) => bundles.status(context, name)));
}

function listCommand(cli: Cli): Command {
  return createSubcommand("list", "chi bundle list")
    .description("list the installed bundles")
    .alias("ls")
    .action(() => run(cli, (bundles, context) => bundles.list(context)));
}

function buildCommand(cli: Cli): Command {
  return createSubcommand("build", "chi bundle build --name team --out team.zip style release")
    .description("pack memories as a bundle")
    .argument("[memories...]", "by default, all that no other bundle owns")
    .requiredOption("--name <name>", "the bundle's name")
    .option("--bundle-version <version>", "by default the installed one's, or 0.1.0")
    .option("--description <text>", "one line about it")
    .addOption(scopeOption("whose memories to pack; by default the system's"))
    .option("--out <file>", "a .zip, .tar.gz or .tar, or a new folder; by default NAME.zip")
    .option("--force", "replace an archive that exists")
    .action((memories: string[], { bundleVersion: version, ...flags }: BuildFlags) =>
      run(cli, (bundles, context) => bundles.build(context, { ...flags, version, memories })),
    );
}

function createSubcommand(name: string, ...exampleLines: string[]): Command {
  return new Command(name)
    .addOption(formatOption())
    .addHelpText("after", examples(...exampleLines));
}

/** Returns a subcommand with the options that `install` and `upgrade` share. */
function createInstaller(name: string, ...exampleLines: string[]): Command {
  return createSubcommand(name, ...exampleLines)
    .addOption(scopeOption("where its memories go; by default, as its manifest says"))
    .option(
      "--force",
      "go past a wrong checksum or requires_chi, and replace your text with the bundle's",
    )
    .option("--dry-run", "say what would happen, and change nothing");
}

function scopeOption(description: string): Option {
  return choiceOption("--scope <scope>", description, ["project", "system"]);
}

/** Recovers from any operation that was cut short, then runs this one and prints its report. */
async function run(cli: Cli, operation: Operation): Promise<void> {
  const context = { paths: pathsFor(cli.env), dir: process.cwd(), env: cli.env };
  const bundles = await loadBundles();
  for (const note of await bundles.recover(context.paths)) cli.warn(note);

  const report = await operation(bundles, context);
  if (cli.json) return cli.out.json(report);

  for (const line of report.lines) cli.out.line(line);
}
