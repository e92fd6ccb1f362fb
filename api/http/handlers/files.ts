import { basename } from "node:path";
import * as routes from "../../contract/routes/files.ts";
import { addAttachment } from "../../service/files/attachments.ts";
import { openFile, saveFile } from "../../service/files/content.ts";
import * as listing from "../../service/files/list.ts";
import * as folders from "../../service/folders.ts";
import { createFileResponse } from "../file-response.ts";
import { handle } from "../handler.ts";

function splitEtags(header: string | undefined): string[] | undefined {
  return header?.split(",").map((etag) => etag.trim());
}

export const listFiles = handle(routes.listFiles, (call) =>
  listing.listFiles(call, call.params.id, call.query),
);

export const listFolderFiles = handle(routes.listFolderFiles, (call) =>
  listing.listFolderFiles(call, call.query),
);

export const downloadFile = handle(routes.downloadFile, async (call) => {
  const { api, params, query } = call;

  const ifMatch = splitEtags(call.getHeader("if-match"));
  const file = await openFile(api, params.id, query.path, { ifMatch });

  // This ends the download if its token is revoked, or its client stops reading.
  call.getAbortSignal();
  return createFileResponse(call, file, basename(query.path));
});

export const uploadFile = handle(routes.uploadFile, async (call) => {
  const { api, params, query, body } = call;

  const entry = await saveFile(api, params.id, query.path, body, {
    ifMatch: splitEtags(call.getHeader("if-match")),
    ifNoneMatch: splitEtags(call.getHeader("if-none-match")),
  });
  if (entry.etag) call.setHeader("etag", entry.etag);
  return entry;
});

export const uploadAttachment = handle(routes.uploadAttachment, ({ api, params, query, body }) =>
  addAttachment(api.store, params.id, query.name, body),
);

export const listFolders = handle(routes.listFolders, (call) =>
  folders.listFolders(call, call.query),
);

export const getBranch = handle(routes.getBranch, async (call) => {
  const branch = await folders.findBranch(call, call.query.dir);
  return { branch: branch ?? null };
});
