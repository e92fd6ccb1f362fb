import * as z from "zod";
import { Attachment, FileEntry } from "../files.ts";
import { FolderList } from "../folders.ts";
import { LIMITS } from "../limits.ts";
import { operation, pageOf, pageQuery } from "../operation.ts";

const tag = "files";

const REACH =
  "The file must be inside the session's folder, outside `.git`, no secret file, and one that " +
  "the guardrails and the session's sandbox would allow unasked. Any other is `forbidden`.";
const BODY = `The body is the file itself, of at most ${LIMITS.file_bytes / 2 ** 30} GiB.`;

const path = z
  .string()
  .max(4096)
  .describe("From the session's folder, or an absolute path inside it.");
const fileQuery = z.strictObject({ path: path.min(1) });

const dir = z.string().max(4096).describe("A folder in which the caller may start a session.");
const listQuery = {
  path: path.optional(),
  q: z
    .string()
    .max(200)
    .optional()
    .describe("Fuzzily matches the paths of all files below the folder that git does not ignore."),
  prefix: z.string().max(4096).optional().describe("Only what starts so, in any letter case."),
  ...pageQuery,
};
const FileList = pageOf("FileList", FileEntry);

export const listFiles = operation({
  id: "listFiles",
  method: "get",
  path: "/v1/sessions/{id}/files",
  tag,
  summary: "List a folder of the session's, or search it for a file",
  description: "Entries come in the order of their names, and matches with the best first.",
  scope: "send",
  query: z.strictObject(listQuery),
  status: 200,
  response: FileList,
  problems: ["bad_dir", "bad_path", "conflict", "unavailable"],
});

export const listFolderFiles = operation({
  id: "listFolderFiles",
  method: "get",
  path: "/v1/files",
  tag,
  summary: "List or search a folder that has no session yet",
  description: "It gives what the caller's new session in `dir` would.",
  scope: "send",
  query: z.strictObject({ dir, ...listQuery }),
  status: 200,
  response: FileList,
  problems: ["bad_dir", "bad_path", "not_found", "conflict", "unavailable"],
});

export const downloadFile = operation({
  id: "downloadFile",
  method: "get",
  path: "/v1/sessions/{id}/files/content",
  tag,
  summary: "Download a file from the session's folder",
  description: REACH,
  scope: "send",
  query: fileQuery,
  headers: {
    Range: "One range of bytes, such as `bytes=0-1023`. The answer is then a 206.",
    "If-Range": "An `ETag`. If the file has another, `Range` is ignored.",
    "If-Match": "Refuse with `file_changed` unless the file has this `ETag`.",
  },
  status: 200,
  content: { type: "application/octet-stream", example: "(the file's bytes)", ranges: true },
  responseHeaders: { ETag: "Changes when the file does." },
  problems: ["bad_dir", "bad_path", "conflict", "file_changed", "bad_range"],
});

export const uploadFile = operation({
  id: "uploadFile",
  method: "put",
  path: "/v1/sessions/{id}/files/content",
  tag,
  summary: "Create or replace a file in the session's folder",
  description:
    `${BODY} It appears whole or not at all, with any missing folders, and a file that it ` +
    `replaces keeps its permissions. ${REACH}`,
  scope: "send",
  query: fileQuery,
  headers: {
    "If-Match": "Refuse with `file_changed` unless the file has this `ETag`.",
    "If-None-Match": "`*` refuses with `file_changed` if the file exists.",
  },
  upload: LIMITS.file_bytes,
  streamed: true,
  status: 200,
  response: FileEntry,
  responseHeaders: { ETag: "That of the file as it was written." },
  problems: ["bad_dir", "bad_path", "conflict", "file_changed"],
});

export const uploadAttachment = operation({
  id: "uploadAttachment",
  method: "post",
  path: "/v1/sessions/{id}/attachments",
  tag,
  summary: "Upload a file for a later message",
  description:
    `${BODY} It is kept with the session, outside its folder. A message takes its id in ` +
    "`files`. The same name and content give the same id, so a repeat is harmless.",
  scope: "send",
  query: z.strictObject({
    name: z.string().max(255).optional().describe("The name that the model is told."),
  }),
  upload: LIMITS.file_bytes,
  streamed: true,
  status: 201,
  response: Attachment,
});

export const listFolders = operation({
  id: "listFolders",
  method: "get",
  path: "/v1/folders",
  tag,
  summary: "List the folders in which a session may start",
  description:
    "Hidden folders are left out. Without `path`, it gives the places to start from: a confined " +
    "token's folders, else `server.allowed_dirs`, else the home folder and `/`.",
  scope: "send",
  query: z.strictObject({
    path: z
      .string()
      .max(4096)
      .optional()
      .describe("The folder to look into: an absolute path, or one that starts with `~/`."),
    ...pageQuery,
  }),
  status: 200,
  response: FolderList,
  problems: ["bad_dir"],
});

export const getBranch = operation({
  id: "getBranch",
  method: "get",
  path: "/v1/branch",
  tag,
  summary: "Name the git branch that is checked out in a folder",
  description: "A session with a worktree has its branch in `worktree`.",
  scope: "send",
  query: z.strictObject({ dir }),
  status: 200,
  response: z
    .object({
      branch: z.string().nullable().describe("Null outside git, or when HEAD is detached."),
    })
    .meta({ id: "Branch", example: { branch: "main" } }),
  problems: ["bad_dir"],
});
