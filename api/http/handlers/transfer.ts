import * as routes from "../../contract/routes/transfer.ts";
import { getSession } from "../../service/sessions.ts";
import { exportFile } from "../../service/transfer/export-file.ts";
import { importFile } from "../../service/transfer/import-file.ts";
import { formatTranscript } from "../../service/transfer/transcript.ts";
import { parseUpload } from "../body.ts";
import { createDownload } from "../download.ts";
import { handle } from "../handler.ts";

export const exportSession = handle(routes.exportSession, ({ api, params: { id } }) => {
  const json = exportFile(api.store.view(id), api.version);
  return createDownload(json, "application/octet-stream", `${id}.json`);
});

export const getTranscript = handle(routes.getTranscript, ({ api, params: { id } }) => {
  const markdown = formatTranscript(api.store.view(id));
  return createDownload(markdown, "text/markdown; charset=utf-8", `${id}.md`);
});

export const importSession = handle(routes.importSession, async (call) => {
  const { bytes } = await parseUpload(call.body, call.getHeader("content-type"));
  const { id, warnings } = await importFile(call, bytes, call.query);
  return { session: getSession(call, id), warnings };
});
