// Parsing, checking and writing a large session takes seconds. A server does it in a thread, so
// that it goes on answering meanwhile.
import { once } from "node:events";
import { join } from "node:path";
import { installRoot } from "../../runtime/launcher.ts";
import { Refusal, type RefusalData } from "../contract/refusal.ts";
import type { Sender } from "../contract/sender.ts";
import type { Api } from "../service/api.ts";
import {
  type ImportedSession,
  type ImportOptions,
  importFile,
} from "../service/transfer/import-file.ts";
import { parseUpload } from "./body.ts";

/** A smaller file is imported in less time than a thread takes to start. */
const THREAD_BYTES = 2 * 1024 * 1024;
const MAX_WAITING_BYTES = 512 * 1024 * 1024;

export interface ImportJob {
  body: Uint8Array;
  contentType: string | undefined;
  options: ImportOptions;
  by: Sender;
}

export type ImportReply = { imported: ImportedSession } | { refusal: RefusalData };

/** Large imports run one at a time, since each takes several times its size in memory. */
let lastImport: Promise<unknown> = Promise.resolve();
let waitingBytes = 0;

/** Imports the file in a request's body. A large body is unusable afterwards. */
export function importUpload(api: Api, job: ImportJob): Promise<ImportedSession> {
  const { length } = job.body;
  const isServer = api.workers.pool.hasServerEnv;
  if (!isServer || length < THREAD_BYTES) return importHere(api, job);

  if (waitingBytes + length > MAX_WAITING_BYTES) {
    throw new Refusal("unavailable", "Too many large imports are waiting. Try again.");
  }

  const importing = lastImport.then(() => importInThread(api, job));
  const leaveQueue = (): void => {
    waitingBytes -= length;
  };
  waitingBytes += length;
  lastImport = importing.then(leaveQueue, leaveQueue);
  return importing;
}

export async function importHere(api: Api, job: ImportJob): Promise<ImportedSession> {
  const { buffer, byteOffset, length } = job.body;
  const { bytes } = await parseUpload(Buffer.from(buffer, byteOffset, length), job.contentType);
  return importFile({ api, by: job.by }, bytes, job.options);
}

async function importInThread({ env }: Api, job: ImportJob): Promise<ImportedSession> {
  const { Worker } = await import("node:worker_threads");
  const { buffer } = job.body;

  const thread = new Worker(join(installRoot, "dist", "import.cjs"), {
    env,
    workerData: job,
    transferList: buffer instanceof ArrayBuffer ? [buffer] : [],
  });

  const reply: ImportReply = (await once(thread, "message"))[0];
  await thread.terminate();

  if ("imported" in reply) return reply.imported;
  throw Refusal.fromData(reply.refusal);
}
