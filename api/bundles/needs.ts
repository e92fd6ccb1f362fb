import { delimiter, join } from "node:path";
import type { Env } from "../base/env.ts";
import { isFile } from "../memory/folders.ts";
import type { Need } from "./manifest.ts";

/** A sentence for each command that a bundle relies on and PATH lacks. */
export function unmetNeeds(needs: Need[], env: Env): string[] {
  const folders = (env.PATH ?? "").split(delimiter);
  return needs
    .filter(({ command }) => !folders.some((folder) => isFile(join(folder, command))))
    .map(
      ({ command, why, hint }) =>
        `Needs ${command}${why ? ` (${why})` : ""}, which is not on PATH. ${hint ?? ""}`,
    )
    .map((line) => line.trim());
}
