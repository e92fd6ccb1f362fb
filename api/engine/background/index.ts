import type { FeatureFactory } from "../feature.ts";

export const BACKGROUND_FEATURES: readonly FeatureFactory[] = [];
