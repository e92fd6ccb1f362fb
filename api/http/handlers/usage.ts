import * as routes from "../../contract/routes/usage.ts";
import { handle } from "../handler.ts";

export const getUsage = handle(routes.getUsage, async (call) => {
  const { reportUsage } = await import("../../service/usage/report.ts");
  return reportUsage(call, call.query);
});
