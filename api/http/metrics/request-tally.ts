import type { Served } from "../request-log.ts";
import { Family, Histogram } from "./exposition.ts";

const SECONDS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300];

/** By `operationId`, never by path, so that the number of series is bounded. */
export class RequestTally {
  private readonly operations = new Map<
    string,
    { statuses: Map<number, number>; seconds: Histogram }
  >();

  count({ operation = "other", status, ms }: Served): void {
    const tally = this.operations.get(operation) ?? {
      statuses: new Map(),
      seconds: new Histogram(SECONDS),
    };
    this.operations.set(operation, tally);
    tally.statuses.set(status, (tally.statuses.get(status) ?? 0) + 1);
    tally.seconds.observe(ms / 1000);
  }

  families(): Family[] {
    const requests = new Family("chi_http_requests_total", "counter", "Requests answered.");
    const durations = new Family(
      "chi_http_request_duration_seconds",
      "histogram",
      "Time to the end of an answer.",
    );
    for (const [operation, { statuses, seconds }] of this.operations) {
      for (const [status, count] of statuses) requests.add(count, { operation, status });
      seconds.addTo(durations, { operation });
    }
    return [requests, durations];
  }
}
