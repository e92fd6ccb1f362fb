import type { Feature } from "../../engine/feature.ts";
import { BASIC_TOOLS } from "../../tools/built-in-tools.ts";

/** Gives a session the tools for commands, files and the web. */
export function basicTools(): Feature {
  return { tools: () => BASIC_TOOLS };
}
