export interface Option {
  name: string;
  value?: string;
}

/** A command's arguments as getopt would read them. Lists of option names are separated by spaces. */
export class Options {
  readonly given: Option[] = [];
  readonly operands: string[] = [];
  /** Where each operand stands among the arguments. */
  readonly positions: number[] = [];
  /** Whether `--` ended the options. */
  ended = false;

  /** With `inOrder`, everything from the first operand on is an operand, as for a program that runs another. */
  constructor(args: readonly string[], takingValues = "", { inOrder = false } = {}) {
    const valued = takingValues.split(" ");
    for (let at = 0; at < args.length; at++) {
      const arg = args[at] ?? "";
      if (
        this.ended ||
        (inOrder && this.operands.length > 0) ||
        !arg.startsWith("-") ||
        arg === "-"
      ) {
        this.operands.push(arg);
        this.positions.push(at);
      } else if (arg === "--") this.ended = true;
      else if (valued.includes(arg)) this.given.push({ name: arg, value: args[++at] });
      else if (arg.startsWith("--")) {
        const cut = arg.indexOf("=");
        this.given.push(
          cut < 0 ? { name: arg } : { name: arg.slice(0, cut), value: arg.slice(cut + 1) },
        );
      } else {
        for (let letter = 1; letter < arg.length; letter++) {
          const name = `-${arg[letter]}`;
          const takesValue = valued.includes(name);
          this.given.push({
            name,
            value: takesValue ? arg.slice(letter + 1) || args[++at] : undefined,
          });
          if (takesValue) break;
        }
      }
    }
  }

  /** A long option counts in any abbreviation, as git and the GNU tools accept it. */
  has(names: string): boolean {
    return this.named(names).length > 0;
  }

  only(names: string): boolean {
    return this.named(names).length === this.given.length;
  }

  values(names: string): string[] {
    return this.named(names).flatMap(({ value }) => value ?? []);
  }

  private named(names: string): Option[] {
    const wanted = names.split(" ");
    return this.given.filter(({ name }) =>
      wanted.some(
        (full) =>
          full === name || (name.length > 3 && name.startsWith("--") && full.startsWith(name)),
      ),
    );
  }
}
