import { basename, dirname, resolve } from "node:path";
import { repoOf } from "../../workspace/repository.ts";
import { isKnown, UNKNOWN } from "../act.ts";
import { FRESH_TEMP, type Scene } from "../scene.ts";
import { Options } from "./options.ts";

/** What a few simple programs would print, so that `$(pwd)` or `echo … | sh` can be followed. Else UNKNOWN. */
export function printed(
  program: string,
  args: readonly string[],
  input: string | undefined,
  dirs: readonly string[],
  scene: Scene,
): string {
  const [first = UNKNOWN] = args;
  const dir = dirs.length === 1 ? (dirs[0] ?? UNKNOWN) : UNKNOWN;
  const lone = args.length === 1 && isKnown(first) && !first.startsWith("-");
  switch (program) {
    case "echo":
      return args.some((arg) => arg.includes("\\"))
        ? UNKNOWN
        : args.slice(/^-[neE]+$/.test(first) ? 1 : 0).join(" ");
    case "printf":
      return args.length === 1 && !/%|\\[^n]/.test(first) ? first.replaceAll("\\n", "\n") : UNKNOWN;
    case "cat":
      return args.length === 0 ? (input ?? UNKNOWN) : UNKNOWN;
    case "tee":
      return input ?? UNKNOWN;
    case "pwd":
      return dir;
    case "which":
      return lone ? `${UNKNOWN}/${basename(first)}` : UNKNOWN;
    case "dirname":
      return lone ? dirname(first) : UNKNOWN;
    case "realpath":
      return lone && isKnown(dir) ? scene.disk.real(resolve(dir, first)) : UNKNOWN;
    case "mktemp": {
      const options = new Options(args, "-p -t --suffix");
      const template = options.operands[0];
      const [folder] = options.values("-p --tmpdir");
      if (folder !== undefined) return `${folder}/${template ?? basename(FRESH_TEMP)}`;
      return template === undefined || options.has("--tmpdir") ? `${FRESH_TEMP}/new` : template;
    }
    case "git":
      return args.join(" ") === "rev-parse --show-toplevel" && isKnown(dir)
        ? repoOf(dir, scene.disk).root
        : UNKNOWN;
    default:
      return UNKNOWN;
  }
}
