import type { Command } from "commander";
import type { Cli } from "../../cli.ts";

export const TRANSFER_COMMANDS: ReadonlyArray<(cli: Cli) => Command> = [];
