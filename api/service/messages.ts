// A session's messages and events, and the notes, images and outputs that go with them.
import { createReadStream, existsSync, type ReadStream } from "node:fs";
import type { SessionEvent } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Image, Message } from "../contract/messages.ts";
import type { Page } from "../contract/operation.ts";
import { Refusal } from "../contract/refusal.ts";
import { ingestImage } from "../images/ingest.ts";
import { findImage, imageBytes } from "../images/stored.ts";
import { checkVision } from "../models/catalog.ts";
import { blobPath } from "../store/blobs.ts";
import type { Api, CallContext } from "./api.ts";
import { type PageRequest, paginate } from "./paging.ts";
import { presentEvent } from "./present.ts";
import { checkSize } from "./prompt-check.ts";

/** A message with its place in the log. */
export type ListedMessage = Message & { seq: number; at: string; turn_id?: string };

/** Returns a page of the conversation, without the fields that only a model's host needs. */
export function listMessages({ store }: Api, id: string, page: PageRequest): Page<ListedMessage> {
  const { state, log } = store.view(id);
  const getSeq = (index: number): number => state.messages[index] ?? 0;

  const getItem = (index: number): ListedMessage | undefined => {
    const event = log.read(getSeq(index));
    if (!("message" in event)) return undefined;

    const { host_data: _hostData, settings_hash: _hash, ...message } = event.message;
    return { ...message, seq: event.seq, at: event.at, turn_id: event.turn_id };
  };
  const getBytes = (index: number): number => log.sizeOf(getSeq(index));
  return paginate({ length: state.messages.length, getItem, getBytes }, page);
}

/** Returns a page of the events whose `seq` is above `after`. */
export function listEvents(
  call: CallContext,
  id: string,
  page: PageRequest & { after?: number },
): Page<SessionEvent> {
  const { log } = call.api.store.view(id);

  // An index counts from 0, and a `seq` from 1.
  const getItem = (index: number): SessionEvent => presentEvent(call, id, log.read(index + 1));
  const getBytes = (index: number): number => log.sizeOf(index + 1);
  return paginate({ start: page.after, length: log.cursor, getItem, getBytes }, page);
}

/** Leaves context for the session's next turn, and starts none. Returns the note's id. */
export async function addNote(
  { api, by, receipt }: CallContext,
  id: string,
  note: { text: string; source?: string },
): Promise<string> {
  checkSize("note", note.text, LIMITS.note_bytes);

  const { message_id = "" } = await api.workers.order(id, { type: "note", ...note, by, receipt });
  return message_id;
}

/** Stores an image for a later message, unless the session's model is known not to see images. */
export async function addImage(
  api: Api,
  id: string,
  bytes: Buffer,
  name: string | undefined,
): Promise<Image> {
  const { state, dir } = api.store.view(id);
  const { model, model_alias } = state.setup;
  if (model) await checkVision(api.models, await api.models.resolve(model, model_alias));

  return ingestImage(dir, bytes, name, api.config.get().image);
}

/** Returns a stored image's type and bytes. */
export function readImage(
  { store }: Api,
  id: string,
  imageId: string,
): { mime: string; bytes: Uint8Array } {
  const dir = store.sessionDir(id);
  return { mime: findImage(dir, imageId).mime, bytes: imageBytes(dir, imageId) };
}

/** Opens the whole of a tool's output that was cut for the model. */
export function openOutput({ store }: Api, id: string, outputId: string): ReadStream {
  const path = blobPath(store.sessionDir(id), outputId);
  if (!existsSync(path)) throw new Refusal("not_found", "This session has no such output.");
  return createReadStream(path);
}
