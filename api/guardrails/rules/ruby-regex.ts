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

/** Compiles a pattern with the Ruby spellings that rules written for the gem use. Throws on what it cannot keep. */
export function rubyRegex(source: string): RegExp {
  const [lead = "", flags = ""] = /^\(\?([im]+)\)/.exec(source) ?? [];
  let inClass = false;
  const body = source
    .slice(lead.length)
    .replace(/\\[\s\S]|\[:(\w+):\]|[[\]]/g, (token, name?: string) => {
      if (token === "[" || token === "]") inClass = token === "[";
      const spelling = inClass ? POSIX_CLASSES[name ?? ""] : ESCAPES[token];
      if (typeof spelling === "string") return spelling;
      if (UNSUPPORTED.test(token)) throw new SyntaxError(`${token} is not supported here`);
      return token;
    });
  return new RegExp(body, `m${flags.includes("i") ? "i" : ""}${flags.includes("m") ? "s" : ""}`);
}
