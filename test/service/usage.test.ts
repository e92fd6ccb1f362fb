import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { Store } from "../../api/store/store.ts";
import { eventually } from "../support/chi.ts";
import { calls, test } from "../support/fixtures.ts";
import { confine } from "./confined/rig.ts";

const usage = { input_tokens: 900, output_tokens: 100, cached_tokens: 0 };

/** Every reply costs 1. */
function setPrice(home, model) {
  const price = { input: 1000, output: 1000 };
  home.configure({ hosts: { box: { url: model.url, api: "openai", price } } });
  model.respond(() => ({ text: "Done.", usage }));
}

const report = (api, query = "") => api.get(`/v1/usage?${query}`);
const costs = async (api, query) =>
  (await report(api, query)).items.map(({ key, cost }) => [key, cost]);

/** Stores a session with one turn, of one reply that costs 1, at each of these times. */
function storeTurns(home, times, model = "box:mock") {
  const id = randomUUID();
  const created = { format: 1, session_id: id, dir: home.dir, setup: { model }, at: times[0] };
  const turns = times.flatMap((at, index) => {
    const turn_id = `t_${index}`;
    const message = { id: `m_${index}`, role: "assistant", text: "", usage: { ...usage, cost: 1 } };
    return [
      { type: "turn.started", at, turn_id, message_id: "" },
      { type: "message.added", at, turn_id, message },
      { type: "turn.ended", at, turn_id, status: "answered", usage: message.usage },
    ];
  });
  new Store(home.stateDir).create(id, [{ type: "session.created", ...created }, ...turns]);
  return id;
}

test("a delegate and a recap count once, and for the token that started the work", async ({
  api,
  home,
  model,
}) => {
  setPrice(home, model);
  home.configure({ recap: { inactivity: 0.05 } });
  const { stdout } = await home.run(["token", "create", "nightly", "--scope", "send"]);
  const id = await api.create();
  await api.ask(id, "Begin");
  model.queue({ ...calls("delegate", { task: "Look" }), usage });
  await api.as(stdout.trim()).ask(id, "Go on");
  await eventually(async () => (await api.log(id, "usage.added")).length > 0);
  await api.command(id, "/stats");

  const { items, total } = await report(api);

  expect(model.requests).toHaveLength(5);
  expect(total).toMatchObject({ turns: 3, input_tokens: 4500, output_tokens: 500, cost: 5 });
  expect(items).toMatchObject([
    { key: id, turns: 2, cost: 4 },
    { title: "Look", parent_id: id, turns: 1, cost: 1 },
  ]);
  expect(await costs(api, "by=token")).toEqual([
    ["nightly", 4],
    ["main", 1],
  ]);
  expect(await costs(api, "by=model")).toEqual([["box:mock", 5]]);
  expect(await costs(api, "by=dir")).toEqual([[home.dir, 5]]);
  expect(String(await api.get("/v1/metrics"))).toContain("\nchi_cost_total 5\n");
});

test("what a fork or an import copied is not counted again", async ({ api, home, model }) => {
  setPrice(home, model);
  const id = await api.create();
  await api.ask(id, "One");
  await api.ask(id, "Two");
  const fork = await api.ok("POST", `/v1/sessions/${id}/fork`, {});
  await api.ask(fork.id, "Three");
  await api.ok("POST", "/v1/import?new_id=true", await api.get(`/v1/sessions/${fork.id}/export`));
  await api.ok("PATCH", `/v1/sessions/${id}`, { archived: true });

  expect(await costs(api, "since=1h")).toEqual([
    [id, 2],
    [fork.id, 1],
  ]);
  expect((await report(api)).total.turns).toBe(3);
});

test("a confined token sees what its own sessions spent", async ({ api, home, model }) => {
  setPrice(home, model);
  await api.ask(await api.create(), "Mine");
  const confined = await confine(api, home);

  expect(await report(confined)).toMatchObject({ items: [], total: { turns: 0 } });

  await confined.ask(await confined.create(), "Theirs");
  expect(await costs(confined, "by=token")).toEqual([["ci", 1]]);
  expect((await report(api)).total.cost).toBe(2);
});

