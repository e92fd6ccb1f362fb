import type { Feature, LiveSession } from "../../engine/feature.ts";
import { createQueueCommands } from "./queue.ts";
import { createReportCommands } from "./reports.ts";
import { createSettingCommands } from "./settings.ts";

/** The slash commands that are about the session itself, and belong to no other feature. */
export function sessionCommands(session: LiveSession): Feature {
  return {
    commands: () => [
      ...createReportCommands(session),
      ...createSettingCommands(session),
      ...createQueueCommands(session),
    ],
  };
}
