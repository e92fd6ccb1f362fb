import { createHash } from "node:crypto";
import type { Config } from "../config/schema.ts";
import { thinkingLevel } from "../models/hosts/target.ts";
import type { ModelTarget } from "../models/types.ts";
import type { Conversation } from "../session/conversation.ts";

/** Stands for what config.yml says about the form of a request's prefix. Its parts and their order must not change. */
export function settingsHash(
  config: Config,
  target: ModelTarget,
  ownThinking: string | undefined,
): string {
  const { host, settings } = target;
  const parts = [
    config.hosts[host]?.api,
    config.hosts[host]?.dialect,
    thinkingLevel(config, target, ownThinking),
    settings.reasoning_history ?? "all",
    settings.vision === false,
    settings.sampling?.chat_template_kwargs,
  ];
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 8);
}

/** Whether this model's last reply was asked for under other settings, with no break logged since. */
export function settingsChanged(
  { messages, rewrittenBefore }: Conversation,
  model: string,
  hash: string,
): boolean {
  const index = messages.findLastIndex(({ role }) => role === "assistant");
  const last = index < rewrittenBefore ? undefined : messages[index];
  return last?.model === model && (last.settings_hash ?? hash) !== hash;
}
