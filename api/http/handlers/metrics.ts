import * as routes from "../../contract/routes/metrics.ts";
import { handle } from "../handler.ts";
import { metricsReport } from "../metrics/report.ts";

export const getMetrics = handle(routes.getMetrics, async ({ api }) => {
  const headers = { "content-type": "text/plain; version=0.0.4; charset=utf-8" };
  return new Response(await metricsReport(api), { headers });
});
