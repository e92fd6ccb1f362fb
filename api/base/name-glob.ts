/** A `{a,b}` group, a run of stars, or one character that a regular expression treats specially. */
const TOKEN = /\{([^{}]*)\}|\*+|[?.+^$()[\]{}\\]/g;

/**
 * Compiles a pattern of `*`, `?` and `{a,b}` that ignores case. Unlike in a path, `*` also matches
 * a slash, because ids such as acme/x-2 have them.
 */
export function nameGlob(glob: string): RegExp {
  return new RegExp(`^${toRegexSource(glob)}$`, "i");
}

function toRegexSource(glob: string): string {
  return glob.replace(TOKEN, (token, choices: string | undefined) => {
    if (choices !== undefined) return `(?:${choices.split(",").map(toRegexSource).join("|")})`;
    if (token.startsWith("*")) return ".*";
    if (token === "?") return ".";
    return `\\${token}`;
  });
}
