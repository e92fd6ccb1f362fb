import { createReadStream, existsSync } from "node:fs";
import { LIMITS } from "../../contract/limits.ts";
import { Refusal } from "../../contract/refusal.ts";
import * as routes from "../../contract/routes/messages.ts";
import { ingestImage } from "../../images/ingest.ts";
import { findImage, imageBytes } from "../../images/stored.ts";
import { checkVision } from "../../models/catalog.ts";
import { checkSize } from "../../service/prompt-check.ts";
import { blobPath } from "../../store/blobs.ts";
import { uploadedFile } from "../body.ts";
import { handle } from "../handler.ts";
import { pageByIndex } from "../paging.ts";
import { streamOf } from "../stream-of.ts";

const BLOB_HEADERS = {
  "cache-control": "private, max-age=31536000, immutable",
  "content-security-policy": "sandbox",
};

export const listMessages = handle(routes.listMessages, ({ api, params, query }) => {
  const { state, log } = api.hub.store.view(params.id);
  const seqAt = (index: number): number => state.messages[index] ?? 0;
  return pageByIndex(
    state.messages,
    query,
    (index) => {
      const event = log.read(seqAt(index));
      if (!("message" in event)) return undefined;
      const { host_data: _hostData, settings_hash: _hash, ...message } = event.message;
      return { ...message, seq: event.seq, at: event.at, turn_id: event.turn_id };
    },
    (index) => log.sizeOf(seqAt(index)),
  );
});

export const addNote = handle(routes.addNote, async ({ api, params, body, by, receipt }) => {
  checkSize("note", body.text, LIMITS.note_bytes);
  const { message_id = "" } = await api.hub.order(params.id, {
    type: "note",
    ...body,
    by,
    receipt,
  });
  return { id: message_id, session_id: params.id };
});

export const uploadImage = handle(
  routes.uploadImage,
  async ({ api, params, query, body, header }) => {
    const { state, dir } = api.hub.store.view(params.id);
    const { model, model_alias } = state.setup;
    if (model) await checkVision(api.models, await api.models.resolve(model, model_alias));
    const { bytes, name } = await uploadedFile(body, header("content-type"));
    return ingestImage(dir, bytes, query.name ?? name, api.config.get().image);
  },
);

export const getImage = handle(routes.getImage, ({ api, params }) => {
  const dir = api.hub.store.dirOf(params.id);
  const headers = { "content-type": findImage(dir, params.image_id).mime, ...BLOB_HEADERS };
  return new Response(new Uint8Array(imageBytes(dir, params.image_id)), { headers });
});

export const getOutput = handle(routes.getOutput, ({ api, params }) => {
  const path = blobPath(api.hub.store.dirOf(params.id), params.output_id);
  if (!existsSync(path)) throw new Refusal("not_found", "This session has no such output.");
  return new Response(streamOf(createReadStream(path)), {
    headers: { "content-type": "text/plain; charset=utf-8", ...BLOB_HEADERS },
  });
});
