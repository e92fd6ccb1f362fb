import * as z from "zod";
import { ClientToolCall } from "./client-tools.ts";
import { openEnum } from "./common.ts";

/** What choosing an option does, which decides who may choose it. */
export const EFFECTS = ["answer", "deny", "spend", "permit", "permit_wide"] as const;
export type Effect = (typeof EFFECTS)[number];

export const Approval = z
  .object({
    tool: z.string(),
    command: z.string().optional(),
    cwd: z
      .string()
      .optional()
      .describe("Where the command would run, if not in the session's folder."),
    paths: z.array(z.string()).optional(),
    preview: z
      .string()
      .optional()
      .describe("The diff of a file change, or the arguments of another tool."),
    rule: z.string(),
    reason: z.string(),
  })
  .meta({
    id: "Approval",
    description: "What an approval is about. The question's `text` says the same in words.",
  });
export type Approval = z.infer<typeof Approval>;

export const Question = z
  .object({
    id: z.string(),
    turn_id: z.string(),
    kind: openEnum("What is asked.", ["question", "approval", "continue", "tool_call"]),
    text: z.string(),
    header: z.string().optional(),
    options: z
      .array(z.string())
      .describe("Labels. An approval's first option allows once and its last denies."),
    effects: z.array(openEnum("What the option at the same index does.", EFFECTS)),
    scopes: z
      .array(openEnum("How far the option allows the call.", ["once", "session", "repo", "rule"]))
      .optional()
      .describe("For a guardrail's approval, the scope of each option that allows, by its index."),
    allowed_options: z.array(z.string()).describe("The options that this caller may choose."),
    multi_select: z.boolean(),
    allow_freeform: z.boolean(),
    person_only: z
      .boolean()
      .optional()
      .describe("No parent may allow this, at any `parent_answers` level."),
    approval: Approval.optional(),
    call: ClientToolCall.optional(),
    relayed_from: z.string().optional().describe("The delegate session that asks."),
  })
  .meta({ id: "Question" });
export type Question = z.infer<typeof Question>;

export const Answer = z
  .strictObject({
    options: z.array(z.string()).max(32).optional().describe("Labels of the chosen options."),
    text: z
      .string()
      .optional()
      .describe("A free answer, a tool call's result, or the reason for a denial or a stop."),
    is_error: z.boolean().optional().describe("The tool call failed, and `text` says why."),
    dismiss: z.boolean().optional().describe("Decline to answer. An approval is then denied."),
  })
  .meta({ id: "Answer", example: { options: ["Allow once"] } });
export type Answer = z.infer<typeof Answer>;
