import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { eventually } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";
import { lacksSandbox } from "../../support/sandbox.ts";
import { confine, results } from "../confined/rig.ts";
import { add, change, FAR_OFF, getSchedulePath, runNow, serve, show } from "./rig.ts";

async function createToken(api, home, name, scope) {
  return api.as((await home.run(["token", "create", name, "--scope", scope])).stdout.trim());
}

const propose = (fields = {}) =>
  calls("propose_schedule", { name: "job", cron: "0 0 29 2 *", prompt: "Look again", ...fields });

test("revoking a token ends its schedules, even if the name is given out again", async ({
  api,
  home,
}) => {
  const { id } = await add(await createToken(api, home, "ci", "send"), home);
  await add(api, home, { name: "other" });

  await home.run(["token", "revoke", "ci"]);
  await createToken(api, home, "ci", "send");

  await eventually(() => home.read(getSchedulePath(home, id)).includes("token_revoked"));
  expect(await show(api)).toMatchObject({ enabled: false, next_times: [] });
  expect((await api.call("POST", "/v1/schedules/job/runs")).status).toBe(403);
  expect((await api.call("PATCH", "/v1/schedules/job", { enabled: true })).status).toBe(403);
  expect(await show(api, "other")).toMatchObject({ enabled: true });
});

test("a damaged file of tokens ends no schedule", async ({ api, home }) => {
  await add(await createToken(api, home, "ci", "send"), home);
  const path = join(home.stateDir, "tokens.json");
  const sound = home.read(path);

  home.write(path, "{");
  expect((await api.call("POST", "/v1/schedules/job/runs")).body.code).toBe("bad_config");
  home.write(path, sound);

  expect(await runNow(api)).toMatchObject({ status: "succeeded" });
  expect(await show(api)).toMatchObject({ enabled: true });
});

test("a schedule of a --token-file lives as long as the token in that file", async ({ home }) => {
  const file = home.write("../secret", "first-secret-token\n");
  const api = (await serve(home, ["--token-file", file])).as("first-secret-token");
  await add(api, home);
  const showLocally = async () =>
    JSON.parse((await home.run(["schedule", "show", "job", "--format", "json"])).stdout);

  expect(await showLocally()).toMatchObject({ enabled: true });
  rmSync(file);
  expect(await showLocally()).toMatchObject({ enabled: true });
  home.write(file, "second-secret-token\n");
  expect(await showLocally()).toMatchObject({ disabled: { reason: "token_revoked" } });
});

test("a token cannot borrow a stronger one's rights, and `read` only looks", async ({
  api,
  home,
}) => {
  const [sender, reader] = [
    await createToken(api, home, "s", "send"),
    await createToken(api, home, "r", "read"),
  ];
  const session = { dir: home.dir, mcp_servers: { own: { command: "true" } } };
  await add(api, home);

  await expect(add(sender, home, { name: "own", session })).rejects.toThrow(/403.*approve/);
  await expect(change(sender, { session })).rejects.toThrow(/403.*scope admin/);
  await expect(change(reader, { enabled: false })).rejects.toThrow(/403/);
  await expect(runNow(reader)).rejects.toThrow(/403/);

  await change(sender, { enabled: false });
  expect(await show(reader)).toMatchObject({ disabled: { reason: "requested" }, token: "main" });
});

test("the secrets of a schedule's MCP servers reach its sessions, and nobody else", async ({
  api,
  home,
  model,
}) => {
  const mcp_servers = { own: { command: "true", args: ["hunter2"], env: { KEY: "hunter2" } } };
  const created = await add(api, home, { session: { dir: home.dir, on_ask: "deny", mcp_servers } });
  const changed = await change(api, { prompt: "Read the schedule" });
  model.queue(calls("read", { path: getSchedulePath(home, created.id) }));
  const run = await runNow(api);

  const shown = [
    created,
    changed,
    run,
    await api.get("/v1/schedules"),
    await api.log(run.session_id),
  ];
  const printed = await home.run(["schedule", "show", "job"]);

  expect(JSON.stringify([shown, printed])).not.toContain("hunter2");
  expect(created.session.mcp_servers).toEqual({ own: { type: "stdio" } });
  expect(await results(api, run.session_id)).toMatchObject([{ tool_status: "denied" }]);
  expect(
    home.read(home.logPath(run.session_id).replace("events.jsonl", "mcp-servers.json")),
  ).toContain("hunter2");
});

