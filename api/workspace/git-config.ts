// Reading and writing git's config files.
import { type GitCall, readGitBytes } from "./git.ts";

/** A key has its section and name in lower case, as in `remote.Origin.url`. */
export type GitSetting = [key: string, value: string];

/** Lists the settings in force or, with `["--file", path]`, those of one file. */
export async function listSettings(call: GitCall, source: string[] = []): Promise<GitSetting[]> {
  const listing = await readGitBytes(["config", ...source, "--list", "-z"], call);
  const entries = listing.toString().split("\0").filter(Boolean);

  return entries.map((entry) => {
    const [key = "", value = "true"] = entry.split(/\n(.*)/s);
    return [key, value];
  });
}

export function formatSettings(settings: readonly GitSetting[]): string {
  const sections = settings.map(([key, value]) => {
    const [, section, subsection, name] = /^([^.]+)(?:\.(.*))?\.([^.]+)$/s.exec(key) ?? [];
    const heading = subsection === undefined ? section : `${section} ${quote(subsection)}`;
    return `[${heading}]\n\t${name} = ${quote(value)}\n`;
  });
  return sections.join("");
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}
