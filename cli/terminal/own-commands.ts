import type { Schemas } from "chi-sdk";

const own = (name: string, summary: string): Schemas["SlashCommand"] => ({
  name,
  usage: `/${name}`,
  summary,
});

/** The commands that the terminal runs itself. */
export const OWN_COMMANDS = [
  own("cancel", "Cancel the running turn"),
  own("dismiss", "Decline to answer the open question"),
  own("earlier", "Show the messages before the first one here"),
  own("detach", "Leave; the session goes on"),
  own("exit", "The same as /detach"),
  own("quit", "The same as /detach"),
];

/** What the session's own /help cannot know. */
export const OWN_HELP = OWN_COMMANDS.map(
  ({ usage, summary }) => `${usage.padEnd(10)}${summary}`,
).join("\n");

export const isLeaving = (line: string): boolean => /^\/(detach|exit|quit)$/i.test(line);
export const isEarlier = (line: string): boolean => /^\/earlier$/i.test(line);
