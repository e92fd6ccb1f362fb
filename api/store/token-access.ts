import type { Env } from "../base/env.ts";
import { pathsFor } from "../config/paths.ts";
import { Tokens } from "./tokens.ts";

export { tokenIn } from "./token-file.ts";

/** This machine's tokens, for the command line. */
export function openTokens(env: Env): Tokens {
  return new Tokens(pathsFor(env).state);
}
