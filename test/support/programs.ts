import { spawnSync } from "node:child_process";

/** Whether a program that a test drives is not installed. */
export const lacks = (program: string): boolean =>
  spawnSync(program, ["--version"]).error !== undefined;
