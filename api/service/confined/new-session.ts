// Holds a new session to the limits of a confined token: the token that asks for it, or the one
// that its parent is held to.

import { Refusal } from "../../contract/refusal.ts";
import type { Sender } from "../../contract/sender.ts";
import type { CreateSessionRequest, SessionSetup } from "../../contract/sessions.ts";
import type { TokenLimits } from "../../contract/token-limits.ts";
import type { Store } from "../../store/store.ts";
import { AllowedHosts } from "../../workspace/sandbox/allowed-hosts.ts";
import { isSandboxed } from "../../workspace/sandbox/create-policy.ts";
import { ownsRepository } from "../../workspace/sandbox/own-repository.ts";
import { getAskedFolder, type SessionOrigin } from "../session-origin.ts";
import type { SetupContext } from "../session-setup.ts";
import { getSenderLimits } from "./access.ts";
import { checkOwnsFolder, checkOwnsRepository, checkRealFolder } from "./folders.ts";

export interface ConfinedOrigin {
  /** The origin, with the token's defaults in its request. */
  origin: SessionOrigin;
  limits?: TokenLimits;
  /** Adds the limits and the owner to the finished setup. Throws if it goes beyond the limits. */
  applyLimits(setup: SessionSetup): SessionSetup;
}

/** Refuses, as `forbidden`, a session that asks for more than its token has. */
export async function confineToToken(
  context: SetupContext & { store: Store },
  origin: SessionOrigin,
  by: Sender | undefined,
): Promise<ConfinedOrigin> {
  const inherited = getInheritedSetup(origin);
  const limits = getSenderLimits(context.store, by) ?? inherited.token_limits;
  if (!limits) return { origin, applyLimits: (setup) => setup };

  await checkFolder(limits, origin);
  checkNewWorktree(limits, origin);
  if ("request" in origin) checkSandbox(limits, { sandbox: "workspace", ...origin.request });

  // Someone else's fork or chain is held to the same limits, but is not the token's to see.
  const hasOwnMaker = origin.kind !== "delegate" && origin.kind !== "import";
  const owner_token_id = hasOwnMaker ? by?.confined : inherited.owner_token_id;

  return {
    origin: origin.kind === "new" ? withDefaults(context, limits, origin) : origin,
    limits,
    applyLimits(setup) {
      checkSandbox(limits, setup);
      return { ...setup, token_limits: limits, owner_token_id };
    },
  };
}

/**
 * Checks the place that a session has been given, just before it is stored. A running session may
 * have swapped a folder for a link since the request was checked.
 */
export function checkFinalPlace(dir: string, { token_limits, worktree }: SessionSetup): void {
  if (token_limits) checkRealFolder(token_limits, worktree?.repository ?? dir);
}

function getInheritedSetup(origin: SessionOrigin): SessionSetup {
  if (origin.kind === "new") return {};
  return origin.kind === "import" ? origin.original.setup : origin.parent.setup;
}

/** A worktree lies in chi's own folder. It is the token's if a session of the token works there. */
function checkFolder(limits: TokenLimits, origin: SessionOrigin): Promise<void> {
  const worktree = "parent" in origin ? origin.parent.setup.worktree : undefined;
  return checkOwnsFolder(limits, getAskedFolder(origin), worktree ? [worktree.path] : []);
}

function checkNewWorktree(limits: TokenLimits, origin: SessionOrigin): void {
  if (origin.kind === "import") return;

  const asked = "request" in origin ? origin.request.worktree : origin.worktree;
  if (!asked) return;

  const current = "parent" in origin ? origin.parent.setup.worktree : undefined;
  checkOwnsRepository(limits, current?.repository ?? getAskedFolder(origin));

  // chi moves a worktree's branch to the session's commits, so it must not be anyone else's.
  const prefix = `chi/${limits.token}/`;
  if (asked !== true && asked.branch?.startsWith(prefix) === false) {
    const detail = `A branch that the token "${limits.token}" names must start with ${prefix}.`;
    throw new Refusal("forbidden", detail);
  }
}

function checkSandbox(
  limits: TokenLimits,
  setup: Pick<SessionSetup, "sandbox" | "sandbox_hosts">,
): void {
  if (!isSandboxed(setup)) {
    const detail = `Sessions of the token "${limits.token}" are always sandboxed.`;
    throw new Refusal("forbidden", `${detail} Ask for workspace or read_only.`);
  }

  const allowed = new AllowedHosts(limits.hosts);
  const refused = setup.sandbox_hosts?.find((host) => !allowed.covers(host));
  if (refused === undefined) return;

  const hosts = limits.hosts.join(", ") || "none";
  const detail = `The token "${limits.token}" may not allow ${refused}. Its hosts are: ${hosts}.`;
  throw new Refusal("forbidden", detail);
}

/** The config's defaults count only where they are tighter than the token's limits. */
function withDefaults(
  { config }: SetupContext,
  limits: TokenLimits,
  origin: Extract<SessionOrigin, { kind: "new" }>,
): SessionOrigin {
  const isReadOnly = config.latest().session.sandbox === "read_only";

  const defaults: CreateSessionRequest = {
    sandbox: isReadOnly ? "read_only" : "workspace",
    sandbox_hosts: limits.hosts,
    worktree: ownsRepository(limits.dirs, origin.dir) ? undefined : null,
  };
  return { ...origin, request: { ...defaults, ...origin.request } };
}
