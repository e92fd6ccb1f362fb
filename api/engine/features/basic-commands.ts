import { guardrailCommands } from "../commands/guardrails.ts";
import { queueCommands } from "../commands/queue.ts";
import { reportCommands } from "../commands/reports.ts";
import { settingCommands } from "../commands/settings.ts";
import type { Feature, LiveSession } from "../feature.ts";

export function basicCommands(session: LiveSession): Feature {
  const groups = [reportCommands, settingCommands, queueCommands, guardrailCommands];
  return { commands: () => groups.flatMap((group) => group(session)) };
}
