import * as routes from "../../contract/routes/transfer.ts";
import { currentSession } from "../../service/present.ts";
import { exportFile } from "../../service/transfer/export-file.ts";
import { importFile } from "../../service/transfer/import-file.ts";
import { transcript } from "../../service/transfer/transcript.ts";
import { uploadedFile } from "../body.ts";
import { download } from "../download.ts";
import { handle } from "../handler.ts";

export const exportSession = handle(routes.exportSession, ({ api, params: { id } }) =>
  download(
    exportFile(api.hub.store.view(id), api.version),
    "application/octet-stream",
    `${id}.json`,
  ),
);

export const getTranscript = handle(routes.getTranscript, ({ api, params: { id } }) =>
  download(transcript(api.hub.store.view(id)), "text/markdown; charset=utf-8", `${id}.md`),
);

export const importSession = handle(routes.importSession, async (call) => {
  const { bytes } = await uploadedFile(call.body, call.header("content-type"));
  const { id, warnings } = await importFile(call, bytes, call.query);
  return { session: currentSession(call, id), warnings };
});
