// The thread that imports one large file. See import-upload.ts.
import { parentPort, workerData } from "node:worker_threads";
import { Refusal } from "../contract/refusal.ts";
import { createApi } from "../service/api.ts";
import { type ImportReply, importHere } from "./import-upload.ts";

async function runImport(): Promise<ImportReply> {
  try {
    return { imported: await importHere(createApi({ ...process.env }, "server"), workerData) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { refusal: error.toData() };
  }
}

// Any other error ends the thread, and reaches the request as the thread's `error` event.
runImport().then((reply) => parentPort?.postMessage(reply));
