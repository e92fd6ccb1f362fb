// What a new delegate session is made of.
import { createHash } from "node:crypto";
import type { Delegation } from "../../contract/delegates.ts";
import { type Draft, LOG_FORMAT } from "../../contract/events.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { Disk } from "../../guardrails/disk.ts";
import { newId, uuidFrom } from "../../session/ids.ts";
import { allowedFolder, isWithin } from "../../workspace/folder.ts";
import { repoOf } from "../../workspace/repository.ts";
import { checkTools } from "../toolkits/check-tools.ts";

export interface Job {
  task: string;
  model?: string;
  toolkit?: string;
  /** Absolute. */
  cwd: string;
}

/** The ids come from the call, so that a repeat of it after a crash finds the same child. */
export function delegationFor(parentId: string, call_id: string): Delegation {
  const hash = createHash("sha256").update(`${parentId}:${call_id}`).digest("hex");
  return { session_id: uuidFrom(hash), turn_id: `t_${hash.slice(-16)}`, call_id };
}

function childFolder({ state, config }: LiveSession, cwd: string): string {
  const dir = allowedFolder(config, cwd);
  const disk = new Disk();
  if (!isWithin(dir, state.dir) && repoOf(dir, disk).common !== repoOf(state.dir, disk).common) {
    throw new Error(
      `${dir} is outside this repository. A delegate works in it, or in one of its worktrees.`,
    );
  }
  return dir;
}

/** What the user has taken from the parent stays taken from its child. */
async function childSetup(
  { state, models, config: source }: LiveSession,
  job: Job,
): Promise<SessionSetup> {
  const { model, model_alias, thinking, llm_context, parent_answers, no_tools, muted_memories } =
    state.setup;
  const config = source.latest();
  const toolkit = job.toolkit || config.toolkit.child;
  checkTools(config, { toolkit }, () => false);
  const target = job.model ? await models.resolve(job.model) : undefined;
  return {
    ...(target
      ? { model: target.id, model_alias: target.alias }
      : { model, model_alias, thinking }),
    toolkit,
    llm_context,
    parent_answers,
    no_tools,
    muted_memories,
  };
}

/** A child's first events. Its job is among them, so no child ever exists without one. */
export async function childLog(
  parent: LiveSession,
  { session_id, turn_id }: Delegation,
  job: Job,
): Promise<Draft[]> {
  const dir = childFolder(parent, job.cwd);
  const setup = await childSetup(parent, job);
  return [
    {
      type: "session.created",
      format: LOG_FORMAT,
      session_id,
      dir,
      setup,
      parent_id: parent.state.id,
    },
    { type: "turn.queued", turn_id, message: { id: newId("m"), role: "user", text: job.task } },
  ];
}
