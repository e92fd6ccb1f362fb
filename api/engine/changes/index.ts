import type { FeatureFactory } from "../feature.ts";

export const CHANGE_FEATURES: readonly FeatureFactory[] = [];
