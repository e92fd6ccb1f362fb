import { isatty } from "node:tty";
import type { Cli } from "./cli.ts";
import { Failure } from "./failure.ts";
import { decodeText } from "./local.ts";
import { sizeInWords } from "./user-file.ts";

/** Undefined when `impatient` and no byte came in a second. */
function collect(limit: number, impatient: boolean): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let total = 0;
    // After a busy second the timer is due before waiting input has been looked at, so look once more.
    const giveUp = (): unknown => setImmediate(() => total === 0 && resolve(undefined));
    const timer = impatient ? setTimeout(giveUp, 1000) : undefined;
    process.stdin.on("data", (chunk: Buffer) => {
      clearTimeout(timer);
      chunks.push(chunk);
      total += chunk.length;
      if (total <= limit) return;
      process.stdin.destroy();
      reject(
        new Failure(
          `Stdin is over ${sizeInWords(limit)}. Send less, or save it as a file for the agent to read.`,
        ),
      );
    });
    process.stdin.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

function textOf(bytes: Buffer): string {
  const text = decodeText(bytes);
  if (text.includes("\0"))
    throw new Failure(
      "Stdin holds NUL bytes, so it is not text. To send an image, use `chi send --image FILE`.",
    );
  return text.replace(/^\s*\n/, "").trimEnd();
}

/** All of stdin, however long it takes. */
export async function readStdin(limit: number): Promise<string> {
  return textOf((await collect(limit, false)) ?? Buffer.alloc(0));
}

export interface MessageFlags {
  message?: string;
  stdin?: boolean;
}

export interface Message {
  text: string;
  /** Part of it came from stdin, so it is forwarded text and never a command. */
  piped: boolean;
}

/** With both, what was piped is quoted above what was typed. */
export function compose(piped: string, typed: string): string {
  if (piped === "" || typed.trim() === "") return piped || typed;
  const quote = piped.split("\n").map((line) => `> ${line}`.trimEnd());
  return `${quote.join("\n")}\n\n${typed}`;
}

/**
 * The message from `-m` and stdin, or undefined if both are blank.
 * @param optional The command has something to do without a message, so a silent stdin must not hold it.
 */
export async function readMessage(
  cli: Cli,
  { message, stdin = false }: MessageFlags,
  { limit, optional = false }: { limit: number; optional?: boolean },
): Promise<Message | undefined> {
  let piped = "";
  if (stdin || !isatty(0)) {
    const bytes = await collect(limit, !stdin && (optional || message !== undefined));
    if (bytes) piped = textOf(bytes);
    else
      cli.warn(
        "Stdin is open but was silent for a second, so it is ignored. --stdin waits for it.",
      );
  }
  const text = compose(piped, message ?? "");
  return text.trim() === "" ? undefined : { text, piped: piped !== "" };
}
