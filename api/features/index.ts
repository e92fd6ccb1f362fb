import type { FeatureFactory } from "../engine/feature.ts";
import { askUser } from "./ask-user/feature.ts";
import { basicTools } from "./basic-tools/feature.ts";
import { budget } from "./budget/feature.ts";
import { changes } from "./changes/feature.ts";
import { clientTools } from "./client-tools/feature.ts";
import { fitWindow } from "./context/fit-window.ts";
import { outputSchema } from "./context/output-schema.ts";
import { stopRepeats } from "./context/stop-repeats.ts";
import { wholeAnswers } from "./context/whole-answers.ts";
import { dailyCost } from "./daily-cost/feature.ts";
import { delegateDenials } from "./delegates/denials.ts";
import { delegateFeature } from "./delegates/feature.ts";
import { callerInstructions } from "./instructions/caller-instructions.ts";
import { projectInstructions, roleInstructions } from "./instructions/feature.ts";
import { mcp } from "./mcp/index.ts";
import { memoryFeature, memoryFileWatcher } from "./memory/index.ts";
import { peerTools } from "./peers/feature.ts";
import { planFeature } from "./plan/feature.ts";
import { plugins } from "./plugins/index.ts";
import { projectTrust } from "./project/feature.ts";
import { recapFeature } from "./recap/feature.ts";
import { reminderFeature } from "./reminders/feature.ts";
import { sandboxFeature } from "./sandbox/feature.ts";
import { scheduleCondition } from "./schedules/condition.ts";
import { scheduleProposals } from "./schedules/proposals.ts";
import { keepMaskedSecrets } from "./secrets/feature.ts";
import { sessionCommands } from "./session-commands/feature.ts";
import { skillsFeature } from "./skills/feature.ts";
import { stepLimit } from "./step-limit/feature.ts";
import { taskFeature } from "./tasks/feature.ts";
import { toolkits } from "./toolkits/index.ts";
import { until } from "./until/feature.ts";
import { waitOut } from "./wait-out/feature.ts";
import { worktreeFeature } from "./worktree/feature.ts";
import { sandboxedGit } from "./worktree/sandboxed-git.ts";
import { sharedFolderWarning } from "./worktree/shared-folder.ts";

/** What every session is made of. Hooks run in this order, and prompt sections stand in it. */
export const FEATURES: readonly FeatureFactory[] = [
  roleInstructions,
  dailyCost,
  basicTools,
  askUser,
  sessionCommands,
  toolkits,
  sandboxFeature,
  keepMaskedSecrets,
  memoryFeature,
  memoryFileWatcher,
  planFeature,
  taskFeature,
  reminderFeature,
  scheduleProposals,
  peerTools,
  delegateFeature,
  recapFeature,
  // An answer is made whole before it is validated.
  wholeAnswers,
  stopRepeats,
  outputSchema,
  // The window is measured after the features above have added their notes.
  fitWindow,
  // It also waits out what a compaction meets while `fitWindow` recovers.
  waitOut,
  projectTrust,
  plugins,
  mcp,
  clientTools,
  // A sandbox's commits are taken before the turn's changes are recorded.
  sandboxedGit,
  // A condition ends its turn here, so that no poll pays for a worktree's set-up.
  scheduleCondition,
  worktreeFeature,
  sharedFolderWarning,
  // What a file tool wrote is recorded after a hook, such as a formatter, has had its way with it.
  changes,
  // An answer is checked last of all, and even when its step used up the budget.
  until,
  budget,
  stepLimit,
  // After the budget has ended the delegates.
  delegateDenials,
  skillsFeature,
  projectInstructions,
  callerInstructions,
];
