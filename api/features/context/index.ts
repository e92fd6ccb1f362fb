import type { FeatureFactory } from "../../engine/feature.ts";
import { fitWindow } from "./fit-window.ts";
import { outputSchema } from "./output-schema.ts";
import { stopRepeats } from "./stop-repeats.ts";
import { wholeAnswers } from "./whole-answers.ts";

/**
 * The order matters: an answer is made whole before it is validated, and the window is measured
 * after all notes have been added.
 */
export const CONTEXT_FEATURES: readonly FeatureFactory[] = [
  wholeAnswers,
  stopRepeats,
  outputSchema,
  fitWindow,
];
