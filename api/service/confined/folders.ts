// Which folders and repositories are a confined token's.
import { isAbsolute } from "node:path";
import { Refusal } from "../../contract/refusal.ts";
import type { TokenLimits } from "../../contract/token-limits.ts";
import { resolveLinks } from "../../workspace/confined-files.ts";
import { isWithin } from "../../workspace/folder.ts";
import { ownsRepository } from "../../workspace/sandbox/own-repository.ts";

/**
 * Refuses a path that leads outside the token's folders, or outside `alsoAllowed`. The answer is
 * the same whether or not the path exists, so that it tells nothing of the rest of the machine.
 */
export async function checkOwnsFolder(
  limits: TokenLimits,
  path: string,
  alsoAllowed: string[] = [],
): Promise<void> {
  const isPlain = isAbsolute(path) && !path.split("/").includes("..") && !path.includes("\0");

  // A folder that cannot be looked into is not known to be the token's.
  const real = isPlain ? await resolveLinks(path).catch(() => undefined) : undefined;
  checkRealFolder(limits, real, alsoAllowed);
}

/** As `checkOwnsFolder`, for a path whose links are resolved. It does not look at the disk. */
export function checkRealFolder(
  limits: TokenLimits,
  real: string | undefined,
  alsoAllowed: string[] = [],
): void {
  if (real && [...limits.dirs, ...alsoAllowed].some((dir) => isWithin(real, dir))) return;

  throw new Refusal(
    "forbidden",
    `Sessions of the token "${limits.token}" work only in ${limits.dirs.join(", ")}. ` +
      "Give the full path of a folder there.",
  );
}

/** Refuses a folder whose repository, with its history, reaches beyond the token's folders. */
export function checkOwnsRepository(limits: TokenLimits, dir: string): void {
  if (ownsRepository(limits.dirs, dir)) return;

  throw new Refusal(
    "forbidden",
    `The repository of ${dir} is not wholly in the folders of the token "${limits.token}". ` +
      "This needs a token whose --dir is the top of that repository.",
  );
}
