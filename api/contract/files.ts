import * as z from "zod";
import { AT, Count, openEnum, SESSION_ID, Time } from "./common.ts";
import { LIMITS } from "./limits.ts";

export const FileEntry = z
  .object({
    name: z.string(),
    path: z.string().describe("From the session's folder."),
    type: openEnum("What it is. A link is not followed.", ["file", "folder", "link", "other"]),
    bytes: Count.optional().describe("A file's size."),
    modified_at: Time,
    etag: z.string().optional().describe("A file's `ETag`, which changes when it does."),
  })
  .meta({
    id: "FileEntry",
    example: {
      name: "report.md",
      path: "out/report.md",
      type: "file",
      bytes: 1840,
      modified_at: AT,
      etag: '"5d0b7a9c4e103f6c2a1e8b4d"',
    },
  });
export type FileEntry = z.infer<typeof FileEntry>;

const attachmentFields = { id: z.string(), name: z.string(), bytes: Count };

export const Attachment = z.object(attachmentFields).meta({
  id: "Attachment",
  example: { id: `${SESSION_ID}_${"9f2c".repeat(8)}`, name: "build.log", bytes: 48211 },
});
export type Attachment = z.infer<typeof Attachment>;

export const AttachedFile = z
  .object({
    ...attachmentFields,
    sha256: z.string(),
    path: z.string().describe("Where the model is told to read it, on the server's machine."),
  })
  .meta({ id: "AttachedFile", description: "An attachment, as a message holds it." });
export type AttachedFile = z.infer<typeof AttachedFile>;

/** The `files` of a request. */
export const attachmentIds = z.array(z.string().max(100)).max(LIMITS.files_per_turn);
