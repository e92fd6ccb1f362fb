import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { describe, expect } from "vitest";
import { play } from "../../support/background.ts";
import { calls, held, test } from "../../support/fixtures.ts";
import { commitAll, git } from "../../support/folders.ts";
import { lacks } from "../../support/programs.ts";
import { confine, listIds, results } from "./rig.ts";

/** At this price a reply of the mock's costs about 1. */
const PRICE = { input: 0, output: 1000 };
const DEAR = { text: "Done.", usage: { prompt_tokens: 10, completion_tokens: 1000 } };

function setPrice(home, model) {
  const host = { url: model.url, api: "openai" };
  home.configure({ hosts: { box: { ...host, price: PRICE }, free: host } });
}

describe.skipIf(lacks("bwrap"))("a confined token's sessions", () => {
  test("may ask for no more than it has", async ({ api, home }) => {
    const outside = dirname(home.write(join(home.root, "other/a.txt"), ""));
    symlinkSync(outside, join(home.dir, "link"));
    symlinkSync(join(outside, "gone"), join(home.dir, "dangling"));
    home.configure({ session: { sandbox_hosts: ["*"] } });
    const ci = await confine(api, home, ["--allow-host", "*.example.com", "--daily-cost", "5"]);

    for (const fields of [
      { dir: outside },
      { dir: join(outside, "gone") },
      { dir: join(home.dir, "link") },
      { dir: join(home.dir, "dangling") },
      { dir: `${home.dir}/../other` },
      { dir: `${home.dir}-2` },
      { sandbox: "off" },
      { sandbox_hosts: ["*"] },
      { sandbox_hosts: ["127.0.0.1"] },
      { budget: { cost: 6 } },
      { memories: ["identity"] },
      { worktree: { branch: "release" } },
    ]) {
      const { status, body } = await ci.call("POST", "/v1/sessions", { dir: home.dir, ...fields });
      expect([status, body.code], JSON.stringify(fields)).toEqual([403, "forbidden"]);
    }
    expect(await listIds(api)).toEqual([]);

    const id = await ci.create();
    expect(await ci.session(id)).toMatchObject({
      sandbox: "workspace",
      sandbox_hosts: ["*.example.com"],
    });
    const tighter = { sandbox: "read_only", sandbox_hosts: ["a.example.com:443"] };
    expect(await ci.session(await ci.create(tighter))).toMatchObject(tighter);
    expect((await ci.call("POST", "/v1/sessions", { continues: id, sandbox: "off" })).status).toBe(
      403,
    );
  });

  test("keep its limits as forks, chains, delegates and imports", async ({ api, home, model }) => {
    const outside = dirname(home.write(join(home.root, "other/a.txt"), ""));
    const ci = await confine(api, home);
    const id = await ci.create();
    play(model, {
      go: [calls("delegate", { task: "job" }), calls("delegate", { task: "job", cwd: outside })],
    });
    await ci.ask(id, "go");

    expect((await results(ci, id)).map((each) => each.tool_status)).toEqual(["ok", "error"]);
    const [child] = await listIds(ci, `?parent_id=${id}`);
    const fork = await ci.ok("POST", `/v1/sessions/${id}/fork`, {});
    const link = await ci.ok("POST", "/v1/sessions", { continues: id });
    const file = await ci.get(`/v1/sessions/${id}/export`);
    const copy = await api.ok("POST", "/v1/import?new_id=true", file);

    const { token_limits } = await ci.session(id);
    for (const each of [child, fork.id, link.session.id, copy.session.id]) {
      expect(await ci.session(each)).toMatchObject({ sandbox: "workspace", token_limits });
    }
    expect((await api.call("POST", `/v1/import?new_id=true&dir=${outside}`, file)).status).toBe(
      403,
    );
  });

  test("reach no folder but its own, whatever other sandboxes may", async ({
    api,
    home,
    model,
  }) => {
    const shared = dirname(home.write(join(home.root, "cache/a.txt"), "kept"));
    home.configure({ sandbox: { writable: [shared] } });
    home.write("top.txt", "the rest of the repository");
    home.write("part/a.txt", "");
    git(home.dir, "init", "-q");
    commitAll(home.dir);
    const dir = join(home.dir, "part");
    const args = ["token", "create", "ci", "--confined", "--dir", "part"];
    const ci = api.as((await home.run(args)).stdout.trim());
    const command = `echo changed > ${shared}/a.txt; cat ../top.txt; git show HEAD:top.txt; touch b`;
    model.queue(calls("execute", { command }), calls("read", { path: "../top.txt" }));

    const id = await ci.create({ dir });
    await ci.ask(id, "go");

    expect(JSON.stringify(await results(ci, id))).not.toContain("the rest of the repository");
    expect([home.read(join(shared, "a.txt")), home.has("part/b")]).toEqual(["kept", true]);
    expect((await ci.call("POST", "/v1/sessions", { dir, worktree: {} })).status).toBe(403);
  });

  test("get a worktree of its repository, and of no other", async ({ api, home }) => {
    const other = dirname(home.write(join(home.root, "other/a.txt"), ""));
    home.write("a.txt", "");
    for (const dir of [home.dir, other]) {
      git(dir, "init", "-q");
      commitAll(dir);
    }
    mkdirSync(join(home.dir, "decoy"));
    home.write("decoy/.git", `gitdir: ${other}/.git\n`);
    const ci = await confine(api, home);

    const id = await ci.create({ worktree: { branch: "chi/ci/fix", setup: "touch ready" } });
    const outcome = await ci.ask(id, "go", { until: "test -e ready" });
    const bundle = await ci.call("GET", `/v1/sessions/${id}/bundle`);
    expect([outcome.check.passed, bundle.status]).toEqual([true, 200]);

    const fork = await ci.ok("POST", `/v1/sessions/${id}/fork`, {});
    const decoy = { dir: join(home.dir, "decoy"), worktree: {} };

    expect(fork).toMatchObject({ sandbox: "workspace", worktree: { repository: home.dir } });
    expect((await ci.call("POST", "/v1/sessions", decoy)).status).toBe(403);

    const inDecoy = await ci.create({ dir: decoy.dir });
    expect((await ci.call("GET", `/v1/sessions/${inDecoy}/bundle`)).status).toBe(403);
  });

  test("are not told that someone else works in their folder", async ({ api, home, model }) => {
    git(home.dir, "init", "-q");
    const ci = await confine(api, home);
    const reply = held("Working");
    model.queue(reply);
    const other = await api.create({ prompt: "go" });
    await (await api.events(other)).until("message.delta");

    const start = (client) => client.ok("POST", "/v1/sessions", { dir: home.dir, prompt: "go" });
    expect((await start(ci)).warnings).toEqual([]);
    expect((await start(api)).warnings).toEqual([expect.stringContaining("Another session")]);
    reply.finish();
  });

  test("get no memory, and only the MCP servers that it names", async ({ api, home, model }) => {
    const args = [resolve("test/features/mcp/unruly-server.mjs")];
    const server = { command: process.execPath, args };
    home.write(join(home.configDir, "memories/identity.md"), "The user's private notes.");
    home.configure({
      memories: ["identity", "private-plans"],
      mcpServers: { tracker: server, payroll: server, unusable: { url: "payroll" } },
    });
    const ci = await confine(api, home, ["--allow-mcp", "tracker"]);
    model.queue(calls("memory_read", { name: "identity" }));

    const created = await ci.ok("POST", "/v1/sessions?wait=90", { dir: home.dir, prompt: "go" });
    const status = await ci.command(created.session.id, "/mcp");

    const seen = JSON.stringify([created, await ci.log(created.session.id), model.requests]);
    expect(status.text).toMatch(/^tracker: running/);
    expect(seen.match(/.{0,80}(private.(notes|plans)|payroll|unusable)/g)).toBeNull();
    await api.ask(await api.create(), "go");
    expect(model.requests.at(-1).messages[0].content).toMatch(/private notes[\s\S]*payroll/);
  });

  test("share one daily cost, at once and after they are deleted", async ({ api, home, model }) => {
    setPrice(home, model);
    model.respond(() => DEAR);
    const ci = await confine(api, home, ["--daily-cost", "2.5"]);
    const first = { ...held("Done."), usage: DEAR.usage };
    model.queue(first);
    const ids = await Promise.all(Array.from({ length: 6 }, () => ci.create()));

    const sent = await Promise.all(ids.map((id) => ci.send(id, "go")));
    first.finish();
    const outcomes = await Promise.all(sent.map((each) => ci.wait(each.session_id, each.turn_id)));

    const endings = outcomes.map(({ status, error }) => error?.code ?? status).sort();
    expect(endings).toEqual(["answered", "answered", "answered", "budget", "budget", "budget"]);
    expect(model.requests).toHaveLength(3);

    for (const id of ids) await api.ok("DELETE", `/v1/sessions/${id}`);
    const { status, body } = await ci.call("POST", "/v1/sessions", { dir: home.dir, prompt: "go" });
    expect([status, body.reason]).toEqual([403, "daily_cost"]);

    const rival = await confine(api, home, ["--daily-cost", "1"], "rival");
    expect((await rival.ask(await rival.create(), "go")).status).toBe("answered");
  });

  test("pay for a cancelled reply, and cannot use a model with no price", async ({
    api,
    home,
    model,
  }) => {
    setPrice(home, model);
    const ci = await confine(api, home, ["--daily-cost", "1"]);
    const id = await ci.create();
    const send = () => ci.call("POST", `/v1/sessions/${id}/turns`, { prompt: "go" });

    await ci.ok("PATCH", `/v1/sessions/${id}`, { model: "free:mock" });
    expect((await send()).body).toMatchObject({
      status: 403,
      detail: expect.stringContaining("free:mock has no price"),
    });

    await ci.ok("PATCH", `/v1/sessions/${id}`, { model: "box:mock" });
    const words = Array.from({ length: 800 }, (_, index) => `w${index}`).join(" ");
    model.queue(held(words));
    const events = await ci.events(id);
    const { turn_id } = (await send()).body;
    await events.until((event) => event.type === "message.delta" && event.text.includes("799"));
    await ci.ok("POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`);
    events.close();

    expect((await send()).body).toMatchObject({ status: 403, reason: "daily_cost" });
  });
});
