// The HTTP side of a file: its conditions, its ranges, and the headers that keep it inert.
import parseRange from "range-parser";
import { Refusal } from "../contract/refusal.ts";
import type { OpenedFile } from "../service/files/content.ts";
import { createStreamResponse, getInertHeaders } from "./download.ts";
import type { HttpCall } from "./handler.ts";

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
