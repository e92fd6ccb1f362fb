import type { FeatureFactory } from "../feature.ts";

export const MEMORY_FEATURES: readonly FeatureFactory[] = [];
