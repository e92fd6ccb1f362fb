import * as z from "zod";
import { Count, openEnum, SESSION_ID, TURN_ID } from "../common.ts";
import { operation } from "../operation.ts";

const ChangedFile = z
  .object({
    path: z.string().describe("From the top of the repository."),
    status: openEnum("What happened to it.", ["added", "modified", "deleted"]),
    additions: Count,
    deletions: Count,
    binary: z.boolean(),
    renamed_from: z.string().optional().describe("On an added file, the deleted one that it was."),
  })
  .meta({ id: "ChangedFile" });

const SkippedFile = z
  .object({
    path: z.string(),
    reason: openEnum("Why.", [
      "too_large",
      "too_many_files",
      "unreadable",
      "nested_repository",
      "filtered",
      "outside_folder",
      "not_a_repository",
      "unrecorded_turn",
      "secret",
      "content_gone",
    ]),
  })
  .meta({ id: "SkippedFile" });

const diffFields = {
  files: z.array(ChangedFile),
  patch: z
    .string()
    .describe("A unified diff, as `git apply` reads it. Binary files are only named."),
  truncated: z.boolean().describe("`patch` stops at 1 MiB. `files` is always whole."),
  skipped: z
    .array(SkippedFile)
    .describe("Some of the paths whose changes are not known or, as for a secret, not shown."),
  others: z
    .array(z.string())
    .optional()
    .describe("Files that someone else changed meanwhile. Their changes are left out."),
  final: z
    .boolean()
    .describe("False while the turn runs, or if its end was not recorded: it is then up to now."),
};

const diffQuery = z.strictObject({
  path: z
    .string()
    .min(1)
    .max(4096)
    .optional()
    .describe("Only this file, as `files` names it. So a file past the cut can be read."),
});

const diffExample = {
  files: [{ path: "a.txt", status: "modified", additions: 1, deletions: 1, binary: false }],
  patch: "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-helo\n+hello\n",
  truncated: false,
  skipped: [],
  final: true,
};

export const getTurnDiff = operation({
  id: "getTurnDiff",
  method: "get",
  path: "/v1/sessions/{id}/turns/{turn_id}/diff",
  tag: "turns",
  summary: "Show what a turn changed in its repository",
  description:
    "By tool or by command, and so far if the turn still runs. A turn that may have changed " +
    "files which were not recorded, as by a command outside git, is a `conflict` with the reason " +
    "`no_snapshot`.",
  scope: "read",
  query: diffQuery,
  status: 200,
  response: z
    .object({
      turn_id: z.string(),
      ...diffFields,
    })
    .meta({
      id: "TurnDiff",
      example: {
        turn_id: TURN_ID,
        ...diffExample,
      },
    }),
  problems: ["conflict", "bad_dir"],
});

export const getSessionDiff = operation({
  id: "getSessionDiff",
  method: "get",
  path: "/v1/sessions/{id}/diff",
  tag: "files",
  summary: "Show all that a session has changed",
  description:
    "With a worktree, that is its base commit against its files as they are. Without, it is the " +
    "sum of its turns' own changes, less what was rolled back.",
  scope: "read",
  query: diffQuery,
  status: 200,
  response: z
    .object({ session_id: z.string(), ...diffFields })
    .meta({ id: "SessionDiff", example: { session_id: SESSION_ID, ...diffExample } }),
  problems: ["conflict", "bad_dir"],
});
