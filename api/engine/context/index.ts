import type { FeatureFactory } from "../feature.ts";

export const CONTEXT_FEATURES: readonly FeatureFactory[] = [];
