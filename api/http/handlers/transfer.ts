import * as routes from "../../contract/routes/transfer.ts";
import { presentSession } from "../../service/present.ts";
import { exportFile } from "../../service/transfer/export-file.ts";
import { formatTranscript } from "../../service/transfer/transcript.ts";
import { createDownload } from "../download.ts";
import { handle } from "../handler.ts";
import { importUpload } from "../import-upload.ts";

export const exportSession = handle(routes.exportSession, ({ api, params: { id } }) => {
  const json = exportFile(api.store.view(id), api.version);
  return createDownload(json, "application/octet-stream", `${id}.json`);
});

export const getTranscript = handle(routes.getTranscript, ({ api, params: { id } }) => {
  const markdown = formatTranscript(api.store.view(id));
  return createDownload(markdown, "text/markdown; charset=utf-8", `${id}.md`);
});

export const importSession = handle(routes.importSession, async (call) => {
  const { api, by, body, query: options } = call;
  const contentType = call.getHeader("content-type");

  const { session, warnings } = await importUpload(api, { body, contentType, options, by });
  return { session: presentSession(call, session), warnings };
});
