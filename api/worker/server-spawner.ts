// A worker keeps the environment that it was started with. When `chi sessions restart` is run in a
// shell, a server's session needs the server's environment and not that shell's. So a server
// starts workers on request, over a private socket, and its variables are never written anywhere.

import { rmSync, writeFileSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { messageOf } from "../base/errors.ts";
import { describeMissingNode } from "../base/find-node.ts";
import type { Logger } from "../base/logger.ts";
import { newId } from "../session/ids.ts";
import { readIfPresent } from "../store/durable.ts";
import type { Owner } from "../store/owner.ts";
import type { Pool } from "./pool.ts";
import { readLines, type SpawnReply, type SpawnRequest, sendLine } from "./protocol.ts";
import { hasRunFolder, runFolder } from "./spawn.ts";

/** Longer than a worker may take to boot. */
const REPLY_TIMEOUT_MS = 40_000;
const CHECK_TIMEOUT_MS = 3000;

/** Starts workers for whoever asks, until the returned function is called. */
export function offerWorkers(pool: Pool, log: Logger): () => void {
  const server = createServer((socket) => {
    socket.unref().on("error", () => socket.destroy());
    readLines<SpawnRequest>(socket, ({ op }) => {
      if (op === "check") sendLine(socket, { op: "checked", detail: describeMissingNode() });
      else replyWith(socket, pool.spawn(["--solo"]));
    });
  });

  // A server that cannot write to its state folder still serves what is there.
  const warn = (err: unknown): void => log.warn({ err }, "cannot offer to start workers");
  server.on("error", warn);

  let pointer: string | undefined;
  try {
    const path = join(runFolder(pool.stateDir), `${newId("s")}.sock`);
    server.listen(path);
    pointer = getPointerPath(pool.stateDir);
    writeFileSync(pointer, path, { mode: 0o600 });
  } catch (error) {
    warn(error);
  }

  return () => {
    const isLatest = pointer && readIfPresent(pointer) === server.address();
    if (pointer && isLatest) rmSync(pointer, { force: true });
    server.close();
  };
}

/** Has the running server start a worker for one session. Returns nothing if no server answers. */
export async function requestWorker(stateDir: string): Promise<Owner | undefined> {
  const reply = await askServer(stateDir, { op: "spawn" }, REPLY_TIMEOUT_MS);

  if (reply?.op === "spawn_failed") throw new Error(reply.detail);
  return reply?.op === "spawned" ? reply.worker : undefined;
}

/** Returns the running server's account of why it has no Node to start workers with, if so. */
export async function checkServerNode(stateDir: string): Promise<string | undefined> {
  if (!hasRunFolder(stateDir)) return undefined;

  const reply = await askServer(stateDir, { op: "check" }, CHECK_TIMEOUT_MS);
  return reply?.op === "checked" ? reply.detail : undefined;
}

function askServer(
  stateDir: string,
  request: SpawnRequest,
  timeoutMs: number,
): Promise<SpawnReply | undefined> {
  const path = readIfPresent(getPointerPath(stateDir));
  if (!path) return Promise.resolve(undefined);

  return new Promise((resolve) => {
    const socket = connect(path);
    socket.setTimeout(timeoutMs, () => socket.destroy());
    socket.on("error", () => socket.destroy());
    socket.on("close", () => resolve(undefined));

    readLines<SpawnReply>(socket, (reply) => {
      resolve(reply);
      socket.destroy();
    });
    sendLine(socket, request);
  });
}

/** This file holds the path of the socket of the server that started last. */
function getPointerPath(stateDir: string): string {
  return join(runFolder(stateDir), "server.current");
}

function replyWith(socket: Socket, starting: Promise<Owner>): void {
  starting.then(
    (worker) => sendLine(socket, { op: "spawned", worker }),
    (error) => sendLine(socket, { op: "spawn_failed", detail: messageOf(error) }),
  );
}
