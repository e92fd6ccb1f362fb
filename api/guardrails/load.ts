import type { Env } from "../base/env.ts";
import type { ConfigSource } from "../config/source.ts";
import type { Guardrails } from "./guardrails.ts";
import type { GuardrailOptions } from "./types.ts";

/**
 * Returns a function that loads the guardrails when it is first called, which keeps the shell
 * parser out of start-up. `env` is what commands inherit.
 */
export function lazyGuardrails(source: ConfigSource, env: Env): () => Promise<Guardrails> {
  const options: GuardrailOptions = {
    config: () => source.get(),
    configFile: source.file,
    lineOf: (path) => source.lineOf(path),
    paths: source.paths,
    env,
  };
  let loading: Promise<Guardrails> | undefined;

  return () => {
    loading ??= import("./guardrails.ts").then((module) => new module.Guardrails(options));
    return loading;
  };
}
