import type { Download } from "chi-sdk";
import type { Cli } from "../cli.ts";

export interface LeftOutFile {
  path: string;
  reason: string;
}

export const NOT_FINAL =
  "The turn is running, or its end was not recorded: this is all that has changed up to now.";

/** Says in which ways a patch or a bundle is not all of the work. Returns the files named. */
export function warnOfLeftOut(cli: Cli, { headers }: Download): LeftOutFile[] {
  if (headers.get("chi-final") === "false") cli.warn(NOT_FINAL);

  const files: LeftOutFile[] = [];
  for (const [reason, value] of new URLSearchParams(headers.get("chi-left-out") ?? "")) {
    if (reason === "more") {
      cli.warn(`${value} more files are left out.`);
    } else {
      files.push({ path: value, reason });
      cli.warn(describeLeftOut({ path: value, reason }));
    }
  }
  return files;
}

export function describeLeftOut({ path, reason }: LeftOutFile): string {
  if (reason === "secret") return `${path} is left out: it is untracked, and may hold secrets.`;
  return `${path} was not recorded: ${reason.replaceAll("_", " ")}.`;
}
