import type { EventDraft } from "../contract/events.ts";
import { type SessionState, unreadSteers } from "../session/state.ts";
import { endTurn, readSteers, type TurnEnding, turnNote } from "../session/turn-events.ts";
import type { AnswerReview, TurnRun } from "./feature.ts";
import { generate, recoverOrThrow, type Step } from "./generate.ts";
import { preparePrompt } from "./prompt.ts";
import type { Run } from "./run.ts";
import { runOpenCalls } from "./tool-calls.ts";

/** The features' joint decision on a reply that calls no tool. */
type Verdict = Exclude<AnswerReview, { kind: "accept" }> | { kind: "accept"; ending: TurnEnding };

/**
 * Takes a turn from wherever its log stands to its end. All that it needs is in the session's
 * state, so a new turn, one that wakes to an answer and one whose worker died all start at the top.
 */
export async function runTurn(run: Run): Promise<void> {
  const { session } = run;
  for (const feature of session.featuresWith("beforeTurn")) await feature.beforeTurn(run);
  if (!session.conversation.prompt) run.commit([await preparePrompt(session)]);

  while (!run.isOver) {
    await runOpenCalls(run);
    for (const feature of session.featuresWith("afterCalls")) {
      const ending = await feature.afterCalls(run);
      if (ending && (await endUnlessSteered(run, ending))) return;
    }

    run.commit(readSteers(session.state));
    run.resetSteerSignals();
    if (!(await prepareStep(run))) continue;

    const step = await generate(run);
    if (!step) continue;
    for (const feature of session.featuresWith("afterReply")) {
      await feature.afterReply(run, step.added.message);
    }

    if (step.reply.message.tool_calls?.length) run.commit([step.added]);
    else await handleAnswer(run, step);
  }
}

/** Tells the features that the turn is about to end, or to wait for a person who may end it. */
export async function announceEnd(run: TurnRun): Promise<void> {
  for (const feature of run.session.featuresWith("beforeEnd")) await feature.beforeEnd(run);
}

/** Returns false when the step must start again. A feature may itself ask the model, and fail. */
async function prepareStep(run: Run): Promise<boolean> {
  try {
    for (const feature of run.session.featuresWith("beforeStep")) await feature.beforeStep(run);
    return true;
  } catch (error) {
    await recoverOrThrow(run, error);
    return false;
  }
}

/** Logs a reply that calls no tool. It ends the turn, unless a steer or a feature has more. */
async function handleAnswer(run: Run, step: Step): Promise<void> {
  // Should the turn be interrupted from here on, or the disk be full, it keeps the reply.
  run.unloggedReply = step.added;
  if (hasUnreadSteers(run.session.state)) return keepGoing(run, [step.added]);

  const verdict = await reviewAnswer(run, step);
  if (verdict.kind === "retry") return keepGoing(run, [step.added, turnNote(run.id, verdict.note)]);
  if (verdict.kind === "defer") return keepGoing(run, [step.added, verdict.event]);

  const hasEnded = await endUnlessSteered(run, { ...verdict.ending, reply: step.added });
  if (!hasEnded) keepGoing(run, [step.added]);
}

async function reviewAnswer(run: Run, { reply }: Step): Promise<Verdict> {
  const { text } = reply.message;
  let ending: TurnEnding = { status: "answered", text };
  if (!text.trim()) ending = { status: "no_answer", detail: "The model's reply was empty." };

  for (const feature of run.session.featuresWith("reviewAnswer")) {
    const review = await feature.reviewAnswer(run, reply, ending);
    if (review && review.kind !== "accept") return review;

    ending = { ...ending, ...review?.ending };
  }
  return { kind: "accept", ending };
}

function keepGoing(run: Run, drafts: EventDraft[]): void {
  run.signal.throwIfAborted();
  run.commit(drafts);
  run.unloggedReply = undefined;
}

/** Returns whether the turn has ended. */
async function endUnlessSteered(run: Run, ending: TurnEnding): Promise<boolean> {
  const { state } = run.session;
  await announceEnd(run);
  run.signal.throwIfAborted();

  // No await may come between this look at the steers and the commit, or one could slip in unread.
  if (hasUnreadSteers(state)) return false;

  run.commit(endTurn(state, run.id, ending));
  return true;
}

function hasUnreadSteers(state: SessionState): boolean {
  return unreadSteers(state).length > 0;
}
