import { Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption } from "../declare.ts";
import { usageError } from "../failure.ts";

interface Where {
  dir?: string;
  scope?: "project" | "system";
}

function whereOf(cli: Cli, { dir, scope }: Where): Where {
  const given = dir ?? (cli.remoteName === undefined && scope !== "system" ? "." : undefined);
  if (given === undefined && scope === "project")
    throw usageError("A remote project's memories need --dir.");
  return { dir: given === undefined ? undefined : cli.folder(given, "--dir"), scope };
}

/** `scope/name` as a path and a query: a proxy may not let a slash through in a path's segment. */
function reference(
  cli: Cli,
  given: string,
  flags: Where,
): { path: { name: string }; query: Where } {
  const scope = (["project", "system"] as const).find((each) => given.startsWith(`${each}/`));
  if (scope && flags.scope && scope !== flags.scope)
    throw usageError(`${given} is not in the ${flags.scope} scope.`);
  const name = scope ? given.slice(scope.length + 1) : given;
  if (/^\.*$|\//.test(name))
    throw usageError(`"${given}" is not a memory's name. \`chi memory ls\` lists them.`);
  return { path: { name }, query: whereOf(cli, { ...flags, scope: scope ?? flags.scope }) };
}

async function list(cli: Cli, flags: Where): Promise<void> {
  const query = whereOf(cli, flags);
  const entries = [];
  for await (const entry of (await cli.connect()).list("/v1/memories", { query }))
    entries.push(entry);
  if (cli.json) return cli.out.json(entries);
  if (entries.length === 0) {
    const hint = query.dir
      ? "Ask a session to remember something."
      : "A project's are listed with --dir.";
    return cli.warn(`There are no memories${query.dir ? "" : " in the system scope"}. ${hint}`);
  }
  const rows = entries.map(
    ({ name, scope, date = "", bytes, description, bundle, overlays, indexed, file }) => {
      const marks = [
        bundle && `from ${bundle}`,
        overlays.length > 0 && `overlays: ${overlays.join(", ")}`,
        !indexed && "not in the index",
        !file && "no file",
      ].flatMap((mark) => (mark ? `[${mark}]` : []));
      return [name, scope, date, String(bytes), [description, ...marks].join(" ").trim()];
    },
  );
  cli.out.table([["NAME", "SCOPE", "CHANGED", "BYTES", "DESCRIPTION"], ...rows]);
}

async function show(
  cli: Cli,
  name: string,
  { model, ...flags }: Where & { model?: string },
): Promise<void> {
  const { path, query } = reference(cli, name, flags);
  const found = await (await cli.connect()).call("get", "/v1/memories/{name}", {
    path,
    query: { ...query, model },
  });
  if (cli.json) cli.out.json(found);
  else cli.out.result(found.text);
}

async function remove(cli: Cli, name: string, flags: Where): Promise<void> {
  const input = reference(cli, name, flags);
  const removed = await (await cli.connect()).call("delete", "/v1/memories/{name}", input);
  if (cli.json) cli.out.json(removed);
  else cli.out.line(removed.message);
}

function subcommand(name: string, description: string, example: string): Command {
  return new Command(name)
    .description(description)
    .option("--dir <dir>", "a folder of the project; here, by default the current one")
    .addOption(new Option("--scope <scope>", "only this scope").choices(["project", "system"]))
    .addOption(formatOption())
    .addHelpText("after", examples(example));
}

export function memory(cli: Cli): Command {
  return new Command("memory")
    .description("list, read and remove what the agent remembers")
    .addHelpText("after", examples("chi memory ls", "chi memory show release"))
    .addCommand(
      subcommand(
        "ls",
        "list the project's and the system's memories",
        "chi memory ls --scope project",
      )
        .alias("list")
        .action((flags: Where) => list(cli, flags)),
    )
    .addCommand(
      subcommand("show", "print a memory", "chi memory show system/style --model qwen3")
        .argument("<name>", "NAME or SCOPE/NAME")
        .option("--model <model>", "with this model's overlay")
        .action((name: string, flags: Where & { model?: string }) => show(cli, name, flags)),
    )
    .addCommand(
      subcommand(
        "rm",
        "move a memory and its overlays to the trash",
        "chi memory rm project/release",
      )
        .argument("<name>", "NAME or SCOPE/NAME")
        .action((name: string, flags: Where) => remove(cli, name, flags)),
    );
}
