import { operation } from "../operation.ts";

export const getMetrics = operation({
  id: "getMetrics",
  method: "get",
  path: "/v1/metrics",
  tag: "server",
  summary: "Get metrics in Prometheus's text format",
  scope: "read",
  status: 200,
  content: {
    type: "text/plain",
    example: '# TYPE chi_sessions gauge\nchi_sessions{status="running"} 2\n',
  },
});
