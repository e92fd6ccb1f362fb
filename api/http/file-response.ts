// The HTTP side of a file: its conditions, its ranges, and the headers that keep it inert.
import parseRange from "range-parser";
import { Refusal } from "../contract/refusal.ts";
import type { OpenedFile } from "../service/files/content.ts";
import { createStreamResponse } from "./download.ts";
import type { HttpCall } from "./handler.ts";

/** Returns the headers with which a browser saves bytes, and never shows or runs them. */
export function getInertHeaders(fileName: string): Record<string, string> {
  // The plain name is for clients that do not read the exact one.
  const plain = fileName.replace(/[^\w. -]/g, "_");
  const exact = [...Buffer.from(fileName)].map(encodeByte).join("");

  return {
    "content-type": "application/octet-stream",
    "content-disposition": `attachment; filename="${plain}"; filename*=UTF-8''${exact}`,
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  };
}

function encodeByte(byte: number): string {
  const character = String.fromCharCode(byte);
  return /[\w.-]/.test(character) ? character : `%${byte.toString(16).padStart(2, "0")}`;
}

/** Responds with a file, or the range of it that was asked for, and closes it in the end. */
export async function createFileResponse(
  call: HttpCall,
  file: OpenedFile,
  fileName: string,
): Promise<Response> {
  const range = findRange(call, file);
  if (range === "unsatisfiable") {
    await file.close();
    call.setHeader("content-range", `bytes */${file.size}`);
    throw new Refusal("bad_range", `The range is beyond the file's ${file.size} bytes.`);
  }

  const { start, end } = range ?? { start: 0, end: file.size - 1 };
  const headers = {
    ...getInertHeaders(fileName),
    "content-length": String(end + 1 - start),
    "accept-ranges": "bytes",
    etag: file.etag,
    ...(range && { "content-range": `bytes ${start}-${end}/${file.size}` }),
  };

  const options = { status: range ? 206 : 200, onEnd: file.close };
  return createStreamResponse(file.read(start, end + 1), headers, options);
}

/** As HTTP allows, a header that is malformed or names several ranges gets the whole file. */
function findRange(
  call: HttpCall,
  { size, etag }: OpenedFile,
): parseRange.Range | "unsatisfiable" | undefined {
  const header = call.getHeader("range");
  if (!header?.startsWith("bytes=")) return undefined;
  if ((call.getHeader("if-range") ?? etag) !== etag) return undefined;

  const ranges = parseRange(size, header, { combine: true });
  if (ranges === -1) return "unsatisfiable";
  return ranges !== -2 && ranges.length === 1 ? ranges[0] : undefined;
}
