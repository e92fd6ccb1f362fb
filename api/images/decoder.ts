import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { installRoot } from "../../runtime/launcher.ts";
import { findNode } from "../base/find-node.ts";
import { Refusal } from "../contract/refusal.ts";
import { lockFile } from "../store/file-lock.ts";
import { type ConvertedImage, type Job, REPLY_FD, type Reply } from "./protocol.ts";

const MAX_DECODERS = 2;
const SLOT_WAIT_MS = 120_000;
const SLOT_POLL_MS = 20;
const MAX_SECONDS = 60;
const MAX_MEMORY_KIB = 2 * 1024 * 1024;
const MAX_STDERR_CHARS = 4000;

/** The kernel holds these limits even if chi dies. A system that refuses one keeps its own. */
const RUN_LIMITED = `ulimit -c 0; ulimit -t ${MAX_SECONDS}; ulimit -d ${MAX_MEMORY_KIB}; exec "$@"`;

/** Converts an image in a process of its own, so that its memory and its crashes stay there. */
export async function decode(job: Job, bytes: Buffer, lockFolder: string): Promise<ConvertedImage> {
  const slot = await takeSlot(lockFolder);
  try {
    return parseReply(await runDecoder(job, bytes));
  } finally {
    closeSync(slot);
  }
}

/** Waits for one of the lock files that bound how many decoders the server and all workers run. */
async function takeSlot(folder: string): Promise<number> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  const deadline = Date.now() + SLOT_WAIT_MS;
  while (Date.now() < deadline) {
    for (let slot = 0; slot < MAX_DECODERS; slot++) {
      const fd = lockFile(join(folder, `.image-${slot}.lock`));
      if (fd !== undefined) return fd;
    }
    await sleep(SLOT_POLL_MS);
  }

  throw new Refusal("unavailable", "Too many images are being converted. Try again in a moment.");
}

/** Returns the decoder's reply, unparsed. */
async function runDecoder(job: Job, bytes: Buffer): Promise<Buffer> {
  const command = [findNode(), join(installRoot, "dist/image.cjs"), JSON.stringify(job)];
  const child = spawn("/bin/sh", ["-c", RUN_LIMITED, "chi-image", ...command], {
    cwd: "/",
    env: { MALLOC_ARENA_MAX: "2" },
    stdio: ["pipe", "ignore", "pipe", "pipe"],
    timeout: MAX_SECONDS * 1000,
    killSignal: "SIGKILL",
  });

  let stderr = "";
  child.stderr?.on("data", (chunk) => {
    stderr = (stderr + chunk).slice(0, MAX_STDERR_CHARS);
  });
  // A decoder that stops reading has died, and its exit says why.
  child.stdin?.on("error", () => {}).end(bytes);

  const replies = child.stdio?.[REPLY_FD];
  const [output, [status, signal]] = await Promise.all([
    replies instanceof Readable ? buffer(replies) : Buffer.alloc(0),
    once(child, "close"),
  ]);

  if (signal) {
    const problem = `is damaged, or needs more than ${MAX_SECONDS} s or 2 GiB to decode`;
    throw new Refusal("bad_image", `The image ${problem}. Save a smaller copy.`);
  }
  if (status !== 0) {
    const cause = /^\w*Error.*/m.exec(stderr)?.[0] ?? `exit status ${status}`;
    const problem = `chi's image decoder did not start (${cause})`;
    throw new Refusal("unavailable", `${problem}. Install chi again.`);
  }
  return output;
}

function parseReply(output: Buffer): ConvertedImage {
  const lineEnd = output.indexOf("\n");
  const reply: Reply = JSON.parse(output.toString("utf8", 0, lineEnd));
  if ("refused" in reply) throw new Refusal(reply.refused, reply.why);

  return { ...reply, data: output.subarray(lineEnd + 1) };
}