describe.skipIf(lacksSandbox)("a confined token", () => {
  test("sees and reaches only its own schedules", async ({ api, home }) => {
    const ci = await confine(api, home);
    const { id } = await add(api, home);

    for (const name of [id, "job"]) {
      for (const [method, rest] of [
        ["GET", ""],
        ["PATCH", ""],
        ["DELETE", ""],
        ["POST", "/runs"],
        ["GET", "/runs"],
        ["GET", "/runs/1"],
      ]) {
        expect((await ci.call(method, `/v1/schedules/${name}${rest}`)).status).toBe(404);
      }
    }

    const own = await add(ci, home);
    expect((await ci.get("/v1/schedules")).items).toMatchObject([{ id: own.id }]);
    expect((await api.call("GET", "/v1/schedules/job")).body.code).toBe("ambiguous_id");
  });

  test("keeps its limits in a schedule, whoever changes or runs it", async ({ api, home }) => {
    const ci = await confine(api, home, ["--daily-cost", "1"]);
    const { dir } = home;

    for (const fields of [
      { session: { dir: home.root } },
      { session: { dir, sandbox: "off" } },
      { session: { dir, sandbox_hosts: ["example.com"] } },
      { session: { dir, memories: ["private"] } },
      { session: { dir, budget: { cost: 2 } } },
      { budget: { cost: 2 } },
    ]) {
      await expect(add(ci, home, fields), JSON.stringify(fields)).rejects.toThrow(/gave 403/);
    }
    await expect(add(ci, home, { session_id: await api.create() })).rejects.toThrow(/gave 404/);

    const free = await confine(api, home, [], "free");
    await add(free, home);
    await expect(change(api, { session: { dir, sandbox: "off" } })).rejects.toThrow(/gave 403/);

    const { session_id } = await runNow(api);
    expect(await free.session(session_id)).toMatchObject({
      sandbox: "workspace",
      token_limits: { token: "free" },
    });
  });

  test("owns what its model proposes, and cannot approve it", async ({ api, home, model }) => {
    const ci = await confine(api, home);
    const id = await ci.create();
    model.queue(propose());

    const { question } = await ci.ask(id, "Keep looking");
    await expect(ci.answer(id, question, { options: ["Allow once"] })).rejects.toThrow(/403/);
    await api.answer(id, question, { options: ["Allow once"] });

    expect(await show(ci)).toMatchObject({ session_id: id, token: "ci" });
    await home.run(["token", "revoke", "ci"]);
    expect(await show(api)).toMatchObject({ enabled: false });
  });
});

describe("a model's proposal", () => {
  test("needs a person, outlives its worker, and ends with the person's token", async ({
    api,
    home,
    model,
  }) => {
    home.configure({ guardrails: { enabled: false, parent_answers: "soft" } });
    const ann = await createToken(api, home, "ann", "approve");
    const id = await api.create();
    model.queue(propose({ if: "test -f new" }));

    const { question } = await api.ask(id, "Keep looking");
    expect(question).toMatchObject({ kind: "approval", person_only: true });
    expect(question.text).toMatch(/0 0 29 2 \*[\s\S]*test -f new[\s\S]*Look again/);

    const parent = api.with({ "chi-actor": "parent" });
    await expect(parent.answer(id, question, { options: ["Allow once"] })).rejects.toThrow(/403/);
    expect((await api.get("/v1/schedules")).items).toEqual([]);

    await eventually(async () => (await api.session(id)).worker === null);
    await ann.answer(id, question, { options: ["Allow once"] });

    expect(await show(api)).toMatchObject({ session_id: id, token: "ann", if: "test -f new" });
    await home.run(["token", "revoke", "ann"]);
    expect(await show(api)).toMatchObject({ enabled: false });
  });

  test("makes nothing when it is denied, wrong, unattended or asks for another session", async ({
    api,
    model,
  }) => {
    const id = await api.create();
    model.queue(
      propose({ cron: "0 0 31 2 *" }),
      propose({ session: { sandbox: "off" } }),
      propose(),
    );
    const { question } = await api.ask(id, "Keep looking");
    await api.answer(id, question, { options: ["Deny"] });

    const unattended = await api.create({ on_ask: "deny" });
    model.queue(propose({ cron: undefined, at: FAR_OFF }));
    const { denied } = await api.ask(unattended, "Keep looking");

    const texts = (await results(api, id)).map(({ text }) => text);
    expect(texts).toEqual(
      [/never fires/, /session/, /denied/].map((text) => expect.stringMatching(text)),
    );
    expect(denied).toMatchObject([{ tool: "propose_schedule" }]);
    expect((await api.get("/v1/schedules")).items).toEqual([]);
  });
});
