import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { usageError } from "../failure.ts";
import { type MessageFlags, readMessage } from "../io/stdin.ts";
import { LIMITS } from "../local.ts";
import { collectParagraphs, examples, formatOption } from "../options.ts";
import { forEachSession } from "./each-session.ts";

interface NoteFlags extends MessageFlags {
  source: string;
}

/** `chi note`: leaves text for the next turn of each session. */
export function noteCommand(cli: Cli): Command {
  return new Command("note")
    .description("leave context for a session's next turn, without starting one")
    .argument("<id...>", "sessions")
    .option(
      "-m, --message <text>",
      "the note; what is piped in is quoted above it",
      collectParagraphs,
    )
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
    .action((ids: string[], flags: NoteFlags) => addNote(cli, ids, flags));
}

async function addNote(cli: Cli, ids: string[], flags: NoteFlags): Promise<void> {
  const chi = await cli.connect({ needsWorker: true });

  const message = await readMessage(cli, flags, { limit: LIMITS.note_bytes });
  if (!message) throw usageError("There is no note. Give -m TEXT, or pipe it in.");

  await forEachSession(cli, chi, ids, async (id) => {
    const added = await chi.note(id, { text: message.text, source: flags.source });
    if (cli.json) cli.out.json(added);
    else cli.out.row(id, "noted");
  });
}
