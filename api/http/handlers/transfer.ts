import * as routes from "../../contract/routes/transfer.ts";
import { uploadedFile } from "../body.ts";
import { handle } from "../handler.ts";
import { currentSession } from "../present.ts";
import { download } from "../transfer/download.ts";
import { exportFile } from "../transfer/export-file.ts";
import { importFile } from "../transfer/import-file.ts";
import { transcript } from "../transfer/transcript.ts";

export const exportSession = handle(routes.exportSession, ({ api, params: { id } }) =>
  download(exportFile(api.hub.store.view(id), api.version), "application/octet-stream", `${id}.json`),
);

export const getTranscript = handle(routes.getTranscript, ({ api, params: { id } }) =>
  download(transcript(api.hub.store.view(id)), "text/markdown; charset=utf-8", `${id}.md`),
);

export const importSession = handle(routes.importSession, async (call) => {
  const { bytes } = await uploadedFile(call.body, call.header("content-type"));
  const { id, warnings } = await importFile({ ...call, body: bytes });
  return { session: currentSession(call, id), warnings };
});
