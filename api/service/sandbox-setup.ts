// The rules for a new session's `sandbox` and `sandbox_hosts`. A child can only tighten them.
import { SANDBOX_MODES } from "../contract/common.ts";
import { Refusal } from "../contract/refusal.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import { AllowedHosts, parseHostPattern } from "../workspace/sandbox/allowed-hosts.ts";

type Choice = Pick<SessionSetup, "sandbox" | "sandbox_hosts">;

export interface SandboxSources {
  origin: string;
  defaults: Choice;
  asked: Choice;
  inherited?: Choice;
}

/** Returns the session's mode, or undefined when it has no sandbox. */
export function resolveSandbox(sources: SandboxSources): string | undefined {
  const floor = getLoosestMode(sources);
  const fallback = sources.inherited ? floor : sources.defaults.sandbox;
  const mode = sources.asked.sandbox ?? fallback ?? "off";

  if (getTightness(mode) < getTightness(floor)) {
    throw new Refusal(
      "forbidden",
      `The session that this one follows has the sandbox ${floor}, which can only be tightened. ` +
        `Start a new session to have ${mode}.`,
    );
  }
  return mode === "off" ? undefined : mode;
}

/** Returns the hosts that the session's sandbox may reach, or undefined when it has no sandbox. */
export function resolveSandboxHosts(sources: SandboxSources): string[] | undefined {
  const { asked, inherited, defaults } = sources;

  if (resolveSandbox(sources) === undefined) {
    if (!asked.sandbox_hosts?.length) return undefined;
    throw new Refusal(
      "invalid_request",
      "sandbox_hosts (--allow-host) limits only a sandbox. Also give sandbox (--sandbox workspace).",
    );
  }

  const ceiling = inherited?.sandbox === undefined ? undefined : (inherited.sandbox_hosts ?? []);
  const hosts = asked.sandbox_hosts ?? ceiling ?? defaults.sandbox_hosts ?? [];
  for (const host of hosts) checkHost(host, ceiling);

  return [...new Set(hosts)];
}

/** An imported file may come from anywhere, so the config's default holds for it too. */
function getLoosestMode({ origin, inherited, defaults }: SandboxSources): string {
  const own = inherited?.sandbox ?? "off";
  const configured = origin === "import" ? (defaults.sandbox ?? "off") : "off";
  return getTightness(configured) > getTightness(own) ? configured : own;
}

/** A mode that only a newer chi knows counts as the tightest. */
function getTightness(mode: string): number {
  const modes: readonly string[] = SANDBOX_MODES;
  return modes.includes(mode) ? modes.indexOf(mode) : modes.length;
}

function checkHost(host: string, ceiling: string[] | undefined): void {
  const shown = JSON.stringify(host);

  if (!parseHostPattern(host)) {
    throw new Refusal(
      "invalid_request",
      `${shown} in sandbox_hosts (--allow-host) is not a host. Give a name or an address with no ` +
        "scheme or path, such as registry.npmjs.org, *.github.com or 127.0.0.1:8080.",
    );
  }

  if (ceiling && !new AllowedHosts(ceiling).covers(host)) {
    throw new Refusal(
      "forbidden",
      `The session that this one follows may not reach ${shown}, and its hosts can only be ` +
        "narrowed. Start a new session to allow it.",
    );
  }
}
