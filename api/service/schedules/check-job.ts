// Judges a schedule's job when it is given, so that a mistake is found now and not at 03:00.

import { fromHome } from "../../config/paths.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { ScheduleSessionRequest } from "../../contract/schedules.ts";
import type { Sender } from "../../contract/sender.ts";
import { withoutSecrets } from "../../models/secrets.ts";
import type { StoredSchedule } from "../../store/schedule-file.ts";
import { findSource } from "../../workspace/worktrees/source.ts";
import { checkConfinedRequest, resolveSessionId } from "../confined/access.ts";
import { type CreateContext, planSession } from "../create-session.ts";
import { checkPrompt, checkSize } from "../prompt-check.ts";
import { checkModelHasPrice } from "../turn-limits.ts";

/** A schedule is read whole at each of its due times. */
const MAX_JOB_BYTES = 512 * 1024;

export const JOB_FIELDS = [
  "prompt",
  "if",
  "session",
  "session_id",
  "budget",
  "until",
  "until_rounds",
] as const;

/** What a run does, and where. */
export type Job = Pick<StoredSchedule, (typeof JOB_FIELDS)[number]>;

export interface CheckedJob {
  /** With the whole id of its session, or the whole path of its folder. */
  job: Job;
  warnings: string[];
}

/** Refuses a job that `by` could not start now. It creates nothing. */
export async function checkJob(context: CreateContext, by: Sender, job: Job): Promise<CheckedJob> {
  const { prompt, session, session_id, budget, until, until_rounds } = job;
  const caller = { api: context, by };

  checkSize("schedule's job", JSON.stringify(job), MAX_JOB_BYTES);
  const output_schema = session?.output_schema;
  await checkPrompt({ prompt, until, until_rounds, output_schema }, by);
  checkConfinedRequest(caller, "sendTurn", { sessionId: undefined, json: { budget } });

  if (session && session_id === undefined) {
    checkConfinedRequest(caller, "createSession", { sessionId: undefined, json: session });
    const placed = { ...session, dir: fromHome(session.dir, context.config.paths) };
    const warnings = await checkNewSession(context, by, placed, job);
    return { job: { ...job, session: placed }, warnings };
  }

  if (session_id !== undefined && !session) {
    const id = resolveSessionId(caller, session_id);
    await checkModelHasPrice(context.models, { ...context.store.view(id).state.setup, budget });
    return { job: { ...job, session_id: id }, warnings: [] };
  }

  const detail = "Give either `session`, for a new one at each run, or `session_id` (--session).";
  throw new Refusal("invalid_request", detail);
}

async function checkNewSession(
  context: CreateContext,
  by: Sender,
  request: ScheduleSessionRequest,
  { budget }: Job,
): Promise<string[]> {
  const origin = { kind: "new", dir: request.dir, request } as const;
  const { folder, setup, wanted, warnings } = await planSession(context, { origin, by });

  await checkModelHasPrice(context.models, { ...setup, budget });
  if (wanted && !wanted.isDefault && !folder.current) {
    await findSource(folder.dir, withoutSecrets(context.env, context.config.latest()));
  }
  return warnings;
}
