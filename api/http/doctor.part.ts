import type { Env } from "../../config/paths.ts";
import { ConfigSource } from "../../config/source.ts";
import { Refusal } from "../../contract/refusal.ts";
import { Store } from "../store.ts";
import { checkLeftovers, checkPermissions } from "./check-folders.ts";
import { checkSession } from "./check-session.ts";
import type { Finding } from "./finding.ts";

export interface Diagnosis {
  state_dir: string;
  sessions: number;
  findings: Finding[];
  /** What the config holds that chi does not use. */
  warnings: string[];
}

function checkConfig(config: ConfigSource): Pick<Diagnosis, "findings" | "warnings"> {
  try {
    return { findings: [], warnings: config.report().warnings };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { findings: [{ code: "config", path: config.file, detail: error.message, status: "manual" }], warnings: [] };
  }
}

/** Checks this machine's config and store. It changes nothing without `repair`, and is safe beside running workers. */
export async function diagnose(env: Env, repair: boolean): Promise<Diagnosis> {
  const config = new ConfigSource(env);
  const { state, home } = config.paths;
  const store = new Store(state);
  const { findings, warnings } = checkConfig(config);
  findings.push(...checkPermissions(state, repair));
  const ids = store.ids().sort();
  const inSessions = ids.flatMap((id) => checkSession(store, id, repair, home));
  const leftovers = await checkLeftovers(store, repair);
  return { state_dir: state, sessions: ids.length, findings: [...findings, ...inSessions, ...leftovers], warnings };
}
