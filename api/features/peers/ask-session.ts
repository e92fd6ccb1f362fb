import * as z from "zod";
import { LIMITS } from "../../contract/limits.ts";
import type { Outcome } from "../../contract/turns.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { getOutcome } from "../../session/outcome.ts";
import { isSandboxed } from "../../workspace/sandbox/create-policy.ts";
import { boundTool } from "../shared/bound-tool.ts";
import { createCallReceipt, isCallReceiptOf } from "../shared/call-receipt.ts";
import { waitForWork } from "../shared/wait.ts";
import { resolvePeer } from "./reach.ts";

const WAIT_SECONDS = 25;
/** Starts the `source` of a message that another session's model sent. */
const SESSION_SOURCE = "session ";

/** The turn in which another session answers. The model's token is these two, joined by a colon. */
interface Asked {
  sessionId: string;
  turnId: string;
}

export const askSessionTool = boundTool({
  name: "ask_session",
  description:
    "Ask another session a question, which it answers in a turn of its own. If that takes over " +
    `${WAIT_SECONDS} s you get a token: give only that to wait again.`,
  parameters: z.object({
    session: z.string().optional(),
    question: z.string().optional(),
    token: z.string().optional(),
  }),
  resumable: true,

  async run(self: LiveSession, { session, question, token }, { callId, signal }) {
    if (token && !session && !question) return waitForAnswer(self, findAsked(self, token), signal);
    if (token || !session || !question?.trim()) {
      throw new Error("Give session and question, or else only token.");
    }
    return waitForAnswer(self, await ask(self, session, question, callId), signal);
  },
});

async function ask(
  self: LiveSession,
  given: string,
  question: string,
  callId: string,
): Promise<Asked> {
  const { peers, state } = self;
  if (Buffer.byteLength(question) > LIMITS.note_bytes) {
    throw new Error(`A question may hold at most ${LIMITS.note_bytes} bytes.`);
  }
  checkMayAsk(self);

  const sessionId = await resolvePeer(self, given);
  if (sessionId === state.id) throw new Error("That is this session. list_sessions shows others.");

  const { stopped, setup } = peers.store.view(sessionId).state;
  if (stopped || setup.archived) {
    throw new Error("That session was stopped or archived, and only the user should wake it.");
  }

  const { turn_id: turnId = "" } = await peers.order(sessionId, {
    type: "send",
    prompt: `[A question from session ${state.id}, not from the user. Answer it.]\n${question}`,
    source: SESSION_SOURCE + state.id,
    delivery: "queue",
    receipt: createCallReceipt(state.id, callId),
  });
  return { sessionId, turnId };
}

/** A question starts a turn under the other session's rules, which may be looser. */
function checkMayAsk(self: LiveSession): void {
  const { state } = self;
  if (isSandboxed(state.setup)) {
    throw new Error(
      "A sandboxed session cannot start a turn in another. Use delegate for your own delegates, " +
        "or send_note for your parent.",
    );
  }

  const turn = state.turnsById.get(state.turn?.id ?? "");
  if (turn?.spending?.budget) {
    throw new Error("This turn has a budget, which another session's would not count against.");
  }

  // Otherwise two sessions could keep each other at work for ever.
  const input = turn && self.read(turn.inputSeq);
  if (input && "message" in input && input.message.source?.startsWith(SESSION_SOURCE)) {
    throw new Error("You are answering another session's question. Answer with what you know.");
  }
}

/** A token is good only in the session that asked. */
function findAsked({ peers: { store }, state }: LiveSession, token: string): Asked {
  const [sessionId = "", turnId = ""] = token.trim().split(":");
  const mayLook = !isSandboxed(state.setup) && z.uuid().safeParse(sessionId).success;
  const receipts = mayLook && store.has(sessionId) ? store.view(sessionId).state.receipts : [];

  const isOwn = [...receipts].some(
    ([key, { accepted }]) => isCallReceiptOf(state.id, key) && accepted.turn_id === turnId,
  );
  if (!isOwn) throw new Error("That token is for no question of yours, or its session is gone.");
  return { sessionId, turnId };
}

async function waitForAnswer(
  self: LiveSession,
  { sessionId, turnId }: Asked,
  signal: AbortSignal,
): Promise<string> {
  const { peers } = self;
  const readOutcome = (): Outcome =>
    getOutcome(peers.store.view(sessionId), { cursor: 0, turn_id: turnId });

  const result = await waitForWork(self, {
    seconds: WAIT_SECONDS,
    signal,
    watch: (onChange) => peers.watch(sessionId, onChange, { wake: true }),
    find() {
      const outcome = readOutcome();
      return outcome.status === "running" ? undefined : outcome;
    },
  });

  const again = `To wait again, call ask_session with the token ${sessionId}:${turnId}`;
  if (result.kind !== "found") return `Session ${sessionId} has not answered yet. ${again}`;

  const { status, text, detail } = result.value;
  if (status === "question") return `Session ${sessionId} waits for a person's answer. ${again}`;
  if (status === "answered") return `Session ${sessionId} answers:\n${text}`;
  throw new Error(
    `Session ${sessionId} gave no answer: its turn ended as ${status}. ${detail ?? ""}`,
  );
}
