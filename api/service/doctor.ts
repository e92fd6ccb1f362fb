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
import { Bubblewrap } from "../workspace/sandbox/bubblewrap.ts";
import { isSandboxed } from "../workspace/sandbox/create-policy.ts";
import { diagnoseReadiness } from "./readiness.ts";
import { checkSchedules } from "./schedules/doctor.ts";
import { checkSnapshots } from "./snapshot-cleanup.ts";
import { checkWorktrees } from "./worktrees/doctor.ts";

export interface Diagnosis {
  state_dir: string;
  sessions: number;
  findings: Finding[];
  /** Whether a session can have a sandbox here. If not, `detail` has the cause and the cure. */
  sandbox: { available: boolean; detail?: string };
  /** What the config holds that chi does not use, or that looks mistyped, and idle schedules. */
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
  const scheduleCheck = await checkSchedules(store, repair);
  const leftovers = [
    ...(await checkLeftovers(store, repair)),
    ...(await checkWorktrees(store, config.paths, env, repair)),
    ...(await checkSnapshots(stateDir, env, repair)),
  ];

  // Having no sandbox is a problem only where the config asks for one.
  const sandbox = await probeSandbox(env);
  if (sandbox.detail !== undefined && configCheck.wantsSandbox) {
    const { detail } = sandbox;
    configCheck.findings.push({ code: "sandbox", path: config.file, detail, status: "manual" });
  }

  return {
    state_dir: stateDir,
    sessions: ids.length,
    findings: [
      ...configCheck.findings,
      ...permissionFindings,
      ...(await diagnoseReadiness(store)),
      ...sessionFindings,
      ...scheduleCheck.findings,
      ...leftovers,
    ],
    sandbox,
    warnings: [...configCheck.warnings, ...scheduleCheck.warnings],
  };
}

async function probeSandbox(env: Env): Promise<Diagnosis["sandbox"]> {
  try {
    await new Bubblewrap(env, []).probe();
    return { available: true };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { available: false, detail: error.message };
  }
}

/** Includes hooks and guardrail rules, which are otherwise read only when a session needs them. */
async function checkConfig(
  config: ConfigSource,
  env: Env,
): Promise<Pick<Diagnosis, "findings" | "warnings"> & { wantsSandbox: boolean }> {
  const errors: string[] = [];
  const warnings: string[] = [];
  let wantsSandbox = false;

  try {
    warnings.push(...config.report().warnings);
    wantsSandbox = isSandboxed(config.get().session);
    readHooks(config, ({ text, required }) => {
      if (required) errors.push(text);
      else warnings.push(text);
    });

    const guardrails = await lazyGuardrails(config, env)();
    errors.push(...guardrails.mistakes());
    warnings.push(...guardrails.findTypos(BUILT_IN_TOOLS));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    errors.push(error.message);
  }

  const findings = errors.map(
    (detail): Finding => ({ code: "config", path: config.file, detail, status: "manual" }),
  );
  return { findings, warnings, wantsSandbox };
}
