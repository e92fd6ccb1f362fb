import { createHash, randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { eventually, Home } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";
import { lacks } from "../../support/programs.ts";
import { results } from "../plugins/rig.ts";
import { answerMcp, listen, sendJson, textResult, unruly, use } from "./rig.ts";

/** An MCP server that is its own authorization server, and takes each refresh token once. */
async function serveWithSignIn() {
  const world = { access: "", refresh: "", refreshes: 0, scope: "", needs: "read", lifetime: 3600 };
  let asked: URLSearchParams;

  function issueTokens({ body }, response) {
    const form = new URLSearchParams(body);
    const isRefresh = form.get("grant_type") === "refresh_token";
    const hash = createHash("sha256").update(form.get("code_verifier") ?? "");
    const isValid = isRefresh
      ? form.get("refresh_token") === world.refresh
      : hash.digest("base64url") === asked.get("code_challenge");

    if (isRefresh) world.refreshes++;
    if (world.isDown) return sendJson(response, { error: "temporarily_unavailable" }, 503);
    if (!isValid) return sendJson(response, { error: "invalid_grant" }, 400);

    Object.assign(world, {
      access: randomUUID(),
      refresh: randomUUID(),
      scope: asked.get("scope"),
    });
    const tokens = { access_token: world.access, refresh_token: world.refresh };
    sendJson(response, { ...tokens, token_type: "Bearer", expires_in: world.lifetime });
  }

  async function serveTools(request, response) {
    const refuse = (status, more = "") =>
      response
        .writeHead(status, { "www-authenticate": `Bearer ${more}scope="${world.needs}"` })
        .end();

    if (request.headers.authorization !== `Bearer ${world.access}`) {
      await world.beforeRefusing?.(request);
      return refuse(401);
    }
    if (!world.scope.includes(world.needs)) return refuse(403, 'error="insufficient_scope", ');
    return answerMcp(request, response, { "tools/call": () => textResult(`As ${world.access}`) });
  }

  const web = await listen((request, response) => {
    const { origin } = web;
    const { pathname, searchParams } = new URL(request.url, origin);

    if (pathname === "/mcp") return serveTools(request, response);
    if (pathname === "/token") return issueTokens(request, response);
    if (pathname === "/register") {
      return sendJson(response, { ...JSON.parse(request.body), client_id: "registered" }, 201);
    }
    if (pathname === "/authorize") {
      asked = searchParams;
      const answer = world.denies ? "error=access_denied" : "code=c0de";
      const location = `${asked.get("redirect_uri")}?${answer}&state=${asked.get("state")}`;
      return response.writeHead(302, { location }).end();
    }
    if (pathname.includes("protected-resource")) {
      return sendJson(response, { resource: web.url, authorization_servers: [origin] });
    }
    sendJson(response, {
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ["code"],
    });
  });
  return Object.assign(world, web);
}

/** Starts the command, and returns it with its link and the address that the link leads to. */
async function startLogin(home, server = "web", flags = []) {
  const login = home.start([...flags, "mcp", "login", server], { input: null });
  await eventually(() => login.output.stderr.includes("Paste") || login.output.code !== null);

  const link = new URL(/^http\S+/m.exec(login.output.stderr)?.[0] ?? login.output.stderr);
  const redirect = (await fetch(link, { redirect: "manual" })).headers.get("location");
  return { ...login, link, redirect };
}

async function logIn(home, server = "web") {
  const { redirect, done, link } = await startLogin(home, server);
  expect(await (await fetch(redirect)).text()).toContain("Signed in");
  expect(await done).toMatchObject({ code: 0, stdout: `Signed in to ${server}.\n` });
  return link;
}

async function callTool(api, model, id) {
  model.queue(use("web/echo"));
  await api.ask(id, "go");
  return (await results(api, id)).at(-1).text;
}

const SIGNED_IN = "As [secret: MCP sign-in]";
const ADVICE = "`chi mcp login web`";

test("a session names the command, and follows a sign-in and a sign-out at once", async ({
  api,
  home,
  model,
}) => {
  const web = await serveWithSignIn();
  home.configure({ mcpServers: { web: { url: web.url } } });
  const id = await api.create();
  expect(await callTool(api, model, id)).toContain(ADVICE);

  await logIn(home);
  expect(await callTool(api, model, id)).toBe(SIGNED_IN);

  const file = join(home.stateDir, "tokens-mcp.json");
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const reader = await api.create({ on_ask: "deny" });
  model.queue(calls("read", { path: file }));
  await api.ask(reader, "go");
  expect(await results(api, reader)).toMatchObject([{ tool_status: "denied" }]);

  expect(await home.run(["mcp", "logout", "web"])).toMatchObject({ code: 0 });
  expect(home.read(file)).toBe("{}");
  expect(await callTool(api, model, id)).toContain(ADVICE);
  expect((await home.run(["mcp", "logout", "web"])).stderr).toContain("not signed in");
});

test("a pasted address signs a remote in, also after a wrong paste", async ({
  api,
  home,
  model,
  server,
}) => {
  const web = await serveWithSignIn();
  home.configure({ mcpServers: { web: { url: web.url } } });
  const laptop = new Home();
  onTestFinished(() => laptop.close());
  await laptop.run(["remote", "add", "box", server.url, "--token-stdin"], { input: server.token });

  const { child, done, output, redirect } = await startLogin(laptop, "web", ["--remote", "box"]);
  child.stdin.write(`${redirect.replace("state=", "state=x")}\n`);
  await eventually(() => output.stderr.includes("No sign-in is waiting"));
  child.stdin.write(`\r\n  ${redirect.replace("http://", "")} \r\n`);

  expect(await done).toMatchObject({ code: 0 });
  expect(await callTool(api, model, await api.create())).toBe(SIGNED_IN);
  expect(laptop.has(join(laptop.stateDir, "tokens-mcp.json"))).toBe(false);
  const again = await api.call("POST", "/v1/mcp/login/finish", { redirect_url: redirect });
  expect(again.status).toBe(404);
});

test("workers that are refused together refresh once", async ({ home, model }) => {
  const web = await serveWithSignIn();
  home.configure({ mcpServers: { web: { url: web.url } } });
  await logIn(home);

  const names = ["a", "b", "c"];
  let refused = 0;
  web.access = "revoked";
  web.beforeRefusing = () => {
    refused++;
    return eventually(() => refused >= names.length);
  };
  // Each environment gets a worker of its own.
  const send = ["send", "--new", "-m", "/mcp", "--wait"];
  const runs = await Promise.all(names.map((NAME) => home.run(send, { env: { NAME } })));

  for (const { stdout } of runs) expect(stdout).toContain("web: running");
  expect([refused, web.refreshes, model.requests.length]).toEqual([3, 1, 0]);
});

test("an old token is renewed unasked, and only a refused renewal ends the sign-in", async ({
  api,
  home,
  model,
}) => {
  const web = await serveWithSignIn();
  home.configure({ mcpServers: { web: { url: web.url } } });
  web.lifetime = 0.001;
  await logIn(home);
  const id = await api.create();

  web.isDown = true;
  expect(await callTool(api, model, id)).toContain("could not be renewed just now");
  Object.assign(web, { isDown: false, lifetime: 3600 });
  expect(await callTool(api, model, id)).toBe(SIGNED_IN);
  expect(web.refreshes).toBe(2);

  Object.assign(web, { access: "revoked", refresh: "revoked" });
  expect(await callTool(api, model, id)).toContain(ADVICE);
});

test("a sign-in after a refusal for scope asks for the old scopes and the new", async ({
  api,
  home,
  model,
}) => {
  const web = await serveWithSignIn();
  home.configure({ mcpServers: { web: { url: web.url, oauth: { clientId: "mine" } } } });
  await logIn(home);
  const id = await api.create();

  web.needs = "write";
  expect(await callTool(api, model, id)).toContain(`more access. The user can run ${ADVICE}`);
  const { searchParams } = await logIn(home);

  expect(Object.fromEntries(searchParams)).toMatchObject({
    scope: "read write",
    client_id: "mine",
  });
  expect(await callTool(api, model, id)).toBe(SIGNED_IN);
});

test("a session's own server is signed in to by its URL", async ({ api, home, model }) => {
  const web = await serveWithSignIn();
  const id = await api.create({ mcp_servers: { web: { url: `${web.url}?team=1` } } });
  expect(await callTool(api, model, id)).toContain(`\`chi mcp login ${web.url}\``);

  await logIn(home, web.url);
  expect(await callTool(api, model, id)).toBe(SIGNED_IN);
});

test.skipIf(lacks("bwrap"))(
  "a caller without the scope approve can neither sign in nor borrow a sign-in",
  async ({ api, home, model }) => {
    const web = await serveWithSignIn();
    await logIn(home, web.url);
    const sender = api.as(
      (await home.run(["token", "create", "s", "--scope", "send"])).stdout.trim(),
    );

    const sandbox = { sandbox: "workspace", sandbox_hosts: [web.host] };
    const id = await sender.create({ ...sandbox, mcp_servers: { web: { url: web.url } } });

    expect(await callTool(sender, model, id)).toContain("HTTP 401");
    expect(web.requests.at(-1).headers).not.toHaveProperty("authorization");
    expect((await sender.call("POST", "/v1/mcp/login", { server: web.url })).status).toBe(403);
  },
);

test("a sign-in that cannot work says why", async ({ home }) => {
  const web = await serveWithSignIn();
  const plain = await listen((_, response) => response.writeHead(404).end());
  home.configure({
    mcpServers: {
      web: { url: web.url },
      plain: { url: plain.url },
      keyed: { url: web.url, headers: { authorization: "Bearer key" } },
      program: unruly(),
    },
  });

  for (const [server, cause] of [
    ["webb", "Did you mean web?"],
    ["plain", "set oauth.client_id"],
    ["keyed", "has an Authorization header"],
    ["program", "is a program"],
  ]) {
    const { code, stderr } = await home.run(["mcp", "login", server]);
    expect([code > 0, stderr]).toEqual([true, expect.stringContaining(cause)]);
  }

  web.denies = true;
  const { redirect, done } = await startLogin(home);
  expect((await fetch(redirect)).status).toBe(400);
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining("access_denied") });
});
