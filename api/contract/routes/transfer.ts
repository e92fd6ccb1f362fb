import * as z from "zod";
import { EXPORT_FORMAT } from "../formats.ts";
import { IMPORT_BYTES } from "../limits.ts";
import { operation } from "../operation.ts";
import { Session } from "../sessions.ts";

const tag = "sessions";

export const exportSession = operation({
  id: "exportSession",
  method: "get",
  path: "/v1/sessions/{id}/export",
  tag,
  summary: "Download a session as a file that can be imported",
  description:
    "One JSON document, with every event, image and long output. " +
    "It is declared as bytes, so that a generated client passes it on without dropping fields that it does not know.",
  scope: "read",
  status: 200,
  content: {
    type: "application/octet-stream",
    example: `{"format":"${EXPORT_FORMAT}","events":[…],"blobs":[…]}`,
  },
});

export const getTranscript = operation({
  id: "getTranscript",
  method: "get",
  path: "/v1/sessions/{id}/transcript",
  tag,
  summary: "Download the conversation as Markdown",
  scope: "read",
  status: 200,
  content: { type: "text/markdown", example: "# Flaky test hunt\n\n## User\n\nRun the tests.\n" },
});

export const importSession = operation({
  id: "importSession",
  method: "post",
  path: "/v1/import",
  tag,
  summary: "Import an exported session, or a session file of the samagotchi gem",
  description:
    `The body is the file, of at most ${IMPORT_BYTES / 2 ** 20} MiB. The session keeps its id. ` +
    "Nothing runs: turns, tasks and reminders that were under way are ended.",
  scope: "admin",
  query: z.strictObject({
    dir: z
      .string()
      .max(4096)
      .optional()
      .describe("The session's folder on this machine, if it is another path."),
    model: z
      .string()
      .min(1)
      .max(500)
      .optional()
      .describe("The model to go on with, if not the file's."),
    new_id: z
      .boolean()
      .default(false)
      .describe("Give it a new id, so that it can stand beside the original."),
  }),
  upload: IMPORT_BYTES,
  status: 201,
  response: z
    .object({ session: Session, warnings: z.array(z.string()) })
    .meta({ id: "ImportedSession", example: { session: Session.meta()?.example, warnings: [] } }),
  problems: ["conflict", "newer_format", "bad_dir", "sandbox_unavailable", "no_model"],
});
