import type { Env } from "../base/env.ts";
import { ConfigSource } from "../config/source.ts";
import { Refusal } from "../contract/refusal.ts";
import { readHooks } from "../features/plugins/hook-config.ts";
import { lazyGuardrails } from "../guardrails/load.ts";
import { checkLeftovers, checkPermissions } from "../store/doctor/check-folders.ts";
import { checkSession } from "../store/doctor/check-session.ts";
import type { Finding } from "../store/doctor/finding.ts";
import { Store } from "../store/store.ts";
import { BUILT_IN_TOOLS } from "../tools/built-in-tools.ts";
import { checkSnapshots } from "./snapshot-cleanup.ts";
import { checkWorktrees } from "./worktrees/doctor.ts";

export interface Diagnosis {
  state_dir: string;
  sessions: number;
  findings: Finding[];
  /** What the config holds that chi does not use, or that looks mistyped. */
  warnings: string[];
}

/**
 * Checks this machine's config and store. It changes nothing without `repair`, and is safe beside
 * running workers.
 */
export async function diagnose(env: Env, repair: boolean): Promise<Diagnosis> {
  const config = new ConfigSource(env);
  const { state: stateDir, home } = config.paths;
  const store = new Store(stateDir);

  const configCheck = await checkConfig(config, env);
  const permissionFindings = checkPermissions(stateDir, repair);
  const ids = store.ids().sort();
  const sessionFindings = ids.flatMap((id) => checkSession(store, id, repair, home));
  const leftovers = [
    ...(await checkLeftovers(store, repair)),
    ...(await checkWorktrees(store, config.paths, env, repair)),
    ...(await checkSnapshots(stateDir, env, repair)),
  ];

  return {
    state_dir: stateDir,
    sessions: ids.length,
    findings: [...configCheck.findings, ...permissionFindings, ...sessionFindings, ...leftovers],
    warnings: configCheck.warnings,
  };
}

/** Includes hooks and guardrail rules, which are otherwise read only when a session needs them. */
async function checkConfig(
  config: ConfigSource,
  env: Env,
): Promise<Pick<Diagnosis, "findings" | "warnings">> {
  const errors: string[] = [];
  const warnings: string[] = [];

  try {
    warnings.push(...config.report().warnings);
    readHooks(config, ({ text, required }) => {
      if (required) errors.push(text);
      else warnings.push(text);
    });

    const guardrails = await lazyGuardrails(config, env)();
    errors.push(...guardrails.mistakes());
    warnings.push(...guardrails.slips(BUILT_IN_TOOLS));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    errors.push(error.message);
  }

  const findings = errors.map(
    (detail): Finding => ({ code: "config", path: config.file, detail, status: "manual" }),
  );
  return { findings, warnings };
}
