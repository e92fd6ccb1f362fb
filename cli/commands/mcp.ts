import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, parseAmount } from "../options.ts";

/** Shorter than the time after which MCP clients usually give up on a call. */
const WAIT_SECONDS = 25;

/** `chi mcp serve`: offers sessions to another agent. */
export function mcpCommand(cli: Cli): Command {
  const serve = new Command("serve")
    .description("offer sessions as tools to another agent, over MCP on stdin and stdout")
    .option(
      "--wait <seconds>",
      "how long a call waits before it returns a token instead",
      parseAmount,
      WAIT_SECONDS,
    )
    .addHelpText("after", examples("chi mcp serve", "chi mcp serve --remote box"))
    .addHelpText("after", "\nIt always acts as another agent, within parent_answers.")
    .action(async ({ wait }: { wait: number }) => {
      const [{ serveMcp }, chi] = await Promise.all([
        import("../mcp/server.ts"),
        cli.connect({ parent: true }),
      ]);
      await serveMcp(cli, chi, wait);
    });

  return new Command("mcp")
    .description("let another agent use chi through MCP")
    .addHelpText("after", examples("chi mcp serve"))
    .addCommand(serve);
}
