import picomatch from "picomatch";

const MAX_PATTERN_CHARS = 1000;
/** A name is matched by backtracking, whose time grows by a power for each star. */
const MAX_STARS_IN_NAME = 4;
/** The comma in `*.ts,*.tsx`. One in a plain name or in braces is not a separator. */
const LIST_SEPARATOR = /,\s*(?=\*)(?![^{]*\})/;

/**
 * Returns a test for relative paths. A pattern with no slash matches a file's name at any depth,
 * and `!` negates.
 */
export function createGlobMatcher(pattern: string): (path: string) => boolean {
  if (pattern.startsWith("!")) {
    const matches = createGlobMatcher(pattern.slice(1));
    return (path) => !matches(path);
  }
  if (pattern.length > MAX_PATTERN_CHARS || countStars(pattern) > MAX_STARS_IN_NAME) {
    throw new Error("That glob is too intricate. Use a shorter one, with fewer stars.");
  }

  const globs = pattern.split(LIST_SEPARATOR).flatMap(listReadings);
  return picomatch(globs, { dot: true, noextglob: true, nonegate: true });
}

/**
 * Web frameworks have names such as (shop), [id], [[...slug]] and {-$lang}. So round brackets are
 * always part of a name, and the other kinds are read both ways.
 */
function listReadings(pattern: string): string[] {
  const files = pattern.endsWith("/") ? `${pattern}**` : pattern;
  const glob = files.includes("/") ? files : `**/${files}`;
  const escaped = glob.replace(/(?<!\\)[()|]/g, "\\$&");

  const literal = escaped
    .replace(/(?<!\\)[[\]+$^]/g, "\\$&")
    .replace(/(?<!\\)\{([^{},]*)\}/g, "\\{$1\\}");
  return [escaped, literal];
}

/** Returns the most stars that one name can meet, whichever way the braces go. */
function countStars(pattern: string): number {
  const countMost = (texts: string[]): number =>
    Math.max(...texts.map((text) => text.match(/\*+/g)?.length ?? 0));

  const flattened = pattern.replace(/\{([^{}]*)\}/g, (_group, choices: string) => {
    return `-${"*-".repeat(countMost(choices.split(/[,/]/)))}`;
  });
  return flattened === pattern ? countMost(pattern.split("/")) : countStars(flattened);
}
