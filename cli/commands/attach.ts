import type { Command } from "commander";
import type { Cli } from "../cli.ts";

/** Makes the bare `chi` the terminal. */
export function attach(_root: Command, _cli: Cli): void {}
