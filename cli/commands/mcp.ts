import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { amount, examples } from "../declare.ts";

/** Shorter than the time after which MCP clients usually give up on a call. */
const WAIT_SECONDS = 25;

export function mcp(cli: Cli): Command {
  const serve = new Command("serve")
    .description("offer sessions as tools to another agent, over MCP on stdin and stdout")
    .option(
      "--wait <seconds>",
      "how long a call waits before it returns a token instead",
      amount,
      WAIT_SECONDS,
    )
    .addHelpText("after", examples("chi mcp serve", "chi mcp serve --remote box"))
    .addHelpText("after", "\nIt always acts as another agent, within parent_answers.")
    .action(async ({ wait }: { wait: number }) => {
      const [{ serveMcp }, chi] = await Promise.all([
        import("../mcp/mcp-serve.ts"),
        cli.connect({ parent: true }),
      ]);
      await serveMcp(cli, chi, wait);
    });
  return new Command("mcp")
    .description("let another agent use chi through MCP")
    .addHelpText("after", examples("chi mcp serve"))
    .addCommand(serve);
}
