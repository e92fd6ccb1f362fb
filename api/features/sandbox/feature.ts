import type { SessionSetup } from "../../contract/sessions.ts";
import type { Feature, LiveSession } from "../../engine/feature.ts";
import { offerOutsideSandbox } from "../../tools/execute.ts";
import type { SandboxPolicy } from "../../workspace/sandbox/policy.ts";

/** Tells a sandboxed session's model its limits, and how to ask to run a command beyond them. */
export function sandboxFeature({ workspace, state }: LiveSession): Feature {
  return {
    promptSection: () => workspace.sandbox && describeLimits(workspace.sandbox, state.setup),

    offerTools(tools) {
      if (!workspace.sandbox) return tools;
      return tools.map((tool) => (tool.name === "execute" ? offerOutsideSandbox(tool) : tool));
    },

    // The turn's first snapshot comes next, and the sandbox can start meanwhile.
    beforeTool(_run, _call, { effects }) {
      if (effects.command && !effects.leavesSandbox) workspace.warmUpSandbox();
    },
  };
}

function describeLimits(policy: SandboxPolicy, setup: SessionSetup): string {
  const { entries } = policy.hosts;
  const writable = policy.mode === "workspace" ? "only your folder and /tmp" : "only /tmp";
  const hosts = entries.length > 0 ? `, and ${entries.join(", ")} through $https_proxy` : "";
  const mayCommit = policy.mode === "workspace" && setup.worktree !== undefined;

  const hasApprover = setup.on_ask !== "deny" && !setup.token_limits;
  const wayOut = hasApprover
    ? "For one command, you can ask a person with execute's outside_sandbox."
    : "Nobody is there to approve a command outside the sandbox.";

  return [
    `You work in a sandbox. You can change ${writable}. The user's other files are hidden, ` +
      "and your home folder is an empty one for caches.",
    `The network has only your own localhost${hosts}. web_fetch reaches no other host either.`,
    mayCommit ? "You can commit with git." : "Git is read-only here, so you cannot commit.",
    `If these limits stop your task, say so. ${wayOut}`,
  ].join("\n");
}
