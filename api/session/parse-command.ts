export type ParsedCommand = { shell: string } | { name: string; args: string };

/** What a prompt would be as a command. Whether there is one of that name is for the caller to see. */
export function parseCommand(prompt: string): ParsedCommand | undefined {
  const text = prompt.trim();
  if (text === "!rollback") return { name: "rollback", args: "" };
  if (/^!\s*[^\s![]/.test(text) || text.startsWith("![ ")) return { shell: text.slice(1).trim() };
  const name = text.match(/^\/([a-z][\w-]*)(?=\s|$)/i)?.[1];
  return name === undefined
    ? undefined
    : { name: name.toLowerCase(), args: text.slice(name.length + 1).trim() };
}
