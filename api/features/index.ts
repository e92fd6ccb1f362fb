import type { FeatureFactory } from "../engine/feature.ts";
import { askUser } from "./ask-user/feature.ts";
import { BACKGROUND_FEATURES } from "./background/index.ts";
import { basicTools } from "./basic-tools/feature.ts";
import { movedLines } from "./basic-tools/moved-lines.ts";
import { CHANGE_FEATURES } from "./changes/feature.ts";
import { CONTEXT_FEATURES } from "./context/index.ts";
import { mcp } from "./mcp/index.ts";
import { MEMORY_FEATURES } from "./memory/index.ts";
import { plugins } from "./plugins/index.ts";
import { basicCommands } from "./session-commands/feature.ts";
import { TOOLKIT_FEATURES } from "./toolkits/index.ts";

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
  plugins,
  mcp,
];
