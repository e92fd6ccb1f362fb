import * as z from "zod";
import { Count, Real, SESSION_ID, USAGE } from "./common.ts";
import { Usage } from "./messages.ts";

export const UsageGrouping = z
  .enum(["session", "model", "dir", "day", "token"])
  .meta({ id: "UsageGrouping" });
export type UsageGrouping = z.infer<typeof UsageGrouping>;

export const UsageTotal = z
  .object({
    turns: Count.describe("Turns that started, without slash commands."),
    ...Usage.shape,
    cache_hit_share: Real.optional().describe("`cached_tokens` over `input_tokens`, from 0 to 1."),
  })
  .meta({ id: "UsageTotal" });
export type UsageTotal = z.infer<typeof UsageTotal>;

export const UsageGroupTotal = z
  .object({
    key: z
      .string()
      .describe(
        "The session's id, the model, the folder, the day as `2026-01-15`, or the token's name. " +
          "Empty where the log does not say.",
      ),
    title: z.string().optional().describe("By session: its title, or else its preview."),
    parent_id: z.string().optional().describe("By session: the one that delegated to it."),
    ...UsageTotal.shape,
  })
  .meta({ id: "UsageGroupTotal" });
export type UsageGroupTotal = z.infer<typeof UsageGroupTotal>;

const totalExample = { turns: 1, ...USAGE, cost: 0.0031, cache_hit_share: 0.929 };

export const UsageReport = z
  .object({
    items: z
      .array(UsageGroupTotal)
      .describe("Days in their order; anything else, the costliest first."),
    next_page_token: z.string().nullable().describe("Null on the last page."),
    total: UsageTotal,
  })
  .meta({
    id: "UsageReport",
    description: "`total` is the sum of the items of all pages.",
    example: {
      items: [{ key: SESSION_ID, title: "Flaky test hunt", ...totalExample }],
      next_page_token: null,
      total: totalExample,
    },
  });
export type UsageReport = z.infer<typeof UsageReport>;
