import type { FeatureFactory } from "../../engine/feature.ts";
import { fitWindow } from "./fit-window.ts";
import { outputSchema } from "./output-schema.ts";
import { stopRepeats } from "./stop-repeats.ts";
import { wholeAnswers } from "./whole-answers.ts";

/** An answer is made whole before it is validated, and the window is measured after all notes are added. */
export const CONTEXT_FEATURES: readonly FeatureFactory[] = [
  wholeAnswers,
  stopRepeats,
  outputSchema,
  fitWindow,
];
