/** One option as it was given, such as `-f` or `--file`. */
export interface Option {
  name: string;
  value?: string;
}

/** `--x` is too short to be taken for an abbreviation. */
const MIN_ABBREVIATION_LENGTH = 4;

/**
 * A command's arguments as getopt would read them.
 * Wherever several option names are passed, they are separated by spaces: `"-f --force"`.
 */
export class Options {
  readonly given: Option[] = [];
  readonly operands: string[] = [];
  /** Where each operand stands among the arguments. */
  readonly positions: number[] = [];
  /** Whether `--` ended the options. */
  ended = false;

  /** With `inOrder`, the options end at the first operand, as for a program that runs another. */
  constructor(args: readonly string[], takingValues = "", { inOrder = false } = {}) {
    const valued = takingValues.split(" ");

    for (let index = 0; index < args.length; index++) {
      const arg = args[index] ?? "";
      const pastOptions = this.ended || (inOrder && this.operands.length > 0);

      if (pastOptions || !arg.startsWith("-") || arg === "-") {
        this.operands.push(arg);
        this.positions.push(index);
      } else if (arg === "--") {
        this.ended = true;
      } else if (valued.includes(arg)) {
        this.given.push({ name: arg, value: args[++index] });
      } else if (arg.startsWith("--")) {
        this.given.push(parseLongOption(arg));
      } else {
        this.addShortOptions(arg, valued, () => args[++index]);
      }
    }
  }

  /**
   * Whether any of these was given. A long option counts in any abbreviation, as it does for git.
   */
  has(names: string): boolean {
    return this.select(names).length > 0;
  }

  /** Whether no other option was given. */
  only(names: string): boolean {
    return this.select(names).length === this.given.length;
  }

  /** Returns the values given to any of these, in order. */
  values(names: string): string[] {
    return this.select(names).flatMap(({ value }) => value ?? []);
  }

  /** In a group such as `-xfNAME`, an option with a value takes the rest, or the next argument. */
  private addShortOptions(
    group: string,
    valued: string[],
    takeNext: () => string | undefined,
  ): void {
    for (let index = 1; index < group.length; index++) {
      const name = `-${group[index]}`;
      if (valued.includes(name)) {
        this.given.push({ name, value: group.slice(index + 1) || takeNext() });
        return;
      }

      this.given.push({ name });
    }
  }

  private select(names: string): Option[] {
    const wanted = names.split(" ");
    return this.given.filter(({ name }) => wanted.some((full) => standsFor(name, full)));
  }
}

function parseLongOption(arg: string): Option {
  const equals = arg.indexOf("=");
  if (equals < 0) return { name: arg };

  return { name: arg.slice(0, equals), value: arg.slice(equals + 1) };
}

function standsFor(given: string, full: string): boolean {
  if (given === full) return true;
  return (
    given.startsWith("--") && given.length >= MIN_ABBREVIATION_LENGTH && full.startsWith(given)
  );
}

/** Splits a list of names that is written as one text. */
export function splitWords(list: string): string[] {
  return list.split(/\s+/);
}
