const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alpha: "a-zA-Z",
  digit: "0-9",
  alnum: "a-zA-Z0-9",
  upper: "A-Z",
  lower: "a-z",
  xdigit: "0-9a-fA-F",
  space: "\\s",
  blank: " \\t",
  word: "\\w",
  punct: "!-/:-@\\[-`{-~",
};

const ESCAPES: Readonly<Record<string, string>> = {
  "\\A": "(?<![^])",
  "\\z": "(?![^])",
  "\\Z": "(?=\\n?(?![^]))",
  "\\h": "[0-9a-fA-F]",
};

/** JavaScript would take these for plain letters, and the rule would silently never match. */
const UNSUPPORTED = /^(\\[GHKRXhp]|\[:\w+:\])$/;

/**
 * Compiles a pattern with the Ruby spellings that the gem's rules use. Throws on one that it
 * cannot translate.
 */
export function compileRubyRegex(source: string): RegExp {
  const [prefix = "", rubyFlags = ""] = /^\(\?([im]+)\)/.exec(source) ?? [];

  // In Ruby, ^ and $ always match at each line, and `m` lets a dot match a newline.
  let flags = "m";
  if (rubyFlags.includes("i")) flags += "i";
  if (rubyFlags.includes("m")) flags += "s";

  return new RegExp(translateTokens(source.slice(prefix.length)), flags);
}

function translateTokens(pattern: string): string {
  let inClass = false;

  return pattern.replace(/\\[\s\S]|\[:(\w+):\]|[[\]]/g, (token, className?: string) => {
    if (token === "[" || token === "]") inClass = token === "[";

    const translation = inClass ? POSIX_CLASSES[className ?? ""] : ESCAPES[token];
    if (typeof translation === "string") return translation;
    if (UNSUPPORTED.test(token)) throw new SyntaxError(`${token} is not supported here`);
    return token;
  });
}
