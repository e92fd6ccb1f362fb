import * as z from "zod";
import { operation, pageQuery } from "../operation.ts";
import { MOMENT_FORMS, Moment } from "../period.ts";
import { UsageGrouping, UsageReport } from "../usage.ts";

export const getUsage = operation({
  id: "getUsage",
  method: "get",
  path: "/v1/usage",
  tag: "server",
  summary: "Add up turns, tokens and cost for a period",
  description:
    "Each request to a model counts once, in the session that made it: delegates, recaps and " +
    "compactions too. What a fork or an import copied does not count, nor does a deleted session.",
  scope: "read",
  query: z.strictObject({
    since: Moment.optional().describe(`The start of the period: ${MOMENT_FORMS}.`),
    before: Moment.optional().describe("Its end, in the same forms."),
    by: UsageGrouping.default("session"),
    timezone: z
      .string()
      .max(100)
      .default("UTC")
      .describe("Where the days of `by=day` begin and end, such as `Europe/Berlin`."),
    ...pageQuery,
    limit: pageQuery.limit.unwrap().default(1000).describe("The most items to return."),
  }),
  status: 200,
  response: UsageReport,
});
