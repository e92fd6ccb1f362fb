import type { SlashCommand } from "../../contract/sessions.ts";
import type { LiveSession } from "../../engine/feature.ts";

/** Logs the session's commands beyond the built-in ones, if they have changed. /help and completion read them there. */
export function listCommands(session: LiveSession, plugin_commands: SlashCommand[]): void {
  if (JSON.stringify(plugin_commands) === JSON.stringify(session.state.setup.plugin_commands ?? []))
    return;
  session.commit([{ type: "session.updated", setup: { plugin_commands } }]);
}
