import { describe, expect } from "vitest";
import { OPERATIONS } from "../../../api/contract/operations.ts";
import { ASK_DEPLOY } from "../../support/background.ts";
import { Client } from "../../support/client.ts";
import { operations } from "../../support/contract-check.ts";
import { calls, test } from "../../support/fixtures.ts";
import { commitAll, git } from "../../support/folders.ts";
import { lacks } from "../../support/programs.ts";
import { RELEASE, withRelease } from "../../support/release.ts";
import { confine, listIds, results } from "./rig.ts";

const ABSENT = "00000000-0000-4000-8000-000000000000";
const PRIVATE = "a private matter";

/** Calls an operation on a session, with input that passes validation. */
function callOn(client, operation, id) {
  const { method, path, query, body, upload } = operation;
  const needs = (name) => query?.shape[name]?.safeParse(undefined).success === false;
  const search = new URLSearchParams(["path", "name"].filter(needs).map((name) => [name, "a.txt"]));

  const url = `${path.replace("{id}", id).replace(/\{\w+\}/g, "x")}?${search}`;
  return client.call(method.toUpperCase(), url, upload ? "bytes" : body?.meta()?.example);
}

describe.skipIf(lacks("bwrap"))("a confined token", () => {
  test("is walked over every operation, and finds no session but its own", async ({
    api,
    home,
  }) => {
    home.write("a.txt", "a");
    git(home.dir, "init", "-q");
    commitAll(home.dir);
    const ci = await confine(api, home);
    const own = await ci.create();
    const admins = await api.create({ title: PRIVATE });
    const rivals = await (await confine(api, home, [], "rival")).create({ title: PRIVATE });
    const before = await api.log(admins);
    const isOpen = new Map(operations.map((each) => [each.operationId, each["x-confined"]]));

    for (const operation of OPERATIONS.filter(({ scope }) => scope !== "public")) {
      const onOwn = await callOn(ci, operation, own);
      if (!isOpen.get(operation.id)) {
        expect(onOwn.status, operation.id).toBe(403);
        continue;
      }

      const text = Buffer.isBuffer(onOwn.body) ? String(onOwn.body) : JSON.stringify(onOwn.body);
      for (const hidden of [PRIVATE, admins, rivals]) expect(text).not.toContain(hidden);
      if (!operation.path.includes("{id}")) continue;

      const absent = await callOn(ci, operation, ABSENT);
      expect([absent.status, absent.body.code], operation.id).toEqual([404, "not_found"]);
      expect(onOwn.status, operation.id).not.toBe(403);
      expect(text).not.toContain(absent.body.detail.replace(ABSENT, own));

      for (const id of [admins, rivals, admins.slice(0, 12)]) {
        const { status, body } = await callOn(ci, operation, id);
        expect([status, body.detail], operation.id).toEqual([
          404,
          absent.body.detail.replace(ABSENT, id),
        ]);
      }
    }

    const open = OPERATIONS.filter(({ id, path }) => isOpen.get(id) && !path.includes("{id}"));
    expect(open.map(({ id }) => id).sort()).toEqual([
      ...["createSchedule", "createSession", "getBranch", "getHealth", "getInfo", "getMetrics"],
      ...["getUsage", "listBuiltInCommands", "listFolderFiles", "listFolders", "listModels"],
      ...["listSchedules", "listSessions", "signOut", "streamSessionChanges"],
    ]);
    expect(await api.log(admins)).toEqual(before);
  });

  test("sees only its own in lists, streams, metrics, prefixes and keys", async ({ api, home }) => {
    const ci = await confine(api, home);
    const key = { "idempotency-key": "nightly" };
    const others = [await api.with(key).create()];
    const own = await ci.with(key).create();
    while (!others.some((id) => id[0] === own[0])) others.push(await api.create());
    const changes = await ci.stream("/v1/events");

    expect(await listIds(ci)).toEqual([own]);
    expect((await ci.session(own[0])).id).toBe(own);
    expect((await ci.call("POST", "/v1/sessions", { continues: others[0] })).status).toBe(404);

    const upload = await api.ok("POST", `/v1/sessions/${others[0]}/attachments?name=a`, "text");
    const withFile = { dir: home.dir, prompt: "Read it", files: [upload.id] };
    expect((await ci.call("POST", "/v1/sessions", withFile)).body.code).toBe("bad_attachment");

    const metrics = String(await ci.get("/v1/metrics"));
    expect(metrics).toContain('chi_sessions{status="idle"} 1\n');
    expect(metrics).not.toMatch(/chi_http|chi_turns|chi_tokens|process_/);

    // Someone else's fork and chain are held to the limits, and are still not the token's.
    const fork = await api.ok("POST", `/v1/sessions/${own}/fork`, {});
    await api.ok("POST", "/v1/sessions", { continues: own });
    expect(fork).toMatchObject({ sandbox: "workspace", token_limits: { token: "ci" } });
    expect((await ci.call("GET", `/v1/sessions/${fork.id}`)).status).toBe(404);
    expect((await ci.call("POST", "/v1/sessions", { continues: `last:${own}` })).status).toBe(404);

    await api.ok("DELETE", `/v1/sessions/${others[0]}`);
    await api.ok("DELETE", `/v1/sessions/${own}`);
    await changes.until("session.deleted");
    changes.close();
    expect(new Set(changes.events.map(({ session_id }) => session_id))).toEqual(new Set([own]));
  });

  test("that is made later under the same name is another token", async ({ api, home }) => {
    const first = await confine(api, home);
    const id = await first.create();
    const stream = await first.events(id);

    await home.run(["token", "revoke", "ci"]);
    await stream.ended;
    const second = await confine(api, home);

    expect((await first.call("GET", "/v1/sessions")).status).toBe(401);
    expect(await listIds(second)).toEqual([]);
    expect((await second.call("GET", `/v1/sessions/${id}`)).status).toBe(404);
  });

  test("loosens nothing by a command, a change or an answer", async ({ api, home, model }) => {
    home.configure({ guardrails: ASK_DEPLOY, plugins: { btw: true } });
    const ci = await confine(api, home);
    const id = await ci.create({ parent_answers: "hard" });
    const status = async (method, path, body) =>
      (await ci.call(method, `/v1/sessions/${id}${path}`, body)).status;

    for (const prompt of ["!id", "/guardrails", "/btw hi", "/models", "/parent-answers soft"]) {
      expect(await status("POST", "/turns", { prompt, commands: true }), prompt).toBe(403);
    }
    expect((await ci.command(id, "/title Mine")).text).toBe("title: Mine");
    expect(await status("PATCH", "", { parent_answers: "soft" })).toBe(403);
    expect(await status("PATCH", "", { sandbox: "off" })).toBe(400);

    model.queue(
      calls("execute", { command: "true", outside_sandbox: true }),
      calls("execute", { command: "echo deploy" }),
    );
    const { question } = await ci.ask(id, "go");
    expect(await results(ci, id)).toMatchObject([{ tool_status: "denied" }]);

    const answer = (options) => status("POST", `/questions/${question.id}/answer`, { options });
    expect(await answer(["Allow once"])).toBe(403);
    expect(await answer(["Deny"])).toBeLessThan(300);
  });

  test("works from the command line of another machine", async ({ api, home, server }) => {
    const { secret } = await confine(api, home);
    await home.run(["remote", "add", "box", server.url, "--token-stdin"], { input: secret });

    const send = ["--remote", "box", "send", "--new", "--dir", home.dir, "-m", "ping", "--wait"];
    expect(await home.run([...send, "--unattended"])).toMatchObject({ code: 0, stdout: "pong\n" });
    expect((await home.run(["token", "ls"])).stdout).toContain(`confined to ${home.dir}`);
  });

  test.skipIf(!RELEASE)("and its sessions are refused by release 0.1.0", async ({ api, home }) => {
    const ci = await confine(api, home);
    const id = await ci.create();

    const old = await withRelease(home, async () => {
      await home.run(["token", "create", "other"]);
      return home.serve();
    });

    const admin = new Client(old.url, old.token, home.dir);
    expect((await admin.as(ci.secret).call("GET", "/v1/sessions")).status).toBe(401);
    const sent = await admin.call("POST", `/v1/sessions/${id}/turns`, { prompt: "hi" });
    expect(sent.body.code).toBe("newer_format");
    expect(await listIds(ci)).toEqual([id]);
  });
});

test.for([
  [["--dir", "."], /need --confined/],
  [["--confined"], /give --dir/],
  [["--confined", "--dir", "gone"], /does not exist/],
  [["--confined", "--dir", ".", "--dir", ".."], /holds the home folder/],
  [["--confined", "--dir", ".", "--scope", "admin"], /has the scope send/],
  [["--confined", "--dir", ".", "--allow-host", "https://a.example/"], /is not a host/],
  [["--confined", "--dir", ".", "--allow-mcp", "db"], /no MCP server "db"/],
])("chi token create %j is refused", async ([flags, message], { home }) => {
  const { code, stdout, stderr } = await home.run(["token", "create", "ci", ...flags]);

  expect([code === 0, stdout]).toEqual([false, ""]);
  expect(stderr).toMatch(message);
});
