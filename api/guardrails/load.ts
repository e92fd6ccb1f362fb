import type { Env } from "../base/env.ts";
import type { ConfigSource } from "../config/source.ts";
import type { Guardrails } from "./guardrails.ts";

/** The guardrails, loaded when they are first asked. `env` is what commands inherit. */
export function lazyGuardrails(source: ConfigSource, env: Env): () => Promise<Guardrails> {
  let loading: Promise<Guardrails> | undefined;
  const { file: configFile, paths } = source;
  return () => {
    loading ??= import("./guardrails.ts").then(
      ({ Guardrails }) =>
        new Guardrails({
          config: () => source.get(),
          configFile,
          lineOf: (path) => source.lineOf(path),
          paths,
          env,
        }),
    );
    return loading;
  };
}
