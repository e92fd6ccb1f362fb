// `chi -p TEXT …` is short for `chi send --new --wait -m TEXT …`.
import { type Command, Option } from "commander";
import { usageError } from "./failure.ts";

const PRINT_FLAG = /^(?:-p|--print)$|^(?:-p|--print=)(.+)$/s;

/** Returns the option, for the help. `expandPrintFlag` takes it out before anything is parsed. */
export function printOption(): Option {
  return new Option("-p, --print <text>", "short for: send --new --wait -m TEXT");
}

/**
 * Returns the `send` command line that a line with `-p` stands for, and any other line as it is.
 * The options of `send` may stand anywhere, even between `-p` and its text.
 */
export function expandPrintFlag(root: Command, args: readonly string[]): readonly string[] {
  const options = root.commands.find((command) => command.name() === "send")?.options ?? [];
  const rest = [...args];
  const flags: string[] = [];
  const texts: string[] = [];
  let hasPrintFlag = false;

  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const print = PRINT_FLAG.exec(word);
    const [name] = word.split("=");
    const option = options.find(({ short, long }) => name === short || name === long);

    if (print) {
      hasPrintFlag = true;
      if (print[1] !== undefined) texts.push(print[1]);
    } else if (hasPrintFlag && word === "--") {
      texts.push(...rest.splice(0));
    } else if (option?.required && word === name) {
      flags.push(word, ...rest.splice(0, 1));
    } else if (option || looksLikeOption(word)) {
      flags.push(word);
    } else if (hasPrintFlag) {
      texts.push(word);
    } else {
      // A command, whose own arguments follow.
      return args;
    }
  }
  if (!hasPrintFlag) return args;

  // After a misspelt option, its value is a second text. The parser has the better message then.
  const [text, ...extra] = texts;
  if (extra.length > 0 && !flags.some((flag) => isUnknownOption(flag, options))) {
    throw usageError("-p takes one message. Are its quotes missing?");
  }

  const message = text === undefined ? [] : ["-m", text];
  return ["send", "--new", "--wait", ...message, ...flags, ...extra];
}

/** A message may start with a dash too, as a list does. */
function looksLikeOption(word: string): boolean {
  return /^--?[a-z][\w-]*(=|$)/i.test(word);
}

function isUnknownOption(word: string, options: readonly Option[]): boolean {
  const [name] = word.split("=");
  return looksLikeOption(word) && !options.some(({ short, long }) => [short, long].includes(name));
}
