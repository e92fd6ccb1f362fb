import type { FeatureFactory } from "../feature.ts";
import { askUser } from "./ask-user.ts";
import { basicCommands } from "./basic-commands.ts";
import { basicTools } from "./basic-tools.ts";

/** In the order that their hooks run. */
export const FEATURES: readonly FeatureFactory[] = [basicTools, askUser, basicCommands];
