// The flags that put a new session in a sandbox.
import type { CreateSessionRequest } from "chi-sdk";
import { Option } from "commander";
import { choiceOption, collectNames } from "../options.ts";
import { SANDBOX_MODES } from "./setting-choices.ts";

export interface SandboxFlags {
  sandbox?: CreateSessionRequest["sandbox"];
  allowHost?: string[];
}

export function sandboxOptions(): Option[] {
  return [
    choiceOption("--sandbox <mode>", "confine its commands and tools", SANDBOX_MODES),
    new Option(
      "--allow-host <glob>",
      "a host, with an optional port, that its sandbox may reach; repeatable",
    ).argParser(collectNames),
  ];
}