test("a period is exact, and a day is that of the time zone", async ({ api, home }) => {
  const times = ["18:14:00", "18:16:00", "18:17:00", "18:18:00", "23:30:00"];
  storeTurns(
    home,
    times.map((time) => `2026-03-01T${time}.000Z`),
  );
  const cost = async (query) => (await report(api, query)).total.cost;

  expect(await cost("since=2026-03-01T18:17:00Z")).toBe(3);
  expect(await cost("since=2026-03-01T18:16:01Z&before=2026-03-01T18:18:00Z")).toBe(1);
  expect(await cost("since=2026-03-01T19:17:00%2B01:00")).toBe(3);
  expect(await cost("since=2026-03-02")).toBeUndefined();
  expect(await costs(api, "by=day")).toEqual([["2026-03-01", 5]]);
  expect(await costs(api, "by=day&timezone=Asia/Kathmandu")).toEqual([
    ["2026-03-01", 1],
    ["2026-03-02", 4],
  ]);
});

test("the total covers every page", async ({ api, home }) => {
  const at = "2026-03-01T10:00:00.000Z";
  storeTurns(home, [at], "box:small");
  storeTurns(home, [at, at], "box:large");

  const first = await report(api, "by=model&limit=1");
  const second = await report(api, `by=model&limit=1&page_token=${first.next_page_token}`);

  expect(first).toMatchObject({ items: [{ key: "box:large" }], total: { cost: 3 } });
  expect(second).toMatchObject({ items: [{ key: "box:small" }], next_page_token: null });
});

test("a query that makes no sense is refused with its cause", async ({ api }) => {
  const causes = {
    "since=yesterday": "such as `30m`",
    "since=2026-02-31": "such as `30m`",
    "since=1h&before=2h": "ends before it starts",
    "timezone=Mars/Olympus": "not a time zone",
    "by=colour": "`by`",
  };

  for (const [query, cause] of Object.entries(causes)) {
    const { status, body } = await api.call("GET", `/v1/usage?${query}`);
    expect([status, body.detail]).toEqual([400, expect.stringContaining(cause)]);
  }
});

test("a summary from release 0.1.0, which has no ledger, is made again", async ({ home }) => {
  const id = storeTurns(home, ["2026-03-01T10:00:00.000Z"]);
  await home.run(["sessions", "list"]);
  const file = join(dirname(home.logPath(id)), "summary.json");
  const { ledger: _ledger, ...summary } = JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(file, JSON.stringify(summary));

  const { stdout } = await home.run(["usage", "--format", "json"]);

  expect(JSON.parse(stdout).total.cost).toBe(1);
});

test("`chi usage` takes dates and days in this machine's time zone", async ({ home }) => {
  storeTurns(home, ["2026-03-01T14:00:00.000Z", "2026-03-01T16:00:00.000Z"]);
  const run = async (...flags) =>
    (await home.run(["usage", "--by", "day", ...flags], { env: { TZ: "Asia/Tokyo" } })).stdout;

  expect(await run("--since", "2026-03-02")).toBe(
    [
      "DAY         TURNS  INPUT  CACHED  OUTPUT  COST",
      "2026-03-02  1      900    0%      100     1.0000",
      "total       1      900    0%      100     1.0000\n",
    ].join("\n"),
  );
  expect(await run("--tz", "UTC", "--format", "tsv")).toBe("2026-03-01\t2\t1800\t0\t200\t2\t\n");
});

test("`chi sessions list --since` shows each session's ending, cost and changed files", async ({
  api,
  home,
  model,
}) => {
  setPrice(home, model);
  storeTurns(home, ["2020-03-01T10:00:00.000Z"]);
  model.queue({ ...calls("write", { path: "a.txt", content: "hello" }), usage });
  const id = await api.create();
  await api.ask(id, "Write a file");
  const fork = await api.ok("POST", `/v1/sessions/${id}/fork`, {});
  const list = async (...flags) =>
    (await home.run(["sessions", "list", "--since", "24h", ...flags])).stdout;

  expect(await list()).toMatch(
    /ENDING +COST +CHANGED.*\n.*answered +- .*\n.*answered +2\.0000 +a\.txt /,
  );
  expect(JSON.parse(await list("--format", "json"))).toMatchObject([
    { id: fork.id, changed_files: null },
    { id, spent: { cost: 2 }, changed_files: [{ path: "a.txt", status: "added" }] },
  ]);
  expect(await list("--format", "tsv")).toContain("\tWrite a file\tanswered\t2\t1\n");
});
