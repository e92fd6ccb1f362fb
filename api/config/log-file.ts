import { join } from "node:path";
import pino from "pino";
import type { Logger } from "../base/logger.ts";
import { RotatingFile } from "../base/rotating-file.ts";
import type { Paths } from "./paths.ts";

const MAX_BYTES = 5_000_000;

// Secrets are matched in the finished line, because pino's own redaction needs each path spelt
// out, in each case and at each depth.
const SECRET_FIELD =
  /(authorization|cookie|token|secret|password|api[-_]?key)":"[^"\\]*(?:\\.[^"\\]*)*"/gi;
const SECRET_IN_TEXT = /(\bBearer |[?&#](?:access_)?token=)[\w.~+/=%-]{8,}/g;

/**
 * Returns a logger that writes JSON lines to `logs/NAME.log` in the state folder. It opens the file
 * at its first line, and never throws.
 */
export function openLog(paths: Pick<Paths, "state">, name: string, level: keyof Logger): Logger {
  const path = join(paths.state, "logs", `${name}.log`);
  return pino(
    {
      level,
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: pino.stdSerializers.err, error: pino.stdSerializers.err },
      hooks: { streamWrite: redact },
    },
    new RotatingFile(path, MAX_BYTES, describeLostLines),
  );
}

function redact(line: string): string {
  return line.replace(SECRET_FIELD, '$1":"[redacted]"').replace(SECRET_IN_TEXT, "$1[redacted]");
}

function describeLostLines(lines: number): string {
  const time = new Date().toISOString();
  const msg = "log lines could not be written";
  return `${JSON.stringify({ level: "warn", time, pid: process.pid, lines, msg })}\n`;
}
