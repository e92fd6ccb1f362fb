import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../base/env.ts";
import { messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import { newId } from "../session/ids.ts";
import { storageError } from "../store/durable.ts";
import type { Owner } from "../store/owner.ts";
import { WORKER_SCRIPT } from "./install.ts";

const BOOT_MS = 30_000;
/** A longer socket path is cut without an error: at 108 bytes on Linux, 104 on macOS. */
const SOCKET_FOLDER_BYTES = 75;

/** The private folder for workers' sockets. */
export function runFolder(stateDir: string): string {
  const own = join(stateDir, "run");
  const short = `/tmp/chi-${process.getuid?.()}-${createHash("sha256").update(stateDir).digest("hex").slice(0, 12)}`;
  const folder = Buffer.byteLength(own) <= SOCKET_FOLDER_BYTES ? own : short;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stat = lstatSync(folder);
  if (
    folder === own ||
    (stat.isDirectory() && stat.uid === process.getuid?.() && (stat.mode & 0o077) === 0)
  ) {
    return folder;
  }
  throw new Refusal("unavailable", `${folder} is not a private folder of this user's. Remove it.`);
}

/** The line that says why Node gave up, out of its stack trace. */
function causeIn(stderr: string): string {
  const lines = stderr.split("\n").filter((line) => line.trim() !== "");
  return (lines.find((line) => /^(\w*Error|\w*Refusal)\b/.test(line)) ?? lines.at(-1) ?? "").slice(
    0,
    500,
  );
}

/**
 * Starts a detached worker from the install path, and resolves once it listens. Its command line is
 * `worker.cjs --socket PATH [--solo] [--pointer FILE]`, and it prints one JSON line, an Owner, when it is ready.
 */
export function spawnWorker(env: Env, stateDir: string, flags: string[]): Promise<Owner> {
  const socket = join(runFolder(stateDir), `${newId("w")}.sock`);
  const child = spawn(process.execPath, [WORKER_SCRIPT, "--socket", socket, ...flags], {
    env,
    cwd: "/",
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  return new Promise<Owner>((resolve, reject) => {
    let [stdout, stderr] = ["", ""];
    const timer = setTimeout(() => fail(`it was not ready in ${BOOT_MS / 1000} seconds`), BOOT_MS);
    const fail = (cause: string): void => {
      clearTimeout(timer);
      child.kill("SIGKILL");
      // Its socket is a file too.
      if (/\blisten (ENOSPC|EDQUOT)\b/.test(cause)) reject(storageError({ code: "ENOSPC" }));
      else
        reject(
          new Refusal("unavailable", `A worker could not start from ${WORKER_SCRIPT}: ${cause}`),
        );
    };
    child.stderr.on("data", (chunk) => {
      stderr = (stderr + chunk).slice(-20_000);
    });
    child.stdout.on("data", (chunk) => {
      stdout = (stdout + chunk).slice(-20_000);
      const ready = stdout.match(/^\{"pid":.*\}(?=\n)/m)?.[0];
      if (!ready) return;
      clearTimeout(timer);
      resolve(JSON.parse(ready));
    });
    child.on("error", (error) => fail(messageOf(error)));
    child.on("close", (code, signal) =>
      fail(causeIn(stderr) || `it ended with ${signal ?? `status ${code}`}`),
    );
  }).finally(() => {
    child.stdout.destroy();
    child.stderr.destroy();
    child.unref();
  });
}
