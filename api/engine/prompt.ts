// The start of every request, which hosts cache: the system prompt, the tools and their settings.
import { sha256Hex } from "../base/hash.ts";
import type { EventDraft } from "../contract/events.ts";
import type { ToolSpec } from "../contract/messages.ts";
import { thinkingLevel } from "../models/hosts/target.ts";
import type { ModelTarget } from "../models/types.ts";
import type { Conversation } from "../session/conversation.ts";
import type { LiveSession } from "./feature.ts";

/** The tools of the last prompt that this process made. */
let lastSpecs: ToolSpec[] = [];

/**
 * Collects the system prompt and the tool schemas from the features. They are logged and then
 * reused, so that a wake never changes the prefix that a host has cached.
 */
export async function preparePrompt(session: LiveSession): Promise<EventDraft<"context.prepared">> {
  const authors = session.featuresWith("promptSection");
  const sections = await Promise.all(authors.map((feature) => feature.promptSection()));

  let tools = [...session.tools().values()];
  for (const feature of session.featuresWith("offerTools")) tools = feature.offerTools(tools);

  return {
    type: "context.prepared",
    system: sections.filter(Boolean).join("\n\n"),
    tools: shareSpecs(tools.map((tool) => tool.spec())),
  };
}

/** Most sessions are offered the same tools. As one list, they are measured and encoded once. */
function shareSpecs(specs: ToolSpec[]): ToolSpec[] {
  const isSame = specs.length === lastSpecs.length && specs.every(isAsInLastPrompt);

  if (!isSame) lastSpecs = specs;
  return lastSpecs;
}

function isAsInLastPrompt({ name, description, parameters }: ToolSpec, index: number): boolean {
  const last = lastSpecs[index];
  return last?.name === name && last.description === description && last.parameters === parameters;
}

/**
 * Returns a hash of what the config says about the form of a request's prefix. Stored replies
 * carry it, so its parts and their order must not change.
 */
export function hashPrefixSettings(session: LiveSession, target: ModelTarget): string {
  const config = session.config.latest();
  const { host, settings } = target;

  const parts = [
    config.hosts[host]?.api,
    config.hosts[host]?.dialect,
    thinkingLevel(config, target, session.state.setup.thinking),
    settings.reasoning_history ?? "all",
    settings.vision === false,
    settings.sampling?.chat_template_kwargs,
  ];
  return sha256Hex(JSON.stringify(parts)).slice(0, 8);
}

/** Whether this model's last reply was asked for under other settings, with no rewrite since. */
export function havePrefixSettingsChanged(
  { messages, rewrittenBefore }: Conversation,
  model: string,
  hash: string,
): boolean {
  const index = messages.findLastIndex(({ role }) => role === "assistant");
  if (index < rewrittenBefore) return false;

  const last = messages[index];
  if (last?.model !== model || last.settings_hash === undefined) return false;
  return last.settings_hash !== hash;
}
