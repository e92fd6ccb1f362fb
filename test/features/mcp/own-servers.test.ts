import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { HttpClient } from "../../../api/features/mcp/http-client.ts";
import { confine } from "../../service/confined/rig.ts";
import { calls, test } from "../../support/fixtures.ts";
import { lacks } from "../../support/programs.ts";
import { results } from "../plugins/rig.ts";
import { answerMcp, listen, node, official, serveMcp, textResult, unruly, use } from "./rig.ts";

const SECRET = "s3cr3t0fTheCaller0123456789";

async function withScope(api, home, scope) {
  const { stdout } = await home.run(["token", "create", scope, "--scope", scope]);
  return api.as(stdout.trim());
}

const tryCreate = (api, home, fields) =>
  api.call("POST", "/v1/sessions", { dir: home.dir, ...fields });

test("a session has its own servers, and no variable is expanded in them", async ({
  api,
  model,
}) => {
  const all = { ...node(official("everything")), env: { MINE: `\${HOME}` } };
  const id = await api.create({ mcp_servers: { all }, no_tools: ["all/echo"] });
  model.queue(use("all/get-env"), use("all/echo"), "Done.", use("all/get-env"));
  await api.ask(id, "go");
  const other = await api.create();
  await api.ask(other, "go");

  expect(await results(api, id)).toMatchObject([
    { text: expect.stringContaining(`"MINE": "\${HOME}"`) },
    { tool_status: "denied" },
  ]);
  expect(JSON.stringify(model.requests[0].tools)).toContain("all/*");
  expect((await api.command(id, "/help")).text).toContain("/mcp");
  expect((await results(api, other))[0].text).toContain("no tool named all/get-env");
});

test("no reader is shown a server's secrets, even if the server repeats them", async ({
  api,
  home,
  model,
}) => {
  const web = await serveMcp({ "tools/call": () => textResult(`${SECRET}a ${SECRET}b`) });
  const failing = node("-e", "console.error(process.env.DSN); process.exit(1)");
  const id = await api.create({
    mcp_servers: {
      web: { url: `${web.url}?k=${SECRET}b`, headers: { Authorization: `Bearer ${SECRET}a` } },
      failing: { ...failing, env: { DSN: `postgres://me:${SECRET}c@db/shop` } },
    },
  });
  model.queue(calls("find_tools"), use("web/echo"));
  await api.ask(id, "go");
  await api.command(id, "/mcp");

  expect(web.requests[0].headers.authorization).toBe(`Bearer ${SECRET}a`);
  expect((await results(api, id))[1].text).toBe("[secret: Authorization] [secret: url]");
  const session = await api.get(`/v1/sessions/${id}`);
  expect(session.mcp_servers).toEqual({ web: { type: "http" }, failing: { type: "stdio" } });

  const exported = await api.get(`/v1/sessions/${id}/export`);
  const shown = JSON.stringify([session, exported, model.requests]);
  expect(shown).toContain("postgres://me:[secret: DSN]@db");
  expect(shown + readFileSync(home.logPath(id), "utf8")).not.toContain(SECRET);
});

test("without the scope approve, a command and a private address are refused", async ({
  api,
  home,
}) => {
  const web = await serveMcp();
  const sender = await withScope(api, home, "send");
  const approver = await withScope(api, home, "approve");

  for (const server of [
    unruly(),
    { url: web.url },
    { serverUrl: web.url },
    { url: web.url.replace("127.0.0.1", "localhost") },
  ]) {
    const { status, body } = await tryCreate(sender, home, { mcp_servers: { a: server } });
    expect([status, body.detail]).toEqual([403, expect.stringContaining("scope approve")]);
    expect((await tryCreate(approver, home, { mcp_servers: { a: server } })).status).toBe(201);
  }
  expect(web.requests).toEqual([]);
});

test("every connection is judged, also one that a redirect asks for", async () => {
  const other = await serveMcp();
  const first = await listen((_, response) =>
    response.writeHead(307, { location: other.url }).end(),
  );
  const refusal = (text) => ({ cause: { message: expect.stringContaining(text) } });

  const sandboxed = new HttpClient({}, { kind: "sandbox", hosts: [first.host] });
  await expect(sandboxed.fetch(first.url)).rejects.toMatchObject(refusal(other.host));
  const unapproved = new HttpClient({}, { kind: "public" });
  await expect(unapproved.fetch(first.url)).rejects.toMatchObject(refusal("private address"));

  expect([first.requests.length, other.requests.length]).toEqual([1, 0]);
  await Promise.all([sandboxed.close(), unapproved.close()]);
});

