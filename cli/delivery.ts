import { basename } from "node:path";
import {
  type Chi,
  ChiError,
  type CreateSessionRequest,
  type Schemas,
  type SendTurnRequest,
} from "chi-sdk";
import type { Cli } from "./cli.ts";
import { EXIT, Failure } from "./failure.ts";
import { LIMITS, loadJsonSchema } from "./local.ts";
import { readUserFile } from "./user-file.ts";

export interface ImageFile {
  path: string;
  bytes: Uint8Array;
}

/** A message with the images that have yet to be uploaded. */
export interface Draft {
  turn: SendTurnRequest;
  images: ImageFile[];
}

export type Sent = Omit<Schemas["SentTurn"], "outcome">;

export function readImage(path: string): ImageFile {
  return { path, bytes: readUserFile(path, "the image", LIMITS.image_bytes) };
}

const isBadImage = (error: unknown): error is ChiError =>
  error instanceof ChiError && ["bad_image", "too_large"].includes(error.code);

async function upload(
  chi: Chi,
  id: string,
  { path, bytes }: ImageFile,
  signal: AbortSignal,
): Promise<string> {
  const name = basename(path);
  try {
    return (await chi.uploadImage(id, bytes, { name, signal })).id;
  } catch (error) {
    if (!isBadImage(error) || error.message.includes(name)) throw error;
    throw new ChiError(error.code, `${path}: ${error.message}`, error);
  }
}

async function withImages(
  chi: Chi,
  id: string,
  draft: Draft,
  signal: AbortSignal,
): Promise<SendTurnRequest> {
  const images: string[] = [];
  for (const image of draft.images) images.push(await upload(chi, id, image, signal));
  return images.length > 0 ? { ...draft.turn, images } : draft.turn;
}

/** A send that is cut short cannot be called either done or not done. */
function unsure(signal: AbortSignal): (error: unknown) => never {
  return (error) => {
    if (!signal.aborted || !(error instanceof Failure)) throw error;
    throw new Failure(
      "Interrupted. The message may already have been sent.",
      error.exitCode,
      error.fields,
    );
  };
}

export async function deliver(cli: Cli, chi: Chi, id: string, draft: Draft): Promise<Sent> {
  const signal = cli.catchInterrupt();
  return chi.send(id, await withImages(chi, id, draft, signal), { signal }).catch(unsure(signal));
}

/** Removes a session whose first message was refused. A token that may not delete archives it. */
async function discard(cli: Cli, chi: Chi, id: string): Promise<void> {
  const path = { id };
  try {
    await chi.call("delete", "/v1/sessions/{id}", { path }).catch((error) => {
      if (!(error instanceof ChiError && error.code === "forbidden")) throw error;
      return chi.call("patch", "/v1/sessions/{id}", { path, body: { archived: true } });
    });
  } catch (error) {
    cli.warn(`The empty session ${id} is left behind: ${cli.explain(error).message}`);
  }
}

/** Continuing a session archives it for good, so a message that is sent in a second step is tried before the first. */
async function tryDraft(
  chi: Chi,
  continues: string,
  draft: Draft,
  signal: AbortSignal,
): Promise<void> {
  const { output_schema } = draft.turn;
  const fault = output_schema && (await loadJsonSchema()).schemaFault(output_schema);
  if (fault)
    throw new Failure(`output_schema cannot be used: ${fault}.`, EXIT.usage, {
      code: "invalid_request",
    });
  await withImages(chi, continues.replace(/^last:/, ""), draft, signal).catch((error) => {
    // Any other refusal is about the old session; creating the new one reports those that matter.
    if (isBadImage(error) || !(error instanceof ChiError)) throw error;
  });
}

export async function deliverToNew(
  cli: Cli,
  chi: Chi,
  setup: CreateSessionRequest,
  draft: Draft,
): Promise<Sent> {
  const signal = cli.catchInterrupt();
  const { prompt, commands, output_schema } = draft.turn;
  const later = draft.images.length > 0;
  if (later && setup.continues) await tryDraft(chi, setup.continues, draft, signal);
  const first = later ? { expects_images: true } : { prompt, commands, output_schema };
  const { session, turn_id, warnings } = await chi
    .create({ ...setup, ...first }, { signal })
    .catch(unsure(signal));
  for (const warning of warnings) cli.warn(warning);
  if (turn_id) return { session_id: session.id, turn_id, delivery: "started" };
  try {
    return await chi.send(session.id, await withImages(chi, session.id, draft, signal));
  } catch (error) {
    await discard(cli, chi, session.id);
    throw error;
  }
}
