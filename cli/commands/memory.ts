import type { Schemas } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { usageError } from "../failure.ts";
import { choiceOption, examples, formatOption } from "../options.ts";

type MemoryEntry = Schemas["MemoryEntry"];

const SCOPES = ["project", "system"] as const;

/** Which memories a command is about, as its flags and as the routes' query. */
interface MemoryLocation {
  dir?: string;
  scope?: (typeof SCOPES)[number];
}

interface ShowFlags extends MemoryLocation {
  model?: string;
}

/** `chi memory` and its subcommands. */
export function memoryCommand(cli: Cli): Command {
  const list = createSubcommand("ls", "chi memory ls --scope project")
    .description("list the project's and the system's memories")
    .alias("list")
    .action((flags: MemoryLocation) => listMemories(cli, flags));

  const show = createSubcommand("show", "chi memory show system/style --model qwen3")
    .description("print a memory")
    .argument("<name>", "NAME or SCOPE/NAME")
    .option("--model <model>", "with this model's overlay")
    .action((name: string, flags: ShowFlags) => showMemory(cli, name, flags));

  const remove = createSubcommand("rm", "chi memory rm project/release")
    .description("move a memory and its overlays to the trash")
    .argument("<name>", "NAME or SCOPE/NAME")
    .action((name: string, flags: MemoryLocation) => removeMemory(cli, name, flags));

  return new Command("memory")
    .description("list, read and remove what the agent remembers")
    .addHelpText("after", examples("chi memory ls", "chi memory show release"))
    .addCommand(list)
    .addCommand(show)
    .addCommand(remove);
}

function createSubcommand(name: string, example: string): Command {
  return new Command(name)
    .option("--dir <dir>", "a folder of the project; here, by default the current one")
    .addOption(choiceOption("--scope <scope>", "only this scope", SCOPES))
    .addOption(formatOption())
    .addHelpText("after", examples(example));
}

async function listMemories(cli: Cli, flags: MemoryLocation): Promise<void> {
  const query = resolveLocation(cli, flags);
  const chi = await cli.connect();

  const memories: MemoryEntry[] = [];
  for await (const memory of chi.list("/v1/memories", { query })) memories.push(memory);
  if (cli.json) return cli.out.json(memories);

  if (memories.length > 0) {
    cli.out.table([["NAME", "SCOPE", "CHANGED", "BYTES", "DESCRIPTION"], ...memories.map(toRow)]);
  } else if (query.dir) {
    cli.warn("There are no memories. Ask a session to remember something.");
  } else {
    cli.warn("There are no memories in the system scope. A project's are listed with --dir.");
  }
}

function toRow(memory: MemoryEntry): string[] {
  const notes = [memory.description];
  if (memory.bundle) notes.push(`[from ${memory.bundle}]`);
  if (memory.overlays.length > 0) notes.push(`[overlays: ${memory.overlays.join(", ")}]`);
  if (!memory.indexed) notes.push("[not in the index]");
  if (!memory.file) notes.push("[no file]");

  const { name, scope, date = "", bytes } = memory;
  return [name, scope, date, String(bytes), notes.join(" ").trim()];
}

async function showMemory(cli: Cli, reference: string, flags: ShowFlags): Promise<void> {
  const { name, location } = parseReference(cli, reference, flags);
  const chi = await cli.connect();

  const query = { ...location, model: flags.model };
  const memory = await chi.call("get", "/v1/memories/{name}", { path: { name }, query });

  if (cli.json) cli.out.json(memory);
  else cli.out.result(memory.text);
}

async function removeMemory(cli: Cli, reference: string, flags: MemoryLocation): Promise<void> {
  const { name, location: query } = parseReference(cli, reference, flags);
  const chi = await cli.connect();

  const removed = await chi.call("delete", "/v1/memories/{name}", { path: { name }, query });

  if (cli.json) cli.out.json(removed);
  else cli.out.line(removed.message);
}

function resolveLocation(cli: Cli, flags: MemoryLocation): MemoryLocation {
  const { scope } = flags;

  let dir = cli.resolveOptionalFolder(flags.dir, "--dir");
  if (scope !== "system") dir ??= cli.currentFolder;

  if (dir === undefined && scope === "project") {
    throw usageError("A remote project's memories need --dir.");
  }
  return { dir, scope };
}

/** Splits `SCOPE/NAME` here, because a proxy may not let a slash through in a path's segment. */
function parseReference(
  cli: Cli,
  reference: string,
  flags: MemoryLocation,
): { name: string; location: MemoryLocation } {
  const scope = SCOPES.find((each) => reference.startsWith(`${each}/`));
  if (scope && flags.scope && scope !== flags.scope) {
    throw usageError(`${reference} is not in the ${flags.scope} scope.`);
  }

  const name = scope ? reference.slice(scope.length + 1) : reference;
  if (/^\.*$|\//.test(name)) {
    throw usageError(`"${reference}" is not a memory's name. \`chi memory ls\` lists them.`);
  }

  return { name, location: resolveLocation(cli, { dir: flags.dir, scope: scope ?? flags.scope }) };
}
