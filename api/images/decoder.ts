import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { installRoot } from "../../runtime/launcher.ts";
import { Refusal } from "../contract/refusal.ts";
import { lockFile } from "../store/file-lock.ts";
import { type Job, type Picture, REPLY_FD, type Reply } from "./protocol.ts";

const SLOTS = 2;
const WAIT_SECONDS = 120;
const SECONDS = 60;
const MEMORY_KIB = 2 * 1024 * 1024;

/** Waits for one of the lock files that bound how many decoders run, across the server and all workers. */
async function takeSlot(folder: string): Promise<number> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const deadline = Date.now() + WAIT_SECONDS * 1000; Date.now() < deadline; await sleep(20)) {
    for (let slot = 0; slot < SLOTS; slot++) {
      const fd = lockFile(join(folder, `.image-${slot}.lock`));
      if (fd !== undefined) return fd;
    }
  }
  throw new Refusal("unavailable", "Too many images are being converted. Try again in a moment.");
}

async function run(job: Job, bytes: Buffer): Promise<Picture & { data: Buffer }> {
  // The kernel holds these limits even when this process dies. A system that refuses one keeps its own.
  const limited = `ulimit -c 0; ulimit -t ${SECONDS}; ulimit -d ${MEMORY_KIB}; exec "$@"`;
  const command = [process.execPath, join(installRoot, "dist/image.cjs"), JSON.stringify(job)];
  const child = spawn("/bin/sh", ["-c", limited, "chi-image", ...command], {
    cwd: "/",
    env: { MALLOC_ARENA_MAX: "2" },
    stdio: ["pipe", "ignore", "pipe", "pipe"],
    timeout: SECONDS * 1000,
    killSignal: "SIGKILL",
  });
  let complaint = "";
  child.stderr?.on("data", (chunk) => {
    complaint = (complaint + chunk).slice(0, 4000);
  });
  // A decoder that stops reading has died, and its exit says why.
  child.stdin?.on("error", () => {}).end(bytes);
  const replies = child.stdio?.[REPLY_FD];
  const [output, [status, signal]] = await Promise.all([
    replies instanceof Readable ? buffer(replies) : Buffer.alloc(0),
    once(child, "close"),
  ]);
  if (signal) {
    throw new Refusal(
      "bad_image",
      `The image is damaged, or needs more than ${SECONDS} s or 2 GiB to decode. Save a smaller copy.`,
    );
  }
  if (status !== 0) {
    const cause = /^\w*Error.*/m.exec(complaint)?.[0] ?? `exit status ${status}`;
    throw new Refusal(
      "unavailable",
      `chi's image decoder did not start (${cause}). Install chi again.`,
    );
  }
  const end = output.indexOf("\n");
  const reply: Reply = JSON.parse(output.toString("utf8", 0, end));
  if ("refused" in reply) throw new Refusal(reply.refused, reply.why);
  return { ...reply, data: output.subarray(end + 1) };
}

/** Converts an image in a process of its own, so that a decoder's memory and its crashes stay there. */
export async function decode(
  job: Job,
  bytes: Buffer,
  lockFolder: string,
): Promise<Picture & { data: Buffer }> {
  const slot = await takeSlot(lockFolder);
  try {
    return await run(job, bytes);
  } finally {
    closeSync(slot);
  }
}
