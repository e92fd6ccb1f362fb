import { limitConfig } from "../../config/session-config.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { mcpServerNames } from "../../gem/config/bundles.ts";

/** Lists the names of a session's servers, wherever they come from. It loads and starts none. */
export function listServerNames({ config, state, features }: LiveSession): string[] {
  const inFiles = features.flatMap((feature) => Object.keys(feature.mcpServers?.()?.servers ?? {}));
  return [...new Set([...mcpServerNames(limitConfig(config.latest(), state.setup)), ...inFiles])];
}
