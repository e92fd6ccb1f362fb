import { isAbsolute, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import type { AgentFlags } from "../acp/agent.ts";
import type { FolderPair } from "../acp/folders.ts";
import type { Cli } from "../cli.ts";
import { usageError } from "../failure.ts";
import { examples } from "../options.ts";
import { newSessionOptions } from "../turns/new-session.ts";

/** `chi acp`: lets an editor drive sessions. */
export function acpCommand(cli: Cli): Command {
  const map = new Option(
    "--map <here=there>",
    "with --remote, where a folder of the editor's is on the remote; repeatable",
  );

  const command = new Command("acp")
    .description("be an editor's agent, over the Agent Client Protocol on stdin and stdout")
    .addOption(map.argParser(collectFolderPair).conflicts("dir"))
    .option("--no-editor-mcp", "leave out the MCP servers that the editor offers");
  for (const option of newSessionOptions()) command.addOption(option);

  return command
    .addHelpText(
      "after",
      examples(
        "chi acp",
        "chi acp --worktree --sandbox workspace",
        "chi acp --remote box --map /home/me/code=/srv/code",
      ),
    )
    .addHelpText("after", "\nAn editor runs this command, and names each session's folder.")
    .action(async (flags: AgentFlags) => {
      if (flags.map && !cli.isRemote) throw usageError("--map needs --remote.");

      const { serveAgent } = await import("../acp/serve.ts");
      await serveAgent(cli, flags);
    });
}

function collectFolderPair(value: string, earlier: FolderPair[] = []): FolderPair[] {
  // A folder's name may hold `=`, so the split is where the second absolute path starts.
  const [, here = "", there = ""] = /^(.+?)=(\/.*)$/s.exec(value) ?? [];
  if (!isAbsolute(here)) throw new InvalidArgumentError("It takes two absolute paths, HERE=THERE.");

  return [...earlier, { here: resolve(here), there: resolve(there) }];
}
