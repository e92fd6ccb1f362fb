// What confines a session: where each such setting comes from, and how a child may change it.

import type { SessionSetup } from "../contract/sessions.ts";
import { resolveClientTools, resolveInstructions } from "./caller-setup.ts";
import type { ConfinementSources } from "./confinement-sources.ts";
import { resolveSandbox, resolveSandboxHosts } from "./sandbox-setup.ts";
import { resolveBudget, resolveOnAsk, resolveUntil, resolveWaitOut } from "./turn-limits.ts";

/** Returns a field's value, or undefined to leave it out. It throws a `Refusal` to say no. */
type Rule<Field extends keyof SessionSetup> = (sources: ConfinementSources) => SessionSetup[Field];

/**
 * A rule for each field that confines a session. None may return a value that is looser than the
 * inherited one. A field that older releases must not ignore is listed in `log-format.ts` too.
 */
const RULES: { [Field in keyof SessionSetup]?: Rule<Field> } = {
  // It follows from the folder, whatever a parent or a file says: see `provideWorktree`.
  worktree: () => undefined,
  // It names the servers that are stored beside the log: see `resolveMcpServers`.
  mcp_servers: () => undefined,
  // Only the session that a run itself makes has it.
  schedule: () => undefined,
  wait_out: resolveWaitOut,
  sandbox: resolveSandbox,
  sandbox_hosts: resolveSandboxHosts,
  on_ask: resolveOnAsk,
  budget: resolveBudget,
  until: resolveUntil,
  until_rounds: ({ asked }) => asked.until_rounds,
  // These two confine nothing, but are as fixed: only a creation sets them.
  instructions: resolveInstructions,
  client_tools: resolveClientTools,
};

/** Returns `setup` with each confining field set by its rule, whatever value it had before. */
export function applyConfinement(setup: SessionSetup, sources: ConfinementSources): SessionSetup {
  const fields = Object.entries(RULES).map(([field, rule]) => [field, rule(sources)]);
  return { ...setup, ...Object.fromEntries(fields) };
}

/** Returns a change to a setup less its confining fields, which only a session's creation sets. */
export function withoutConfinement(change: SessionSetup): SessionSetup {
  return Object.fromEntries(Object.entries(change).filter(([field]) => !(field in RULES)));
}
