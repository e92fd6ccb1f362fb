// What a bundle asks of this machine: a version of chi, and commands on the PATH.
import { delimiter, join } from "node:path";
import type { Env } from "../base/env.ts";
import { isFile } from "../memory/files.ts";

/**
 * What `requires_chi` is compared with: the release of the samagotchi gem whose bundle format chi
 * reads. Bundles are shared with the gem and name its versions, so chi's own would fail them all.
 */
export const BUNDLE_FORMAT = "0.103.0";

export interface NeededCommand {
  command: string;
  why?: string;
  /** How to get it. */
  hint?: string;
}

/** An operator, a version, and a pre-release suffix, which is ignored. */
const CLAUSE = /^\s*(~>|[<>!]?=|[<>])?\s*(\d+(?:\.\d+)*)(?:[.-][a-z][\w.]*)?\s*$/i;

const OPERATORS: Record<string, (have: number[], want: number[]) => boolean> = {
  "=": (have, want) => compareVersions(have, want) === 0,
  "!=": (have, want) => compareVersions(have, want) !== 0,
  ">": (have, want) => compareVersions(have, want) > 0,
  "<": (have, want) => compareVersions(have, want) < 0,
  ">=": (have, want) => compareVersions(have, want) >= 0,
  "<=": (have, want) => compareVersions(have, want) <= 0,
  "~>": isCompatible,
};

/**
 * Tests a version against a RubyGems requirement, such as ">= 0.75, < 2" or "~> 0.100". Undefined
 * when the text is no requirement.
 */
export function satisfies(version: string, requirement: string): boolean | undefined {
  const results = requirement.split(",").map((clause) => {
    const [, operator = "=", wanted] = CLAUSE.exec(clause) ?? [];
    if (!wanted) return undefined;
    return OPERATORS[operator]?.(parseVersion(version), parseVersion(wanted));
  });

  return results.includes(undefined) ? undefined : results.every(Boolean);
}

/** A sentence for each command that a bundle relies on and the PATH lacks. */
export function findUnmetNeeds(needs: NeededCommand[], env: Env): string[] {
  const folders = (env.PATH ?? "").split(delimiter);
  const unmet = needs.filter(({ command }) => !folders.some((dir) => isFile(join(dir, command))));

  return unmet.map(({ command, why, hint = "" }) => {
    const what = why ? `${command} (${why})` : command;
    return `Needs ${what}, which is not on PATH. ${hint}`.trim();
  });
}

function parseVersion(version: string): number[] {
  return version.split(".").map(Number);
}

function compareVersions(a: number[], b: number[]): number {
  for (let at = 0; at < Math.max(a.length, b.length); at++) {
    const difference = (a[at] ?? 0) - (b[at] ?? 0);
    if (difference) return difference;
  }
  return 0;
}

/** `~> 1.2.3` lets only the last part grow, and `~> 1` lets all but the first. */
function isCompatible(have: number[], want: number[]): boolean {
  const fixedParts = want.slice(0, Math.max(want.length - 1, 1));
  return compareVersions(have, want) >= 0 && fixedParts.every((part, at) => part === have[at]);
}
