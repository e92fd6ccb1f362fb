// The decoder process: see api/images/protocol.ts.
import { createWriteStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import sharp from "sharp";
import { messageOf } from "../api/base/errors.ts";
import { Refusal } from "../api/contract/refusal.ts";
import { convert } from "../api/images/convert.ts";
import { type Job, REPLY_FD, type Reply } from "../api/images/protocol.ts";

function toRefusal(error: unknown, job: Job): Reply {
  if (error instanceof Refusal && error.code === "too_large") {
    return { refused: "too_large", why: error.message };
  }

  const kind = job.mime.replace("image/", "").toUpperCase();
  const [firstLine = ""] = messageOf(error).split("\n");
  const cause = firstLine
    .replace(/[^ -~]/g, "")
    .slice(0, 120)
    .trim();
  return {
    refused: "bad_image",
    why: `The ${kind} image is damaged or cut short (${cause}). Save it again.`,
  };
}

async function main(): Promise<void> {
  sharp.cache(false);
  sharp.concurrency(1);

  const job: Job = JSON.parse(process.argv[2] ?? "");
  const { data, ...reply } = await convert(await buffer(process.stdin), job).catch((error) => ({
    ...toRefusal(error, job),
    data: Buffer.alloc(0),
  }));

  const header = Buffer.from(`${JSON.stringify(reply)}\n`);
  createWriteStream("", { fd: REPLY_FD }).end(Buffer.concat([header, data]));
}

void main();
