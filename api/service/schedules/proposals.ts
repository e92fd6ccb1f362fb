// Turns a model's proposal into a schedule. Its runs are turns of the session that proposed it, so
// they are confined exactly as that is.
import { sha256Hex } from "../../base/hash.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { CreateScheduleRequest, Schedule } from "../../contract/schedules.ts";
import type { Receipt, Sender } from "../../contract/sender.ts";
import type { ScheduleProposal } from "../../engine/feature.ts";
import { uuidFrom } from "../../session/ids.ts";
import type { SessionState } from "../../session/state.ts";
import type { Maker } from "../../store/schedule-file.ts";
import { getScheduleStore } from "../../store/schedule-store.ts";
import { Tokens } from "../../store/tokens.ts";
import type { CreateContext } from "../create-session.ts";
import { presentSchedule } from "./find.ts";
import { checkRoom, createSchedule, draftSchedule } from "./schedules.ts";

/** Whoever approves, the model gets no more than the scope `send`, and stays another agent. */
const MODEL_RIGHTS = { scope: "send", parent: true };

/** Returns the schedule that a proposal would make, or has made. Throws if it cannot be made. */
export async function previewProposal(
  context: CreateContext,
  proposal: ScheduleProposal,
): Promise<Schedule> {
  const { store } = context;
  const made = getScheduleStore(store).read(uuidFrom(getReceipt(proposal).key));
  if (made) return presentSchedule(store, made);

  const maker = getOwner(proposal.session) ?? { by: { token: "local", ...MODEL_RIGHTS } };
  const { schedule } = await draftSchedule(context, getRequest(proposal), maker);
  checkRoom(store, schedule);
  return presentSchedule(store, schedule);
}

/**
 * Creates the schedule, once however often it is called. It ends with the confined token that owns
 * the session or, if none does, with the token of the person who approved it.
 */
export function acceptProposal(
  context: CreateContext,
  proposal: ScheduleProposal,
  approver: Sender,
): Promise<Schedule> {
  const maker = getOwner(proposal.session) ?? getApprover(context, approver);
  return createSchedule(context, getRequest(proposal), maker, getReceipt(proposal));
}

function getRequest({ request, session }: ScheduleProposal): CreateScheduleRequest {
  return { ...request, session_id: session.id };
}

function getReceipt({ session, callKey }: ScheduleProposal): Receipt {
  const key = sha256Hex(`${session.id} ${callKey}`).slice(0, 32);
  return { key, request: key };
}

function getOwner({ setup }: SessionState): Maker | undefined {
  const { owner_token_id: token_id, token_limits } = setup;
  if (token_id === undefined || !token_limits) return undefined;

  return { by: { token: token_limits.token, ...MODEL_RIGHTS, confined: token_id }, token_id };
}

/** The log has only a token's name, and a worker cannot tell which file holds the main one. */
function getApprover({ store }: CreateContext, { token }: Sender): Maker {
  const by = { token, ...MODEL_RIGHTS };

  const token_id = new Tokens(store.stateDir).findNamedId(token);
  if (token_id !== undefined) return { by, token_id };
  if (token === "local" || token === "main") return { by };

  throw new Refusal("forbidden", `The token "${token}", which approved this, has been revoked.`);
}
