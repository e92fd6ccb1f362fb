import { basename, dirname, resolve } from "node:path";
import { repoOf } from "../../workspace/repository.ts";
import { isKnown, type SimpleCommand, UNKNOWN } from "../action.ts";
import { MKTEMP_FOLDER } from "../call-context.ts";
import type { Disk } from "../disk.ts";
import { Options } from "./options.ts";
import { getOnlyDir } from "./state.ts";

/**
 * Returns what a few simple programs would print, so that `$(pwd)` or `echo … | sh` can be
 * analyzed. For any other program it returns UNKNOWN.
 */
export function predictOutput(
  { program, args, input }: SimpleCommand,
  dirs: readonly string[],
  disk: Disk,
): string {
  const [first = UNKNOWN] = args;
  const dir = getOnlyDir(dirs);
  const hasOneOperand = args.length === 1 && isKnown(first) && !first.startsWith("-");

  switch (program) {
    case "echo":
      if (args.some((arg) => arg.includes("\\"))) return UNKNOWN;
      return args.slice(/^-[neE]+$/.test(first) ? 1 : 0).join(" ");
    case "printf":
      if (args.length !== 1 || /%|\\[^n]/.test(first)) return UNKNOWN;
      return first.replaceAll("\\n", "\n");
    case "cat":
      return args.length === 0 ? (input ?? UNKNOWN) : UNKNOWN;
    case "tee":
      return input ?? UNKNOWN;
    case "pwd":
      return dir;
    case "which":
      return hasOneOperand ? `${UNKNOWN}/${basename(first)}` : UNKNOWN;
    case "dirname":
      return hasOneOperand ? dirname(first) : UNKNOWN;
    case "realpath":
      return hasOneOperand && isKnown(dir) ? disk.real(resolve(dir, first)) : UNKNOWN;
    case "mktemp":
      return predictTempName(args);
    case "git":
      if (args.join(" ") !== "rev-parse --show-toplevel" || !isKnown(dir)) return UNKNOWN;
      return repoOf(dir, disk).root;
    default:
      return UNKNOWN;
  }
}

function predictTempName(args: readonly string[]): string {
  const options = new Options(args, "-p -t --suffix");
  const [template] = options.operands;
  const [folder] = options.values("-p --tmpdir");

  if (folder !== undefined) return `${folder}/${template ?? basename(MKTEMP_FOLDER)}`;
  if (template === undefined || options.has("--tmpdir")) return `${MKTEMP_FOLDER}/new`;
  return template;
}
