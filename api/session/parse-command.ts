export type ParsedCommand =
  { kind: "shell"; command: string } | { kind: "slash"; name: string; args: string };

/** `!ls` and `![ -f x ]` are shell commands. `!!` and a Markdown image, `![alt](url)`, are not. */
const SHELL_COMMAND = /^!(\s*[^\s![]|\[ )/;
/** A command file's name may have dots, and colons between its folders. */
const SLASH_COMMAND = /^\/([\p{L}\p{N}_]+(?:[.:-]+[\p{L}\p{N}_]+)*-*)(?=\s|$)/u;

/** Reads a prompt as `!CMD` or `/NAME ARGS`. The caller checks that a command has that name. */
export function parseCommand(prompt: string): ParsedCommand | undefined {
  const text = prompt.trim();
  if (text === "!rollback") return { kind: "slash", name: "rollback", args: "" };
  if (SHELL_COMMAND.test(text)) return { kind: "shell", command: text.slice(1).trim() };

  const name = SLASH_COMMAND.exec(text)?.[1];
  if (name === undefined) return undefined;

  return { kind: "slash", name: name.toLowerCase(), args: text.slice(name.length + 1).trim() };
}
