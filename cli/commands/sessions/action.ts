import type { Chi } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { examples, formatOption } from "../../declare.ts";
import { eachSession } from "../../each-session.ts";

export interface SessionAction<Flags> {
  name: string;
  description: string;
  examples: string[];
  /** Returns what happened in a few words, and what `--format json` prints. */
  act(chi: Chi, id: string, flags: Flags): Promise<[said: string, json: object]>;
}

/** A subcommand that does one thing to each of the sessions that it is given, and prints a line for each. */
export function sessionAction<Flags>(cli: Cli, action: SessionAction<Flags>): Command {
  return new Command(action.name)
    .description(action.description)
    .argument("<id...>", "sessions")
    .addOption(formatOption())
    .addHelpText("after", examples(...action.examples))
    .action(async (ids: string[], flags: Flags) => {
      const chi = await cli.connect();
      await eachSession(cli, chi, ids, async (id) => {
        const [said, json] = await action.act(chi, id, flags);
        if (cli.json) cli.out.json(json);
        else cli.out.table([[id, said]]);
      });
    });
}
