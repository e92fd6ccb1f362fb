import * as z from "zod";
import { operation } from "../operation.ts";

const tag = "files";
const BYTES = "application/octet-stream";

const MAX_HAVES = 200;
const COMMIT_ID = "[0-9a-f]{40}([0-9a-f]{24})?";

const turnQuery = z.strictObject({
  turn_id: z.string().max(200).optional().describe("Only this turn's changes."),
});

const responseHeaders = {
  "Chi-Left-Out":
    "The first few files that are left out, as a query string of `REASON=PATH`. The reason is " +
    "`secret`, or that of a `SkippedFile`. `more=N` counts the rest.",
  "Chi-Final": "`false` while a turn runs, and may change more.",
};

export const getPatch = operation({
  id: "getPatch",
  method: "get",
  path: "/v1/sessions/{id}/patch",
  tag,
  summary: "Download all that a session has changed, as a patch for `git apply`",
  description:
    "It is exact, holds binary files, and is never cut. Its paths start at the top of the " +
    "repository. An untracked secret file is left out.",
  scope: "send",
  query: turnQuery,
  status: 200,
  content: { type: BYTES, example: "diff --git a/a.txt b/a.txt\n…" },
  responseHeaders,
  problems: ["conflict", "bad_dir"],
});

export const getBundle = operation({
  id: "getBundle",
  method: "get",
  path: "/v1/sessions/{id}/bundle",
  tag,
  summary: "Download a session's commits as a git bundle",
  description:
    "Uncommitted work is one last commit, without any untracked secret file. The bundle's `HEAD` " +
    "is the newest commit. Nothing changes in the session's repository.",
  scope: "send",
  query: z.strictObject({
    have: z
      .string()
      .max(MAX_HAVES * 65)
      .regex(
        new RegExp(`^(${COMMIT_ID}(,${COMMIT_ID})*)?$`),
        "must be whole commit ids, with commas between",
      )
      .optional()
      .describe("Commits that the caller has, with commas between. Their history is left out."),
  }),
  status: 200,
  content: { type: BYTES, example: "# v2 git bundle\n…" },
  responseHeaders,
  problems: ["conflict", "bad_dir"],
});

export const getMergeBundle = operation({
  id: "getMergeBundle",
  method: "get",
  path: "/v1/sessions/{id}/merge-bundle",
  tag,
  summary: "Download the changed files, before and after, for a three-way merge",
  description:
    "A git bundle that needs no other commit. Its `HEAD` holds the files that the patch touches " +
    "as the patch leaves them, and the parent of that holds them as they were.",
  scope: "send",
  query: turnQuery,
  status: 200,
  content: { type: BYTES, example: "# v2 git bundle\n…" },
  responseHeaders,
  problems: ["conflict", "bad_dir"],
});
