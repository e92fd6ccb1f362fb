import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption, paragraphs } from "../declare.ts";
import { eachSession } from "../each-session.ts";
import { usageError } from "../failure.ts";
import { LIMITS } from "../local.ts";
import { type MessageFlags, readMessage } from "../stdin.ts";

interface Flags extends MessageFlags {
  source: string;
}

async function run(cli: Cli, ids: string[], flags: Flags): Promise<void> {
  const chi = await cli.connect({ sends: true });
  const message = await readMessage(cli, flags, { limit: LIMITS.note_bytes });
  if (!message) throw usageError("There is no note. Give -m TEXT, or pipe it in.");
  await eachSession(cli, chi, ids, async (id) => {
    const added = await chi.note(id, { text: message.text, source: flags.source });
    if (cli.json) cli.out.json(added);
    else cli.out.table([[id, "noted"]]);
  });
}

export function note(cli: Cli): Command {
  return new Command("note")
    .description("leave context for a session's next turn, without starting one")
    .argument("<id...>", "sessions")
    .option("-m, --message <text>", "the note; what is piped in is quoted above it", paragraphs)
    .option("--stdin", "wait for stdin however slow it is")
    .option("--source <name>", "where it comes from, as the model is told", "cli")
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples(
        'chi note 3f6c -m "The deploy finished"',
        "tail build.log | chi note 3f6c --source ci",
      ),
    )
    .action((ids: string[], flags: Flags) => run(cli, ids, flags));
}
