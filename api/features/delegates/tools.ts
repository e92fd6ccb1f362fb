import * as z from "zod";
import type { Delegation } from "../../contract/delegates.ts";
import { locate } from "../../tools/file-access.ts";
import type { Tool, ToolContext } from "../../tools/tool.ts";
import { boundTool } from "../shared/bound-tool.ts";
import { DEFAULT_WAIT_SECONDS, MAX_WAIT_SECONDS, WAIT_ENDINGS } from "../shared/wait.ts";
import type { Delegates } from "./delegates.ts";

const Timeout = z.number().min(0).max(MAX_WAIT_SECONDS).optional();

const DelegateArguments = z.object({
  task: z.string().min(1),
  session: z.string().optional(),
  model: z.string().optional(),
  cwd: z.string().optional(),
  toolkit: z.string().optional(),
  worktree: z.boolean().optional().describe("Its own branch, from your last commit"),
  wait: z.boolean().optional(),
  timeout: Timeout.describe("Seconds"),
});

const delegateTool = boundTool({
  name: "delegate",
  description:
    "Give a task to a child agent, which knows nothing of this conversation, and get its reply. " +
    "Calls run side by side. With wait false the reply comes later; " +
    "session continues an earlier child.",
  parameters: DelegateArguments,
  parallel: true,
  resumable: true,

  async run(delegates: Delegates, args, context) {
    const { wait = true, timeout = DEFAULT_WAIT_SECONDS } = args;
    const job = await startJob(delegates, args, context);

    if (!wait) return describeRunningJobs([job]);
    return collectReply(delegates, [job], timeout, context);
  },
});

const resultTool = boundTool({
  name: "delegate_result",
  description: "Wait for a delegate's reply; with no session, for the next of any.",
  parameters: z.object({ session: z.string().optional(), timeout: Timeout }),
  resumable: true,

  run(delegates: Delegates, { session, timeout = DEFAULT_WAIT_SECONDS }, context) {
    const latest = session
      ? delegates.requireLatestJob(session)
      : [...delegates.latestJobs.values()].at(-1);
    if (!latest) throw new Error("You have no delegates. Start one with delegate.");

    const jobs = delegates.openJobs.filter(
      (job) => !session || job.session_id === latest.session_id,
    );
    if (jobs.length === 0) {
      return `No reply is outstanding. The last one was:\n${delegates.formatReply(latest)}`;
    }

    delegates.relay.resumePostponed();
    return collectReply(delegates, jobs, timeout, context);
  },
});

export function createDelegateTools(delegates: Delegates): Tool[] {
  return [delegateTool(delegates), resultTool(delegates)];
}

/** Gives the task to the child that `session` names, or else to a new one. */
async function startJob(
  delegates: Delegates,
  { task, session, model, cwd, toolkit, worktree }: z.infer<typeof DelegateArguments>,
  { workspace, callId }: ToolContext,
): Promise<Delegation> {
  if (!session) {
    const dir = workspace.resolvePath(cwd);

    // Why a folder is refused later would tell whether it exists.
    if (workspace.sandbox) await locate(dir, "read", workspace);
    return delegates.startChild({ task, model, toolkit, worktree, dir }, callId);
  }

  if (model || cwd || toolkit || worktree) {
    throw new Error(
      "An earlier child keeps its model, cwd and toolkit, and any worktree. " +
        "Leave them out, or leave out session.",
    );
  }
  return delegates.sendFollowUp(session, task, callId);
}

/** Waits for the first of these jobs to end, and returns its reply. */
async function collectReply(
  delegates: Delegates,
  jobs: Delegation[],
  seconds: number,
  { callId, signal }: ToolContext,
): Promise<string> {
  const { session } = delegates;
  const { delegations } = session.state;

  const result = await delegates.wait({ seconds, signal }, () => {
    // After a crash, this call returns the reply that it had already chosen.
    const chosen = jobs.find((job) => delegations.get(job.turn_id)?.collected_by === callId);
    return chosen ?? jobs.find((job) => delegates.hasEnded(job));
  });
  if (result.kind !== "found") return `${WAIT_ENDINGS[result.kind]}\n${describeRunningJobs(jobs)}`;

  const job = result.value;
  const owed = delegations.get(job.turn_id);
  if (owed && !owed.collected_by) {
    const delegation = { ...job, collected_by: callId };
    session.commit([{ type: "delegate.reported", turn_id: session.state.turn?.id, delegation }]);
  }
  return delegates.formatReply(job);
}

function describeRunningJobs(jobs: Delegation[]): string {
  return jobs
    .map((job) => `Delegate ${job.session_id} is working. delegate_result waits for its reply.`)
    .join("\n");
}
