import type { LiveSession, PromptCommand } from "./feature.ts";

/** Returns the session's commands that stand for messages, as their files are at this moment. */
export async function listPromptCommands({ features }: LiveSession): Promise<PromptCommand[]> {
  const lists = await Promise.all(features.map((feature) => feature.promptCommands?.()));
  return lists.flatMap((commands) => commands ?? []);
}
