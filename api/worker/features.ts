import { BACKGROUND_FEATURES } from "../engine/background/index.ts";
import { CHANGE_FEATURES } from "../engine/changes/index.ts";
import { CONTEXT_FEATURES } from "../engine/context/index.ts";
import type { FeatureFactory } from "../engine/feature.ts";
import { askUser } from "../engine/features/ask-user.ts";
import { basicCommands } from "../engine/features/basic-commands.ts";
import { basicTools } from "../engine/features/basic-tools.ts";
import { movedLines } from "../engine/features/moved-lines.ts";
import { MEMORY_FEATURES } from "../engine/memory/index.ts";
import { TOOLKIT_FEATURES } from "../engine/toolkits/index.ts";
import { PLUGIN_FEATURES } from "../plugins/index.ts";

/** What every session is made of, in the order that their hooks run. */
export const FEATURES: readonly FeatureFactory[] = [
  basicTools,
  askUser,
  basicCommands,
  ...TOOLKIT_FEATURES,
  movedLines,
  ...MEMORY_FEATURES,
  ...CHANGE_FEATURES,
  ...BACKGROUND_FEATURES,
  ...CONTEXT_FEATURES,
  ...PLUGIN_FEATURES,
];
