import stripAnsi from "strip-ansi";

/** A program's raw output without its colours, and with only the last frame of a progress bar. */
export function toPlainOutput(raw: string): string {
  return stripAnsi(raw)
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n");
}

/** How a command failed, if the notes that chi puts under its output say that it did. */
export function findCommandFailure(output: string): string | undefined {
  // The notes end the output. Only what chi's features add, after an empty line, can follow them.
  const note = /^\[(?:Exit code (\d+)|Ended by (SIG\w+))\.\](?=\n\n|(?![\s\S]))/m;
  const [, code, signal] = output.match(note) ?? [];
  return code ? `exit ${code}` : signal;
}
