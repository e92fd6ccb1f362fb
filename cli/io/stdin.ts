// What a command reads from stdin: piped bytes or text, a message, or a person's choice.
import { fstatSync, statSync } from "node:fs";
import { isatty } from "node:tty";
import type { Cli } from "../cli.ts";
import { Failure, usageError } from "../failure.ts";
import { decodeHandWrittenText } from "../local.ts";
import { formatSize, type Output } from "./output.ts";

/** How long an open stdin may stay silent before a command that can do without it goes on. */
const SILENCE_MS = 1000;

export interface MessageFlags {
  message?: string;
  stdin?: boolean;
}

export interface MessageInput {
  text: string;
  /** Part of it came from stdin, so it is forwarded text and never a command. */
  piped: boolean;
}

/**
 * Reads the message from `-m` and stdin. Returns undefined if both are blank.
 * @param optional The command has work to do without a message, so a silent stdin must not hold it.
 */
export async function readMessage(
  cli: Cli,
  flags: MessageFlags,
  { limit, optional = false }: { limit: number; optional?: boolean },
): Promise<MessageInput | undefined> {
  let piped = "";
  if (flags.stdin || mayBePiped()) {
    const canDoWithout = !flags.stdin && (optional || flags.message !== undefined);
    piped = canDoWithout ? await readUnlessSilent(cli, limit) : await readStdinText(limit);
  }

  const text = composeMessage(piped, flags.message ?? "");
  if (text.trim() === "") return undefined;
  return { text, piped: piped !== "" };
}

/** Scripts often give /dev/null, and Node takes 3 ms to find that empty by reading it. */
function mayBePiped(): boolean {
  const stdin = fstatSync(0);
  if (!stdin.isCharacterDevice()) return true;

  return stdin.rdev !== statSync("/dev/null").rdev && !isatty(0);
}

/** Joins piped and typed text. With both, the piped text is quoted above the typed. */
export function composeMessage(piped: string, typed: string): string {
  if (piped === "") return typed;
  if (typed.trim() === "") return piped;

  const quoted = piped.split("\n").map((line) => `> ${line}`.trimEnd());
  return `${quoted.join("\n")}\n\n${typed}`;
}

/** Reads all of stdin, however long it takes. Past `limit` bytes it fails with `tooLarge`. */
export function readStdinBytes(limit: number, tooLarge: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let total = 0;

    process.stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      total += chunk.length;
      if (total <= limit) return;

      process.stdin.destroy();
      reject(new Failure(tooLarge));
    });
    process.stdin.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

/** Reads all of stdin as text, without the blank lines around it. */
export async function readStdinText(limit: number): Promise<string> {
  const advice = "Send less, or save it as a file for the agent to read.";
  const bytes = await readStdinBytes(limit, `Stdin is over ${formatSize(limit)}. ${advice}`);

  const text = decodeHandWrittenText(bytes);
  if (text.includes("\0")) {
    throw new Failure(
      "Stdin holds NUL bytes, so it is not text. To send an image, use `chi send --image FILE`.",
    );
  }

  return text.replace(/^\s*\n/, "").trimEnd();
}

async function readUnlessSilent(cli: Cli, limit: number): Promise<string> {
  const text = await Promise.race([readStdinText(limit), waitForSilence()]);
  if (text !== undefined) return text;

  cli.warn("Stdin is open but was silent for a second, so it is ignored. --stdin waits for it.");
  return "";
}

/** Resolves only if stdin gives no byte in time. */
function waitForSilence(): Promise<undefined> {
  return new Promise((resolve) => {
    let silent = true;
    process.stdin.once("data", () => {
      silent = false;
    });

    const check = (): void => {
      if (silent) resolve(undefined);
    };

    // After a busy second the timer is due before waiting input is read, so let that happen first.
    setTimeout(() => setImmediate(check), SILENCE_MS);
  });
}

export interface Choice<Value> {
  label: string;
  value: Value;
}

/** Asks the person for one of `choices`, by its number or its label, until they give one. */
export async function promptForChoice<Value>(
  question: string,
  choices: ReadonlyArray<Choice<Value>>,
  terminal: Output,
): Promise<Value> {
  const { createInterface } = await import("node:readline");
  const prompt = `${question} [1-${choices.length}] `;

  terminal.table(choices.map(({ label }, index) => [`${index + 1}.`, label]));
  terminal.raw(prompt);

  for await (const line of createInterface({ input: process.stdin, terminal: false })) {
    const chosen = choices[Number(line) - 1] ?? choices.find(({ label }) => label === line.trim());
    if (chosen) return chosen.value;

    terminal.raw(prompt);
  }

  throw usageError("Nothing was chosen.");
}
