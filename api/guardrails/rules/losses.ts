// Ways to lose work other than a recursive delete.
import { type Act, EVERYTHING, isKnown, type Touch } from "../act.ts";
import { below, within } from "../disk.ts";
import type { Scene } from "../scene.ts";
import { Options } from "../shell/options.ts";
import { liesOutside } from "./conditions.ts";
import type { Test } from "./rule.ts";

/** What git cannot do without, as a path from the top of a work tree. */
const GIT_DATA =
  /^\/\.git(\/(HEAD|index|packed-refs|(objects|refs|reftable|logs|modules|worktrees)(\/.*)?))?$/i;

function takesAway({ removes, displaces }: Touch): boolean {
  return removes === true || displaces !== undefined;
}

function isWholeTree(real: string, { repo }: Scene): boolean {
  return real.replace(EVERYTHING, "") === repo.root;
}

/** A checkout in a temporary folder may be deleted unasked, so it may be reset too. */
export function unlessInTemp(test: Test): Test {
  return (act, scene) =>
    test(act, scene) && !act.command?.git?.dirs.every((dir) => scene.inTemp(dir));
}

/** git also takes the end of a worktree's path for it, so only an absolute one says where it is. */
export function removesWorktreeByForce({ command }: Act, scene: Scene): boolean {
  if (command?.git?.subcommand !== "worktree") return false;
  const options = new Options(command.git.args);
  const [verb, path = ""] = options.operands;
  const isScratch = path.startsWith("/") && isKnown(path) && scene.inTemp(scene.disk.real(path));
  return verb === "remove" && options.has("-f --force") && !isScratch;
}

export function breaksRepository({ command, touches }: Act, scene: Scene): boolean {
  const { root } = scene.repo;
  const isGitData = ({ real }: Touch): boolean =>
    within(real, root) &&
    GIT_DATA.test(real.slice(root.length)) &&
    !real.endsWith(".lock") &&
    scene.disk.kind(real) !== "missing";
  const leaves = touches.some(
    ({ access, real }) => access === "write" && real.startsWith("/") && !within(real, root),
  );
  return touches.some(
    (touch) =>
      (touch.access === "write" && (!command || takesAway(touch)) && isGitData(touch)) ||
      // Moving everything into a subfolder only rearranges the repository.
      (touch.displaces === "move" &&
        (within(root, touch.real) || (leaves && isWholeTree(touch.real, scene)))),
  );
}

/** A name that is partly unknown, or a pattern of `find`, is taken to exist when it is removed, and to be new when it is written. */
function holdsSomething({ real, displaces, depth }: Touch, { disk }: Scene): boolean {
  if (!isKnown(real) || /[*?]|\{\}/.test(real)) return displaces !== "overwrite";
  const kind = disk.kind(real);
  return (
    kind === "file" || (kind === "folder" && depth !== undefined && disk.names(real).length > 0)
  );
}

/** A command that runs in one of the repository's linked worktrees is at work on the files there. */
function worksInWorktree({ command }: Act, { real }: Touch, scene: Scene): boolean {
  const [, ...linked] = scene.checkouts;
  return linked.some(
    (top) =>
      command?.dirs.every((dir) => within(dir, top)) &&
      below(real.replace(EVERYTHING, ""), top) &&
      real !== `${top}/.git`,
  );
}

export function losesFileOutside(act: Act, scene: Scene): boolean {
  return act.touches.some(
    (touch) =>
      takesAway(touch) &&
      liesOutside(touch, scene) &&
      !scene.isDisposable(touch.real) &&
      holdsSomething(touch, scene) &&
      !worksInWorktree(act, touch, scene),
  );
}
