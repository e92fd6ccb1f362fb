import { limitConfig } from "../../config/session-config.ts";
import type { LiveSession, TrustedServers } from "../../engine/feature.ts";
import { mcpServerNames } from "../../gem/config/bundles.ts";

/** Returns the `mcpServers` blocks of the project's files that the user trusts. */
export function listTrustedFiles(session: LiveSession): TrustedServers[] {
  return session.featuresWith("mcpServers").flatMap((feature) => feature.mcpServers() ?? []);
}

/** Lists the names of a session's servers, wherever they come from. It loads and starts none. */
export function listServerNames(session: LiveSession): string[] {
  const config = limitConfig(session.config.latest(), session.state.setup);
  const inFiles = listTrustedFiles(session).flatMap(({ servers }) => Object.keys(servers));
  return [...new Set([...mcpServerNames(config), ...inFiles])];
}
