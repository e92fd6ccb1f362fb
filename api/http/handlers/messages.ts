import * as routes from "../../contract/routes/messages.ts";
import * as messages from "../../service/messages.ts";
import { parseUpload } from "../body.ts";
import { createStreamResponse } from "../download.ts";
import { handle } from "../handler.ts";

/** A blob is named by its hash, so it never changes. Its content must not run in a browser. */
const BLOB_HEADERS = {
  "cache-control": "private, max-age=31536000, immutable",
  "content-security-policy": "sandbox",
};

export const listMessages = handle(routes.listMessages, ({ api, params, query }) =>
  messages.listMessages(api, params.id, query),
);

export const addNote = handle(routes.addNote, async (call) => {
  const id = await messages.addNote(call, call.params.id, call.body);
  return { id, session_id: call.params.id };
});

export const uploadImage = handle(routes.uploadImage, async (call) => {
  const { bytes, name } = await parseUpload(call.body, call.getHeader("content-type"));
  return messages.addImage(call.api, call.params.id, bytes, call.query.name ?? name);
});

export const getImage = handle(routes.getImage, ({ api, params }) => {
  const { mime, bytes } = messages.readImage(api, params.id, params.image_id);
  const headers = { "content-type": mime, ...BLOB_HEADERS };
  return new Response(new Uint8Array(bytes), { headers });
});

export const getOutput = handle(routes.getOutput, ({ api, params }) => {
  const headers = { "content-type": "text/plain; charset=utf-8", ...BLOB_HEADERS };
  return createStreamResponse(messages.openOutput(api, params.id, params.output_id), headers);
});
