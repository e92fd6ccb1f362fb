import type { Act } from "../act.ts";
import type { ChiFile } from "../chi-files.ts";
import { within } from "../disk.ts";
import type { Scene } from "../scene.ts";
import { changesSharedState } from "../shell/git.ts";
import { changesGitOutside, reaches, writesOutside } from "./conditions.ts";
import { NARROW, PERSON_ONLY, rulesFrom, type Test } from "./rule.ts";

function toolWrites(...files: ChiFile[]): Test {
  return (act, scene) =>
    !act.command &&
    act.touches.some((touch) => touch.access === "write" && reaches(touch, scene, files));
}

function leavesWorkTree(act: Act, scene: Scene): boolean {
  const { command, readOnly, touches } = act;
  if (writesOutside(act, scene) || changesGitOutside(act, scene)) return true;
  if (command?.git && changesSharedState(command.git)) return true;
  const inOtherCheckout = (real: string): boolean =>
    !within(real, scene.repo.root) && scene.checkouts.some((checkout) => within(real, checkout));
  if (touches.some(({ access, real }) => access === "use" && inOtherCheckout(real))) return true;
  return (
    !readOnly && !!command?.dirs.some((dir) => scene.isOutside(dir) && !scene.inTemp(`${dir}/file`))
  );
}

/** These hold in every mode, whatever `enabled` and `disable` say. */
export const CORE_RULES = rulesFrom("core", [
  {
    id: "chi-state",
    verdict: "deny",
    reason: "only chi writes its sessions, tokens and approvals",
    applies: toolWrites("state", "output", "tokens", "approvals"),
  },
  {
    id: "chi-bundles",
    verdict: "deny",
    reason: "installed bundles are changed with chi bundle",
    applies: toolWrites("bundles"),
  },
  {
    id: "chi-config",
    ...PERSON_ONLY,
    reason: "changes chi's configuration",
    applies: toolWrites("config", "remotes"),
  },
  {
    id: "chi-hooks",
    ...PERSON_ONLY,
    reason: "changes code that chi runs",
    applies: toolWrites("hooks", "plugins"),
  },
  {
    id: "child-boundary",
    scopes: NARROW,
    reason: "a delegate would change something outside its own work tree",
    applies: (act, scene) => scene.call.delegate === true && leavesWorkTree(act, scene),
  },
]);
