// Starts a worker process, and decides where its socket is.

import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import type { Env } from "../base/env.ts";
import { messageOf } from "../base/errors.ts";
import { describeMissingNode, findNode } from "../base/find-node.ts";
import { sha256Hex } from "../base/hash.ts";
import { Refusal } from "../contract/refusal.ts";
import { newId } from "../session/ids.ts";
import { storageError } from "../store/durable.ts";
import type { Owner } from "../store/owner.ts";
import { findProgram } from "../workspace/processes/shell.ts";
import { WORKER_SCRIPT } from "./install.ts";

const BOOT_SECONDS = 30;
const KEPT_OUTPUT_CHARACTERS = 20_000;
const MAX_CAUSE_CHARACTERS = 500;

/** A longer socket path is cut without an error: at 108 bytes on Linux, 104 on macOS. */
const MAX_SOCKET_FOLDER_BYTES = 75;

/** Returns the private folder for workers' sockets, which it creates if need be. */
export function runFolder(stateDir: string): string {
  const folder = locateRunFolder(stateDir);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (folder === join(stateDir, "run")) return folder;

  // Another user may have made it first.
  const stat = lstatSync(folder);
  const isPrivate = stat.uid === process.getuid?.() && (stat.mode & 0o077) === 0;
  if (stat.isDirectory() && isPrivate) return folder;
  throw new Refusal("unavailable", `${folder} is not a private folder of this user's. Remove it.`);
}

/** Whether any worker or server has run on this store. */
export function hasRunFolder(stateDir: string): boolean {
  return existsSync(locateRunFolder(stateDir));
}

/** Includes the sockets that killed workers have left. */
export function listWorkerSockets(stateDir: string): string[] {
  if (!hasRunFolder(stateDir)) return [];

  const folder = runFolder(stateDir);
  const names = readdirSync(folder).filter((name) => /^w_.*\.sock$/.test(name));
  return names.map((name) => join(folder, name));
}

function locateRunFolder(stateDir: string): string {
  const usual = join(stateDir, "run");
  if (Buffer.byteLength(usual) <= MAX_SOCKET_FOLDER_BYTES) return usual;

  const hash = sha256Hex(stateDir).slice(0, 12);
  return `/tmp/chi-${process.getuid?.()}-${hash}`;
}

/**
 * Starts a detached worker from the install path, and resolves once it listens.
 * Its command line is `worker.cjs --socket PATH [--solo] [--pointer FILE] [--server]`.
 */
export async function spawnWorker(env: Env, stateDir: string, flags: string[]): Promise<Owner> {
  const missingNode = describeMissingNode();
  if (missingNode) throw new Refusal("unavailable", missingNode);

  const socket = join(runFolder(stateDir), `${newId("w")}.sock`);
  const command = [findNode(), WORKER_SCRIPT, "--socket", socket, ...flags];
  const [program = "", ...args] = [...getLauncher(), ...command];
  const child = spawn(program, args, {
    env,
    cwd: "/",
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });

  // A process that could not be started, as for want of descriptors, has no pipes to read.
  await once(child, "spawn").catch((error) => {
    throw explainBootFailure(messageOf(error));
  });

  try {
    return await waitUntilReady(child);
  } catch (error) {
    // One that is only slow ends by itself later, as any worker with no session does.
    throw explainBootFailure(messageOf(error));
  } finally {
    child.stdout.destroy();
    child.stderr.destroy();
    child.unref();
  }
}

/**
 * Some editors and agents end every process below the one that they started. A worker hosts other
 * callers' sessions too, so it must be nobody's child. `setsid` forks when it leads a process
 * group, as a detached process does. macOS has no such program.
 */
function getLauncher(): string[] {
  const setsid = findProgram("setsid", ["/usr/bin", "/bin"]);
  return setsid ? [setsid] : [];
}

/** A worker prints one JSON line, an Owner, when it is ready. */
function waitUntilReady(child: ChildProcessByStdio<null, Readable, Readable>): Promise<Owner> {
  let stdout = "";
  let stderr = "";
  let timer: NodeJS.Timeout;

  return new Promise<Owner>((resolve, reject) => {
    const tooSlow = (): void => reject(new Error(`it was not ready in ${BOOT_SECONDS} seconds`));
    timer = setTimeout(tooSlow, BOOT_SECONDS * 1000);

    child.stdout.on("data", (chunk) => {
      stdout = (stdout + chunk).slice(-KEPT_OUTPUT_CHARACTERS);

      const line = stdout.match(/^\{"pid":.*\}(?=\n)/m)?.[0];
      if (line) resolve(JSON.parse(line));
    });
    child.stderr.on("data", (chunk) => {
      stderr = (stderr + chunk).slice(-KEPT_OUTPUT_CHARACTERS);
    });

    child.on("error", reject);
    child.on("close", () => reject(new Error(findCause(stderr) || "it ended without a word")));
  }).finally(() => clearTimeout(timer));
}

/** Returns the line that says why Node gave up, out of its stack trace. */
function findCause(stderr: string): string {
  const lines = stderr.split("\n").filter((line) => line.trim() !== "");
  const errorLine = lines.find((line) => /^(\w*Error|\w*Refusal)\b/.test(line));

  return (errorLine ?? lines.at(-1) ?? "").slice(0, MAX_CAUSE_CHARACTERS);
}

function explainBootFailure(cause: string): unknown {
  // Its socket is a file too.
  if (/\blisten (ENOSPC|EDQUOT)\b/.test(cause)) return storageError({ code: "ENOSPC" });

  return new Refusal("unavailable", `A worker could not start from ${WORKER_SCRIPT}: ${cause}`);
}
