function globSource(glob: string): string {
  return glob.replace(
    /\{([^{}]*)\}|\*+|[?.+^$()[\]{}\\]/g,
    (token, choices: string | undefined) => {
      if (choices !== undefined) return `(?:${choices.split(",").map(globSource).join("|")})`;
      return token.startsWith("*") ? ".*" : token === "?" ? "." : `\\${token}`;
    },
  );
}

/** `*`, `?` and `{a,b}`, in any case. Unlike in a path, `*` also matches a slash: ids such as acme/x-2 have them. */
export const nameGlob = (glob: string): RegExp => new RegExp(`^${globSource(glob)}$`, "i");
