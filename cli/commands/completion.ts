import { Argument, type Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, LocalCommand, lineageOf } from "../declare.ts";

export function completion(cli: Cli): Command {
  return new LocalCommand("completion")
    .description("print the script that completes chi's commands in a shell")
    .addArgument(new Argument("<shell>", "the shell").choices(["bash", "zsh", "fish"]))
    .addHelpText(
      "after",
      examples(
        'eval "$(chi completion bash)"   # in ~/.bashrc',
        'eval "$(chi completion zsh)"    # in ~/.zshrc, after compinit',
        "chi completion fish > ~/.config/fish/completions/chi.fish",
      ),
    )
    .action(async (shell: "bash" | "zsh" | "fish") =>
      cli.out.raw((await import("../completion.ts")).SCRIPTS[shell]),
    );
}

/** What those scripts call, with the words typed so far. Having no description, it is not listed. */
export function complete(cli: Cli): Command {
  return new LocalCommand("__complete")
    .argument("[word...]")
    .action(async (words: string[], _, command: Command) => {
      const { candidates } = await import("../completion.ts");
      const [root = command] = lineageOf(command);
      for (const line of await candidates(cli, root, words)) cli.out.line(line);
    });
}
