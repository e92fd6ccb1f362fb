import type { Feature, LiveSession } from "../../engine/feature.ts";
import { guardrailCommands } from "./guardrails.ts";
import { queueCommands } from "./queue.ts";
import { reportCommands } from "./reports.ts";
import { settingCommands } from "./settings.ts";

export function basicCommands(session: LiveSession): Feature {
  const groups = [reportCommands, settingCommands, queueCommands, guardrailCommands];
  return { commands: () => groups.flatMap((group) => group(session)) };
}
