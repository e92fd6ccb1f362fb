import { unreadSteers } from "../session/state.ts";
import { endTurn, readSteers, type TurnEnding, turnNote } from "../session/turn-events.ts";
import type { AnswerReview } from "./feature.ts";
import { generate, type Step } from "./generate.ts";
import { preparePrompt } from "./prompt.ts";
import type { Run } from "./run.ts";
import { runOpenCalls } from "./tool-calls.ts";

/**
 * Takes a turn from wherever its log stands to its end. All that it needs is in the session's state,
 * so a new turn, one that wakes to an answer and one whose worker died all start at the top.
 */
export async function runTurn(run: Run): Promise<void> {
  const { session } = run;
  for (const feature of session.features) await feature.beforeTurn?.(run);
  if (!session.conversation.prompt) run.commit([await preparePrompt(session)]);

  for (;;) {
    await runOpenCalls(run);
    if (run.turn.steps >= session.config.latest().turn.max_iterations) await offerToContinue(run);
    run.commit(readSteers(session.state));
    run.steersRead();
    for (const feature of session.features) await feature.beforeStep?.(run);

    const step = await generate(run);
    if (!step) continue;
    for (const feature of session.features) await feature.afterReply?.(run, step.added.message);
    if (step.reply.message.tool_calls?.length) run.commit([step.added]);
    else if (await conclude(run, step)) return;
  }
}

/** Returns only if the answer is Continue: any other ends the turn in the batch that records it. */
async function offerToContinue(run: Run): Promise<void> {
  await beforeEnd(run);
  await run.session.ask(
    run.id,
    `continue:${run.session.state.totals.steps}`,
    {
      kind: "continue",
      text: `The turn has taken ${run.turn.steps} steps, which is its limit. Go on?`,
      options: ["Continue", "Stop"],
      effects: ["spend", "deny"],
      multi_select: false,
      allow_freeform: false,
    },
    run.signal,
  );
}

/** Logs a reply that calls no tool, and returns whether the turn ended with it. */
async function conclude(run: Run, step: Step): Promise<boolean> {
  const { state } = run.session;
  const unread = (): boolean => unreadSteers(state).length > 0;
  // Should the turn be interrupted from here on, or the disk be full, it keeps the reply.
  run.partial = step.added;
  const review = unread() ? undefined : await reviewAnswer(run, step);
  if (review && "ending" in review) await beforeEnd(run);
  run.signal.throwIfAborted();
  // No await between this look at the steers and the commit, or one could slip in unread.
  if (review && "ending" in review && !unread()) {
    run.commit(endTurn(state, run.id, { status: "answered", ...review.ending, reply: step.added }));
    return true;
  }
  run.commit(
    review && "again" in review ? [step.added, turnNote(run.id, review.again)] : [step.added],
  );
  run.partial = undefined;
  return false;
}

async function reviewAnswer(run: Run, { reply }: Step): Promise<AnswerReview> {
  const { text } = reply.message;
  let ending: TurnEnding = text.trim()
    ? { status: "answered", text }
    : { status: "no_answer", detail: "The model's reply was empty." };
  for (const feature of run.session.features) {
    const review = await feature.reviewAnswer?.(run, reply, ending);
    if (review && "again" in review) return review;
    ending = { ...ending, ...review?.ending };
  }
  return { ending };
}

export async function beforeEnd(run: Run): Promise<void> {
  for (const feature of run.session.features) await feature.beforeEnd?.(run);
}
