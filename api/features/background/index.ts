import type { FeatureFactory } from "../../engine/feature.ts";
import { delegateFeature } from "../delegates/feature.ts";
import { peerTools } from "../peers/feature.ts";
import { recapFeature } from "../recap/feature.ts";
import { reminderFeature } from "../reminders/feature.ts";
import { taskFeature } from "../tasks/feature.ts";

export const BACKGROUND_FEATURES: readonly FeatureFactory[] = [
  taskFeature,
  reminderFeature,
  peerTools,
  delegateFeature,
  recapFeature,
];
