import * as z from "zod";
import type { Delegation } from "../../contract/delegates.ts";
import { newId } from "../../session/ids.ts";
import type { Tool, ToolContext } from "../../tools/tool.ts";
import { boundTool } from "../shared/bound-tool.ts";
import { LONGEST_WAIT_SECONDS, STEERED, WAIT_SECONDS } from "../shared/wait.ts";
import { delegationFor, type Job } from "./child.ts";
import type { Delegates } from "./delegates.ts";
import { followUpReceipt } from "./follow-ups.ts";

const timeout = z.number().min(0).max(LONGEST_WAIT_SECONDS).optional();

function checkRoom(delegates: Delegates, child: string): void {
  const most = delegates.session.config.latest().session.max_children;
  const others = delegates.open.filter(
    (each) => each.session_id !== child && !delegates.hasEnded(each),
  );
  const running = new Set(others.map((each) => each.session_id));
  for (const id of delegates.claimed) if (id !== child) running.add(id);
  if (running.size < most) return;
  throw new Error(
    `At most ${most} delegates may run at once (session.max_children). Wait with delegate_result first.`,
  );
}

/** The latest job of the child that an id or a prefix names. */
function latestJob({ latest }: Delegates, given: string): Delegation {
  const [job, another] = [...latest.values()].filter((each) =>
    each.session_id.startsWith(given.toLowerCase()),
  );
  if (job && !another) return job;
  throw new Error(
    `"${given.slice(0, 64)}" does not name one of your delegates: ${[...latest.keys()].join(", ") || "you have none"}.`,
  );
}

/** The parent's log is written first, so that no child can work without its reply being owed. */
async function startChild(delegates: Delegates, job: Job, callId: string): Promise<Delegation> {
  const { session } = delegates;
  const { state, peers } = session;
  const delegation = delegationFor(state.id, callId);
  if (peers.store.has(delegation.session_id)) return delegation;

  const { session_id: id, turn_id } = delegation;
  const { task, cwd: dir, model, toolkit } = job;
  try {
    await session.createDelegate({
      id,
      parent: state,
      dir,
      model,
      toolkit,
      prepareEvents() {
        if (!state.delegations.has(turn_id)) {
          checkRoom(delegates, id);
          session.commit([{ type: "delegate.started", turn_id: state.turn?.id, delegation }]);
        }
        // Until the child's log exists, only this counts it as running.
        delegates.claimed.add(id);

        // The job is among the child's first events, so no child ever exists without one.
        const message = { id: newId("m"), role: "user", text: task };
        return [{ type: "turn.queued", turn_id, message }];
      },
    });
  } finally {
    delegates.claimed.delete(id);
  }
  return delegation;
}

async function followUp(
  delegates: Delegates,
  given: string,
  prompt: string,
  call_id: string,
): Promise<Delegation> {
  const { session, claimed } = delegates;
  const earlier = delegates.open.find((each) => each.call_id === call_id);
  if (earlier) return earlier;
  const { session_id } = latestJob(delegates, given);
  checkRoom(delegates, session_id);
  claimed.add(session_id);
  try {
    const receipt = followUpReceipt(session.state.id, call_id);
    const { turn_id = "" } = await session.peers.order(session_id, {
      type: "send",
      prompt,
      delivery: "queue",
      receipt,
    });
    const delegation = { session_id, turn_id, call_id };
    session.commit([{ type: "delegate.started", turn_id: session.state.turn?.id, delegation }]);
    return delegation;
  } finally {
    claimed.delete(session_id);
  }
}

function stillWorking(jobs: Delegation[]): string {
  return jobs
    .map((job) => `Delegate ${job.session_id} is working. delegate_result waits for its reply.`)
    .join("\n");
}

/** Waits for the first of these jobs to end, and returns its reply. */
async function collect(
  delegates: Delegates,
  jobs: Delegation[],
  seconds: number,
  context: ToolContext,
): Promise<string> {
  const { session } = delegates;
  const { callId, signal } = context;
  const owed = (job: Delegation): Delegation | undefined =>
    session.state.delegations.get(job.turn_id);
  const ended = await delegates.wait(
    { seconds, signal },
    () =>
      jobs.find((job) => owed(job)?.collected_by === callId) ??
      jobs.find((job) => delegates.hasEnded(job)),
  );
  if (typeof ended === "string")
    return `${ended === "steered" ? STEERED : "The wait timed out."}\n${stillWorking(jobs)}`;
  if (owed(ended) && !owed(ended)?.collected_by) {
    const delegation = { ...ended, collected_by: callId };
    session.commit([{ type: "delegate.reported", turn_id: session.state.turn?.id, delegation }]);
  }
  return delegates.reply(ended);
}

const delegate = boundTool({
  name: "delegate",
  description:
    "Give a task to a child agent, which knows nothing of this conversation, and get its reply. " +
    "Calls run side by side. With wait false the reply comes later; session continues an earlier child.",
  parameters: z.object({
    task: z.string().min(1),
    session: z.string().optional(),
    model: z.string().optional(),
    cwd: z.string().optional(),
    toolkit: z.string().optional(),
    wait: z.boolean().optional(),
    timeout: timeout.describe("Seconds"),
  }),
  parallel: true,
  resumable: true,
  async run(
    delegates: Delegates,
    { session, wait = true, timeout = WAIT_SECONDS, ...job },
    context,
  ) {
    if (session && (job.model || job.cwd || job.toolkit)) {
      throw new Error(
        "An earlier child keeps its model, cwd and toolkit. Leave them out, or leave out session.",
      );
    }
    const delegation = session
      ? await followUp(delegates, session, job.task, context.callId)
      : await startChild(
          delegates,
          { ...job, cwd: context.workspace.resolvePath(job.cwd) },
          context.callId,
        );
    return wait ? collect(delegates, [delegation], timeout, context) : stillWorking([delegation]);
  },
});

const result = boundTool({
  name: "delegate_result",
  description: "Wait for a delegate's reply; with no session, for the next of any.",
  parameters: z.object({ session: z.string().optional(), timeout }),
  resumable: true,
  run(delegates: Delegates, { session, timeout = WAIT_SECONDS }, context) {
    const named = session ? latestJob(delegates, session) : [...delegates.latest.values()].at(-1);
    if (!named) throw new Error("You have no delegates. Start one with delegate.");
    const jobs = delegates.open.filter((job) => !session || job.session_id === named.session_id);
    if (jobs.length === 0)
      return `No reply is outstanding. The last one was:\n${delegates.reply(named)}`;
    delegates.relay.unshelve();
    return collect(delegates, jobs, timeout, context);
  },
});

export function delegateTools(delegates: Delegates): Tool[] {
  return [delegate(delegates), result(delegates)];
}
