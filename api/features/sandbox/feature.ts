import type { Feature, LiveSession } from "../../engine/feature.ts";
import { offerOutsideSandbox } from "../../tools/execute.ts";
import type { SandboxPolicy } from "../../workspace/sandbox/policy.ts";

/** Tells a sandboxed session's model its limits, and how to ask to run a command beyond them. */
export function sandboxFeature({ workspace }: LiveSession): Feature {
  return {
    promptSection: () => workspace.sandbox && describeLimits(workspace.sandbox),

    offerTools(tools) {
      if (!workspace.sandbox) return tools;
      return tools.map((tool) => (tool.name === "execute" ? offerOutsideSandbox(tool) : tool));
    },
  };
}

function describeLimits(policy: SandboxPolicy): string {
  const { entries } = policy.hosts;
  const writable = policy.mode === "workspace" ? "only your folder and /tmp" : "only /tmp";
  const hosts = entries.length > 0 ? `, and ${entries.join(", ")} through $https_proxy` : "";

  return [
    `You work in a sandbox. You can change ${writable}. The user's other files are hidden, ` +
      "and your home folder is an empty one for caches.",
    `The network has only your own localhost${hosts}.`,
    "Git can commit only if your folder is a worktree that chi made.",
    "If these limits stop your task, say so. For one command, you can ask a person with " +
      "execute's outside_sandbox.",
  ].join("\n");
}
