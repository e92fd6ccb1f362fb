import picomatch from "picomatch";

/** A name is matched by backtracking, whose time grows by a power for each star. */
const MAX_STARS_IN_NAME = 4;

/** A test for relative paths. A pattern with no slash matches a file's name at any depth; `!` negates. */
export function globMatcher(pattern: string): (path: string) => boolean {
  if (pattern.startsWith("!")) {
    const matches = globMatcher(pattern.slice(1));
    return (path) => !matches(path);
  }
  if (pattern.length > 1000 || mostStars(pattern) > MAX_STARS_IN_NAME) {
    throw new Error("That glob is too intricate. Use a shorter one, with fewer stars.");
  }
  // `*.ts,*.tsx` is a list. A comma in a plain name is part of it.
  const listed = pattern.split(/,\s*(?=\*)(?![^{]*\})/);
  if (listed.length > 1) {
    const matchers = listed.map(globMatcher);
    return (path) => matchers.some((matches) => matches(path));
  }
  const files = pattern.endsWith("/") ? `${pattern}**` : pattern;
  // Round brackets are folder names, as in app/(shop)/page.tsx, far more often than they are groups.
  const literal = files.replace(/(?<!\\)[()|]/g, "\\$&");
  return picomatch(files.includes("/") ? literal : `**/${literal}`, {
    dot: true,
    noextglob: true,
    nonegate: true,
  });
}

/** The most stars that one name can meet, whichever way the braces go. */
function mostStars(pattern: string): number {
  const stars = (text: string): number => text.match(/\*+/g)?.length ?? 0;
  const most = (texts: string[]): number => Math.max(...texts.map(stars));
  const flatter = pattern.replace(
    /\{([^{}]*)\}/g,
    (_, choices: string) => `-${"*-".repeat(most(choices.split(/[,/]/)))}`,
  );
  return flatter === pattern ? most(pattern.split("/")) : mostStars(flatter);
}
