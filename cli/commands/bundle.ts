import { Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption, LocalCommand } from "../declare.ts";
import { loadBundles, pathsFor } from "../local.ts";

type Bundles = Awaited<ReturnType<typeof loadBundles>>;
type Context = Parameters<Bundles["list"]>[0];
type InstallFlags = Parameters<Bundles["install"]>[2];
type BuildFlags = Omit<Parameters<Bundles["build"]>[1], "version"> & { bundleVersion?: string };
type Report = { lines: string[] };

async function report(
  cli: Cli,
  act: (bundles: Bundles, context: Context) => Report | Promise<Report>,
): Promise<void> {
  const context = { paths: pathsFor(cli.env), dir: process.cwd(), env: cli.env };
  const bundles = await loadBundles();
  for (const note of await bundles.recover(context.paths)) cli.warn(note);
  const result = await act(bundles, context);
  if (cli.json) cli.out.json(result);
  else for (const line of result.lines) cli.out.line(line);
}

const scopeOption = (help: string): Option =>
  new Option("--scope <scope>", help).choices(["project", "system"]);

function subcommand(name: string, description: string, ...shown: string[]): Command {
  return new Command(name)
    .description(description)
    .addOption(formatOption())
    .addHelpText("after", examples(...shown));
}

function installing(cli: Cli, name: "install" | "upgrade", command: Command): Command {
  return command
    .addOption(scopeOption("where its memories go; by default, as its manifest says"))
    .option(
      "--force",
      "go past a wrong checksum or requires_chi, and replace your text with the bundle's",
    )
    .option("--dry-run", "say what would happen, and change nothing")
    .action((source: string, flags: InstallFlags) =>
      report(cli, (bundles, at) => bundles[name](at, source, flags)),
    );
}

export function bundle(cli: Cli): Command {
  const install = subcommand(
    "install",
    "install a bundle",
    "chi bundle install team.zip",
    "chi bundle install https://example.com/team.git#v2",
  ).argument("<file>", "a folder, an archive or a git URL");
  const upgrade = subcommand(
    "upgrade",
    "upgrade a bundle, and keep your edits",
    "chi bundle upgrade team",
  ).argument("<name>", "an installed bundle, or its new source");
  return new LocalCommand("bundle")
    .description("install and build bundles of memories, rules and a plugin")
    .addHelpText("after", examples("chi bundle install team.zip", "chi bundle status team"))
    .addCommand(installing(cli, "install", install))
    .addCommand(installing(cli, "upgrade", upgrade))
    .addCommand(
      subcommand(
        "uninstall",
        "remove a bundle; its memories go to the trash",
        "chi bundle uninstall team",
      )
        .argument("<name>", "the bundle")
        .option("--force", "even if you edited its memories")
        .action((name: string, flags: { force?: boolean }) =>
          report(cli, (bundles, at) => bundles.uninstall(at, name, flags)),
        ),
    )
    .addCommand(
      subcommand(
        "status",
        "show whether each file is as the bundle has it",
        "chi bundle status team",
      )
        .argument("[name]", "one bundle; by default all")
        .action((name?: string) => report(cli, (bundles, at) => bundles.status(at, name))),
    )
    .addCommand(
      subcommand("list", "list the installed bundles", "chi bundle list")
        .alias("ls")
        .action(() => report(cli, (bundles, at) => bundles.list(at))),
    )
    .addCommand(
      subcommand(
        "build",
        "pack memories as a bundle",
        "chi bundle build --name team --out team.zip style release",
      )
        .argument("[memories...]", "by default, all that no other bundle owns")
        .requiredOption("--name <name>", "the bundle's name")
        .option("--bundle-version <version>", "by default the installed one's, or 0.1.0")
        .option("--description <text>", "one line about it")
        .addOption(scopeOption("whose memories to pack; by default the system's"))
        .option("--out <file>", "a .zip, .tar.gz or .tar, or a new folder; by default NAME.zip")
        .option("--force", "replace an archive that exists")
        .action((memories: string[], { bundleVersion: version, ...flags }: BuildFlags) =>
          report(cli, (bundles, at) => bundles.build(at, { ...flags, version, memories })),
        ),
    );
}
