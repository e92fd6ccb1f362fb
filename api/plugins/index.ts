import type { FeatureFactory } from "../engine/feature.ts";

export const PLUGIN_FEATURES: readonly FeatureFactory[] = [];
