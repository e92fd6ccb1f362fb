// Gets a message and its images and files to a session that exists, or to a new one.
import { closeSync, openSync, readSync } from "node:fs";
import { basename } from "node:path";
import {
  type Chi,
  ChiError,
  type CreateSessionRequest,
  type Schemas,
  type SendTurnRequest,
} from "chi-sdk";
import type { Cli } from "../cli.ts";
import { EXIT, Failure, isChiError } from "../failure.ts";
import { readUpload } from "../io/streamed-file.ts";
import { readUserFile } from "../io/user-file.ts";
import { LIMITS, loadJsonSchema } from "../local.ts";
import { delayAbort } from "../signals.ts";

const DELIVERY_GRACE_MS = 5000;

export interface ImageFile {
  path: string;
  bytes: Uint8Array;
}

/** A message, with the images and files that have yet to be uploaded for it. */
export interface OutgoingMessage {
  turn: SendTurnRequest;
  images: ImageFile[];
  /** Paths on this machine. */
  files?: string[];
}

/** Which session and turn took a message, and how. */
export type SentTurn = Omit<Schemas["SentTurn"], "outcome">;

/** Reads an image of this machine, within the size that a server takes. */
export function readImage(path: string): ImageFile {
  return { path, bytes: readUserFile(path, "the image", LIMITS.image_bytes) };
}

/** Uploads the message's images and files, and sends it. Ctrl-C interrupts both. */
export async function sendMessage(
  cli: Cli,
  chi: Chi,
  id: string,
  message: OutgoingMessage,
): Promise<SentTurn> {
  const signal = cli.catchInterrupt();
  const request = await uploadAll(chi, id, message, signal);
  const idempotencyKey = readRandomKey();
  return deliver(signal, (signal) => chi.send(id, request, { signal, idempotencyKey }));
}

/** The SDK would make the key, but loading Node's crypto takes 2 ms of a remote send's 50. */
function readRandomKey(): string {
  const bytes = Buffer.alloc(16);
  const fd = openSync("/dev/urandom", "r");
  readSync(fd, bytes);
  closeSync(fd);
  return bytes.toString("hex");
}

/** Creates a session with its first message. If the message is refused, no session is left. */
export async function sendToNewSession(
  cli: Cli,
  chi: Chi,
  setup: CreateSessionRequest,
  message: OutgoingMessage,
): Promise<SentTurn> {
  const signal = cli.catchInterrupt();

  // Uploads go to a session, so a message that has some follows in a second step.
  const hasImages = message.images.length > 0;
  const hasUploads = hasImages || Boolean(message.files?.length);
  if (hasUploads && setup.continues) await checkMessage(chi, setup.continues, message, signal);

  const { prompt, commands, output_schema } = message.turn;
  const first = hasUploads ? { expects_images: hasImages } : { prompt, commands, output_schema };
  const { session, turn_id, warnings } = await deliver(signal, (signal) =>
    chi.create({ ...setup, ...first }, { signal }),
  );

  for (const warning of warnings) cli.warnOnce(warning);
  if (turn_id) return { session_id: session.id, turn_id, delivery: "started" };

  try {
    const request = await uploadAll(chi, session.id, message, signal);
    return await deliver(signal, (signal) => chi.send(session.id, request, { signal }));
  } catch (error) {
    await discardSession(chi, session.id).catch((cause) => {
      cli.warn(`The empty session ${session.id} is left behind: ${cli.explain(cause).message}`);
    });
    throw error;
  }
}

/** Returns the request that sends the message, with the ids of all that was uploaded for it. */
async function uploadAll(
  chi: Chi,
  id: string,
  message: OutgoingMessage,
  signal: AbortSignal,
): Promise<SendTurnRequest> {
  const request = await uploadImages(chi, id, message, signal);
  if (!message.files?.length) return request;

  const files: string[] = [];
  for (const path of message.files) {
    const options = { name: basename(path), signal };
    files.push((await chi.uploadAttachment(id, readUpload(path), options)).id);
  }
  return { ...request, files };
}

/** Returns the request that sends the message, with the ids of its uploaded images. */
async function uploadImages(
  chi: Chi,
  id: string,
  message: OutgoingMessage,
  signal: AbortSignal,
): Promise<SendTurnRequest> {
  if (message.images.length === 0) return message.turn;

  const images: string[] = [];
  for (const file of message.images) images.push(await uploadImage(chi, id, file, signal));
  return { ...message.turn, images };
}

async function uploadImage(
  chi: Chi,
  id: string,
  { path, bytes }: ImageFile,
  signal: AbortSignal,
): Promise<string> {
  const name = basename(path);

  try {
    const image = await chi.uploadImage(id, bytes, { name, signal });
    return image.id;
  } catch (error) {
    if (!isRefusedImage(error) || error.message.includes(name)) throw error;
    throw new ChiError(error.code, `${path}: ${error.message}`, error);
  }
}

function isRefusedImage(error: unknown): error is ChiError {
  return isChiError(error, "bad_image", "too_large");
}

/**
 * Makes a request that sets a turn going. After a signal it has a little longer, because only its
 * response tells which turn that is. If it is cut short, the failure says that it may have arrived.
 */
export async function deliver<T>(
  interrupted: AbortSignal,
  request: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  interrupted.throwIfAborted();

  try {
    return await request(delayAbort(interrupted, DELIVERY_GRACE_MS));
  } catch (error) {
    if (!interrupted.aborted || !(error instanceof Failure)) throw error;

    const detail = `${error.message} The message may already have been sent.`;
    throw new Failure(detail, error.exitCode, error.fields);
  }
}

/** Deletes a session, or archives it if the token may not delete. */
async function discardSession(chi: Chi, id: string): Promise<void> {
  const path = { id };

  try {
    await chi.call("delete", "/v1/sessions/{id}", { path });
  } catch (error) {
    if (!isChiError(error, "forbidden")) throw error;
    await chi.call("patch", "/v1/sessions/{id}", { path, body: { archived: true } });
  }
}

/**
 * Throws if the message's schema or images would be refused. Continuing a session archives it for
 * good, so they are tried against it first.
 */
async function checkMessage(
  chi: Chi,
  continues: string,
  message: OutgoingMessage,
  signal: AbortSignal,
): Promise<void> {
  const { output_schema } = message.turn;
  if (output_schema) await checkOutputSchema(output_schema);

  try {
    await uploadImages(chi, continues.replace(/^last:/, ""), message, signal);
  } catch (error) {
    // Any other refusal is about the old session. Creating the new one reports those that matter.
    if (!(error instanceof ChiError) || isRefusedImage(error)) throw error;
  }
}

async function checkOutputSchema(schema: Record<string, unknown>): Promise<void> {
  const fault = (await loadJsonSchema()).schemaFault(schema);
  if (!fault) return;

  const detail = `output_schema cannot be used: ${fault}.`;
  throw new Failure(detail, EXIT.usage, { code: "invalid_request" });
}
