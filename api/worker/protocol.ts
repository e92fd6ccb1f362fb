// What a worker and its clients say on its socket, one JSON value a line. Other versions of chi
// read these messages, so they only grow.

import type { Socket } from "node:net";
import type { Delta } from "../contract/events.ts";
import type { RefusalData } from "../contract/refusal.ts";
import type { OrderResult } from "../engine/peers.ts";
import type { Owner } from "../store/owner.ts";

/** Past this, the other side has stopped reading. It reconnects and catches up from the log. */
const MAX_UNSENT_BYTES = 256 * 1024 * 1024;
/** Several times the largest order. */
const MAX_LINE_LENGTH = 64 * 1024 * 1024;

export type ToWorker =
  /**
   * The worker checks `order` with `parseOrder`. Past `expires`, a time of `readMachineClock`, it
   * does nothing and answers `moved`, because the sender may have turned to another worker.
   */
  | { op: "order"; id: number; session: string; order: unknown; expires?: number }
  /** Asks for a session's live text, starting with what there is so far. */
  | { op: "deltas"; session: string; on: boolean };

/**
 * Why a worker sends an order elsewhere: another holds the session (`moved`), it takes no more
 * sessions (`full`), or the session needs a worker to itself (`solo`).
 */
export type Redirect = "moved" | "full" | "solo";

/** Exactly one field is set. */
export interface OrderReply {
  result?: OrderResult;
  refusal?: RefusalData;
  redirect?: Redirect;
}

/** What a worker says of a session unasked. */
export type SessionNews =
  /** The session's log is on disk up to `size`. Every client is told, of every session. */
  | { op: "appended"; session: string; size: number }
  /** `since` is the log's cursor when the message began. */
  | { op: "delta"; session: string; since: number; delta: Delta }
  | { op: "released"; session: string };

export type FromWorker =
  /** `level` is explained in protocol-level.ts. Release 0.1.0 sends none. */
  | { op: "hello"; pid: number; version: string; level?: number }
  | ({ op: "reply"; id: number } & OrderReply)
  | SessionNews;

/** What is said on a server's socket. See server-spawner.ts. */
export type SpawnRequest = { op: "spawn" } | { op: "check" };
export type SpawnReply =
  | { op: "spawned"; worker: Owner }
  | { op: "spawn_failed"; detail: string }
  /** `detail` says why the server could not start a worker, if it could not. */
  | { op: "checked"; detail?: string };

type AnyMessage = ToWorker | FromWorker | SpawnRequest | SpawnReply;

/** Milliseconds on a clock that all processes of a machine share, and that nobody can set. */
export function readMachineClock(): number {
  return Number(process.hrtime.bigint() / 1_000_000n);
}

export function sendLine(socket: Socket, message: AnyMessage): void {
  if (socket.writableLength > MAX_UNSENT_BYTES) socket.destroy();
  else if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Calls back with each message. Hangs up on a line that is no message, or that has no end. */
export function readLines<Message>(socket: Socket, onMessage: (message: Message) => void): void {
  let pending = "";

  socket.setEncoding("utf8").on("data", (chunk: string) => {
    const end = chunk.lastIndexOf("\n");
    if (end < 0) {
      pending += chunk;
      if (pending.length > MAX_LINE_LENGTH) socket.destroy(new Error("A line is too long."));
      return;
    }

    const lines = (pending + chunk.slice(0, end)).split("\n");
    pending = chunk.slice(end + 1);

    for (const line of lines) {
      let message: Message;
      try {
        message = parseLine(line);
      } catch (error) {
        socket.destroy(new Error("Not chi's protocol.", { cause: error }));
        return;
      }
      onMessage(message);
    }
  });
}

function parseLine<Message>(line: string): Message {
  const message = JSON.parse(line);
  if (typeof message?.op !== "string") throw new Error("A message has an op.");
  return message;
}
