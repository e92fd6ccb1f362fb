import { Argument, type Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, getCommandPath, LocalCommand } from "../options.ts";

const SHELLS = ["bash", "zsh", "fish"] as const;

const loadCompletion = () => import("./shell-completion.ts");

/** `chi completion`: prints the script that a shell loads. */
export function completionCommand(cli: Cli): Command {
  return new LocalCommand("completion")
    .description("print the script that completes chi's commands in a shell")
    .addArgument(new Argument("<shell>", "the shell").choices(SHELLS))
    .addHelpText(
      "after",
      examples(
        'eval "$(chi completion bash)"   # in ~/.bashrc',
        'eval "$(chi completion zsh)"    # in ~/.zshrc, after compinit',
        "chi completion fish > ~/.config/fish/completions/chi.fish",
      ),
    )
    .action(async (shell: (typeof SHELLS)[number]) => {
      const { SCRIPTS } = await loadCompletion();
      cli.out.raw(SCRIPTS[shell]);
    });
}

/** `chi __complete`, which those scripts call with the words typed so far. */
export function candidatesCommand(cli: Cli): Command {
  return new LocalCommand("__complete")
    .argument("[word...]")
    .action(async (words: string[], _, command: Command) => {
      const { completeWords } = await loadCompletion();
      const [root = command] = getCommandPath(command);

      for (const line of await completeWords(cli, root, words)) cli.out.line(line);
    });
}
