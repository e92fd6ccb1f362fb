import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { answer } from "./answer.ts";
import { bootstrap } from "./bootstrap.ts";
import { bundle } from "./bundle.ts";
import { complete, completion } from "./completion.ts";
import { doctor } from "./doctor.ts";
import { guardrails } from "./guardrails.ts";
import { mcp } from "./mcp.ts";
import { memory } from "./memory.ts";
import { models } from "./models.ts";
import { note } from "./note.ts";
import { remote } from "./remote.ts";
import { self } from "./self.ts";
import { send } from "./send.ts";
import { serve } from "./serve.ts";
import { sessions } from "./sessions/index.ts";
import { token } from "./token.ts";

/**
 * In the order of `chi --help`. All of these load at every start, so a command keeps anything heavy in a part
 * that its action imports.
 */
export const COMMANDS: ReadonlyArray<(cli: Cli) => Command> = [
  send,
  answer,
  note,
  sessions,
  serve,
  remote,
  token,
  bootstrap,
  models,
  self,
  guardrails,
  memory,
  bundle,
  doctor,
  mcp,
  completion,
  complete,
];
