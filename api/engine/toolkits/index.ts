import type { FeatureFactory } from "../feature.ts";

export const TOOLKIT_FEATURES: readonly FeatureFactory[] = [];
