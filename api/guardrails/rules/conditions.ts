import { basename, dirname } from "node:path";
import { type Act, EVERYTHING, isKnown, type Touch, UNKNOWN } from "../act.ts";
import type { ChiFile } from "../chi-files.ts";
import { below, within } from "../disk.ts";
import type { Scene } from "../scene.ts";
import { changesCheckout } from "../shell/git.ts";

export const GIT_HOOKS = /\/\.git\/(modules\/.+\/)?hooks(\/|$)/i;

export function isNamed({ path, real }: Touch, pattern: RegExp): boolean {
  return pattern.test(path) || pattern.test(real);
}

export function mayWrite({ access }: Touch): boolean {
  return access === "write" || access === "use";
}

export function reaches(touch: Touch, scene: Scene, files: readonly ChiFile[]): boolean {
  return scene.chi.reachedBy(touch).some((file) => files.includes(file));
}

/** A memory's file belongs to no repository: it is neither inside nor outside one. */
export function liesOutside(touch: Touch, scene: Scene): boolean {
  if (!scene.isOutside(touch.real)) return false;
  return !reaches({ ...touch, path: touch.real }, scene, ["memory", "prompt-memory"]);
}

export function touchesOutside(act: Act, scene: Scene): boolean {
  return act.touches.some((touch) => liesOutside(touch, scene));
}

export function writesOutside(act: Act, scene: Scene): boolean {
  return act.touches.some((touch) => touch.access === "write" && liesOutside(touch, scene));
}

export function changesGitOutside({ command }: Act, scene: Scene): boolean {
  return (
    !!command?.git &&
    changesCheckout(command.git) &&
    command.git.dirs.some((dir) => scene.isOutside(dir))
  );
}

export function namesChiFiles(act: Act, scene: Scene): boolean {
  return act.touches.some(
    (touch) => scene.chi.reachedBy(touch).length > 0 || isNamed(touch, GIT_HOOKS),
  );
}

/** The most that each removal of many files could take: `dir/*` is all of `dir`, and an unknown part may be empty. */
function treesRemoved(act: Act): string[] {
  return act.touches
    .filter(({ removes, depth, real }) => removes && (depth || EVERYTHING.test(real)))
    .map(({ real }) =>
      (isKnown(real) ? real : real.slice(0, real.indexOf(UNKNOWN)))
        .replace(EVERYTHING, "")
        .replace(/\/\.?$/, ""),
    );
}

export function removesOutsideTemp(act: Act, scene: Scene): boolean {
  return treesRemoved(act).some((tree) => !scene.inTemp(tree));
}

export function removesWidely(act: Act, scene: Scene): boolean {
  return treesRemoved(act).some((tree) => {
    if (scene.inTemp(tree)) return false;
    const { root } = scene.repo;
    // A session in the home folder, or above it, has no project whose top folders are its own to delete.
    if (within(scene.home, root)) return !below(dirname(tree), scene.home);
    return !below(tree, root) || (within(tree, `${root}/.git`) && !tree.endsWith(".lock"));
  });
}

export function writesPromptMemory(act: Act, scene: Scene): boolean {
  return act.touches.some((touch) => mayWrite(touch) && reaches(touch, scene, ["prompt-memory"]));
}

/** `NAME.KEY.md` is an overlay when `NAME.md` is there; else it is a memory with a dot in its name. */
export function writesOverlay(act: Act, scene: Scene): boolean {
  if (scene.call.tool === "memory_write" && scene.call.arguments.current_model_only === true)
    return true;
  return act.touches.some((touch) => {
    const base = /^(.+)\.[a-z\d-]+\.md$/.exec(basename(touch.real))?.[1];
    if (!base || !mayWrite(touch) || !reaches(touch, scene, ["memory"])) return false;
    return scene.disk.kind(`${dirname(touch.real)}/${base}.md`) === "file";
  });
}

export function removesMemory(_act: Act, { call }: Scene): boolean {
  return call.tool === "memory_write" && call.arguments.remove === true;
}
