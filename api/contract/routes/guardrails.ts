import * as z from "zod";
import { openEnum } from "../common.ts";
import { operation } from "../operation.ts";

const verdict = {
  verdict: openEnum("What would happen.", ["allow", "ask", "deny"]),
  rule: z.string().optional(),
  reason: z.string().optional(),
};

export const checkCommand = operation({
  id: "checkCommand",
  method: "post",
  path: "/v1/guardrails/check",
  tag: "questions",
  summary: "Explain what the guardrails say to a shell command",
  description: "Runs nothing.",
  scope: "read",
  body: z
    .strictObject({
      command: z.string().min(1).max(100_000),
      dir: z
        .string()
        .max(4096)
        .optional()
        .describe("The folder that it would run in; the home folder by default."),
    })
    .meta({
      id: "CheckCommandRequest",
      example: { command: "npm test && git push", dir: "/srv/app" },
    }),
  status: 200,
  response: z
    .object({
      ...verdict,
      source: z.string().optional().describe("Where the rule is written."),
      parts: z.array(z.object({ text: z.string(), ...verdict }).meta({ id: "PartVerdict" })),
    })
    .meta({
      id: "Verdict",
      example: {
        verdict: "ask",
        rule: "git-push",
        parts: [{ text: "git push", verdict: "ask", rule: "git-push" }],
      },
    }),
  problems: ["bad_dir"],
});
