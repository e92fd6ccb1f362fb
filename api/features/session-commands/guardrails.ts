import { Refusal } from "../../contract/refusal.ts";
import { sessionInfo } from "../../engine/approval.ts";
import type { Command, LiveSession } from "../../engine/feature.ts";

export function guardrailCommands(session: LiveSession): Command[] {
  return [
    {
      name: "guardrails",
      async run({ args }) {
        const guardrails = await session.guardrails();
        if (!args) return guardrails.describe(sessionInfo(session.state));
        const id = args.match(/^revoke\s+(\S+)$/i)?.[1];
        if (!id) throw new Refusal("invalid_request", "Use /guardrails, or /guardrails revoke ID.");
        if (await guardrails.revoke(id)) return `Revoked ${id}.`;
        throw new Refusal("not_found", `No approval has the id ${id}. /guardrails lists them.`);
      },
    },
  ];
}
