import type { LiveSession, PromptCommand } from "./feature.ts";

/** Returns the session's commands that stand for messages, as their files are at this moment. */
export async function listPromptCommands(session: LiveSession): Promise<PromptCommand[]> {
  const features = session.featuresWith("promptCommands");
  const lists = await Promise.all(features.map((feature) => feature.promptCommands()));
  return lists.flat();
}
