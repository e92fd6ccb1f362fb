import type { Schemas } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption, parseAmount } from "../options.ts";

/** Shorter than the time after which MCP clients usually give up on a call. */
const WAIT_SECONDS = 25;

/** `chi mcp`: offers sessions to another agent, and signs in to the servers that sessions use. */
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

  const login = createSignInCommand("login")
    .description("sign in to an MCP server, with a browser on this machine or another")
    .action(async (server: string) => {
      const [{ logIn }, chi] = await Promise.all([import("../mcp/login.ts"), cli.connect()]);
      report(cli, await logIn(cli, chi, server), `Signed in to ${server}.`);
    });

  const logout = createSignInCommand("logout")
    .description("forget the sign-in to an MCP server")
    .action(async (server: string) => {
      const chi = await cli.connect();
      const signIn = await chi.call("post", "/v1/mcp/logout", { body: { server } });
      report(cli, signIn, `Signed out of ${server}.`);
    });

  return new Command("mcp")
    .description("sign in to MCP servers, or let another agent use chi through MCP")
    .addHelpText("after", examples("chi mcp login tracker", "chi mcp serve"))
    .addCommand(serve)
    .addCommand(login)
    .addCommand(logout);
}

function createSignInCommand(name: string): Command {
  return new Command(name)
    .argument("<server>", "its name in the config, or its URL")
    .addOption(formatOption())
    .addHelpText("after", examples(`chi mcp ${name} tracker`));
}

function report(cli: Cli, signIn: Schemas["McpSignIn"], text: string): void {
  if (cli.json) cli.out.json(signIn);
  else cli.out.line(text);
}
