// The rules by which a new session gets its caller's instructions and client tools.

import type { ClientTool } from "../contract/client-tools.ts";
import { LIMITS } from "../contract/limits.ts";
import { Refusal } from "../contract/refusal.ts";
import type { ConfinementSources } from "./confinement-sources.ts";
import { checkSize } from "./prompt-check.ts";

/** Every child inherits them, since they may be rules. A request replaces them, and "" clears. */
export function resolveInstructions(sources: ConfinementSources): string | undefined {
  const { defaults, asked, inherited } = sources;

  const instructions = asked.instructions ?? (inherited ?? defaults).instructions;
  if (!instructions?.trim()) return undefined;

  checkSize("text of `instructions`", instructions, LIMITS.instructions_bytes);
  return instructions;
}

/** A delegate gets none, because the program that runs them follows only its parent. */
export function resolveClientTools(sources: ConfinementSources): ClientTool[] | undefined {
  const { origin, defaults, asked, inherited } = sources;
  if (origin === "delegate") return undefined;

  const tools = asked.client_tools ?? (inherited ?? defaults).client_tools;
  if (!tools?.length) return undefined;

  const limit = LIMITS.client_tools_bytes;
  if (Buffer.byteLength(JSON.stringify(tools)) <= limit) return tools;

  const detail = `\`client_tools\` is over the limit of ${limit} bytes. Give fewer tools.`;
  throw new Refusal("too_large", detail);
}