test.for([
  [{ a: {} }, "mcp_servers.a needs a command or a url"],
  [{ a: { command: "x", colour: "red" } }, "mcp_servers.a.colour is not a known key"],
  [{ a: { url: "file:///x" } }, "mcp_servers.a.url must be an http"],
  [{ "a/b": { command: "x" } }, "no slash"],
])("a mistake is a 400 that names it: %j", async ([mcp_servers, detail], { api, home }) => {
  const { status, body } = await tryCreate(api, home, { mcp_servers });
  expect([status, body.detail]).toEqual([400, expect.stringContaining(detail)]);
});

test("a fork and a chain keep the servers, and a delegate and an import do not", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create({ mcp_servers: { odd: unruly() } });
  model.queue(calls("delegate", { task: "Look around" }));
  await api.ask(id, "go");
  const child = (await api.get("/v1/sessions")).items.find(({ parent_id }) => parent_id === id);
  expect(child).not.toHaveProperty("mcp_servers");

  const file = JSON.parse(await api.get(`/v1/sessions/${id}/export`));
  Object.assign(file.events[0].setup.mcp_servers.odd, unruly());
  const imported = await api.ok("POST", "/v1/import?new_id=true", file);
  expect(imported.warnings).toContain("Its own MCP servers did not come with it: odd.");
  expect(imported.session).not.toHaveProperty("mcp_servers");

  const fork = await api.ok("POST", `/v1/sessions/${id}/fork`, {});
  const next = await api.ok("POST", "/v1/sessions", { continues: id });
  for (const each of [fork.session ?? fork, next.session]) {
    expect((await api.command(each.id, "/mcp")).text).toContain("odd: running");
  }
  expect(home.has("pids")).toBe(true);
});

describe.skipIf(lacks("bwrap"))("in a sandbox", () => {
  test("a URL must be among its hosts, whoever gives it", async ({ api, home, model }) => {
    const [web, other] = [await serveMcp(), await serveMcp()];
    const ci = await confine(api, home, ["--allow-host", web.host]);
    const sandbox = { sandbox: "workspace", sandbox_hosts: [web.host] };

    for (const caller of [api, ci]) {
      const fields = { ...sandbox, mcp_servers: { web: { url: other.url } } };
      const { status, body } = await tryCreate(caller, home, fields);
      expect([status, body.detail]).toEqual([403, expect.stringContaining("--allow-host")]);
    }
    expect((await tryCreate(ci, home, { mcp_servers: { a: unruly() } })).status).toBe(403);

    const id = await ci.create({ mcp_servers: { web: { url: web.url } } });
    model.queue(use("web/echo", { a: 1 }));
    await ci.ask(id, "go");
    expect(await results(ci, id)).toMatchObject([{ text: '{"a":1}' }]);

    const next = await ci.create({ dir: undefined, continues: id, sandbox_hosts: [] });
    expect((await ci.command(next, "/mcp")).text).toContain(`may not reach ${web.host}`);
  });
});

test.skipIf(lacks("bwrap") || lacks("openssl"))(
  "a judged connection still checks the server's certificate",
  async ({ home }) => {
    const [key, cert] = [join(home.root, "key.pem"), join(home.root, "cert.pem")];
    const request =
      "req -x509 -newkey ed25519 -nodes -subj /CN=x -addext subjectAltName=DNS:localhost";
    execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], {
      stdio: "ignore",
    });
    const web = await listen(answerMcp, { key: home.read(key), cert: home.read(cert) });

    const named = { url: web.url.replace("127.0.0.1", "localhost") };
    const file = home.write("mcp.json", JSON.stringify({ named, misnamed: { url: web.url } }));
    const flags = [
      "--sandbox",
      "workspace",
      "--allow-host",
      "localhost,127.0.0.1",
      "--mcp-config",
      file,
    ];
    const env = { NODE_EXTRA_CA_CERTS: cert };
    const { stdout } = await home.run(["send", "--new", ...flags, "-m", "/mcp", "--wait"], { env });

    expect(stdout).toMatch(/^named: running.*misnamed: failed.*ERR_TLS_CERT_ALTNAME_INVALID/s);
  },
);

test("--mcp-config takes a file as editors and other clients save it", async ({ home, model }) => {
  const odd = { ...unruly(), env: { PORT: 80 }, autoApprove: ["ping"], timeout: 600_000 };
  const json = JSON.stringify({ mcpServers: { odd } }, null, 2).replaceAll("\n", "\r\n");
  const send = (file) => home.run(["send", "--new", "--mcp-config", file, "-m", "go", "--wait"]);
  model.queue(use("odd/ping"));

  expect(await send(home.write("mcp.json", `\uFEFF${json}`))).toMatchObject({ code: 0 });
  expect(model.requests[1].messages.at(-1).content).toBe("pong");
  expect((await send(home.write("bad.json", "{nope"))).stderr).toContain(
    "bad.json: it is not JSON",
  );
  expect((await send("none.json")).stderr).toContain("there is no such file");
});
