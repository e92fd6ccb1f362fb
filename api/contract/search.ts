import * as z from "zod";
import { Count, openEnum } from "./common.ts";

/** How much of a session's first message `q` looks in. */
export const SEARCHED_PROMPT_CHARACTERS = 20_000;

/** The most that `archived_matches` counts. */
export const MAX_ARCHIVED_MATCHES = 100;

export const SearchMatch = z
  .object({
    line: z.string().describe("Plain text. A long line is cut around the word, with `…`."),
    role: openEnum("Who said it.", ["user", "assistant"]),
    seq: Count.describe("The place in the session's log of the event that has it."),
    turn_id: z.string().optional(),
    message_id: z.string().optional().describe("The message that has it."),
    question_id: z.string().optional().describe("Or the question, or its answer, that has it."),
  })
  .meta({
    id: "SearchMatch",
    description: "In a list made with `text`: the first line that has the most of the words.",
  });
export type SearchMatch = z.infer<typeof SearchMatch>;
