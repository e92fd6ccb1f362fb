import { expect } from "vitest";
import { calls, held, test } from "../support/fixtures.ts";

async function scrape(api) {
  const lines = (await api.get("/v1/metrics")).toString().trimEnd().split("\n");
  const samples = lines.filter((line) => !/^# (HELP|TYPE) \w+ \S/.test(line));
  for (const line of samples)
    expect(line).toMatch(/^\w+(\{\w+="[^"]*"(,\w+="[^"]*")*\})? [\d.e+-]+$/);
  return Object.fromEntries(
    samples.map((line) => [line.split(" ")[0], Number(line.split(" ")[1])]),
  );
}

test("metrics count each turn, token and request once, whatever is forked, deleted or scraped", async ({
  api,
  model,
}) => {
  const usage = { input_tokens: 100, output_tokens: 7, cached_tokens: 40 };
  model.queue({ ...calls("glob", { pattern: "*" }), usage }, { text: "Done.", usage });
  const id = await api.create();
  await api.ask(id, "go");
  const fork = await api.ok("POST", `/v1/sessions/${id}/fork`);
  await api.call("GET", "/v1/sessions/nope");
  await api.call("GET", "/v1/no/such/route");
  const work = {
    'chi_turns_total{status="answered"}': 1,
    'chi_tool_calls_total{status="ok"}': 1,
    'chi_tokens_total{kind="input"}': 200,
    'chi_tokens_total{kind="cached"}': 80,
    'chi_tokens_total{kind="output"}': 14,
    chi_first_token_seconds_count: 2,
  };
  expect(await scrape(api)).toMatchObject({
    ...work,
    'chi_sessions{status="idle"}': 2,
    'chi_http_requests_total{operation="getSession",status="404"}': 1,
    'chi_http_requests_total{operation="other",status="404"}': 1,
    'chi_http_request_duration_seconds_bucket{operation="sendTurn",le="+Inf"}': 1,
  });

  await api.ok("DELETE", `/v1/sessions/${id}`);
  model.queue(held("Working"));
  await api.send(fork.id, "more");
  await api.send(fork.id, "later", { delivery: "queue" });
  expect(await scrape(api)).toMatchObject({
    ...work,
    'chi_sessions{status="idle"}': 0,
    'chi_sessions{status="running"}': 1,
    chi_queued_turns: 1,
    chi_live_sessions: 1,
    chi_workers: 1,
  });
  expect((await api.as(undefined).call("GET", "/v1/metrics")).status).toBe(401);
});
