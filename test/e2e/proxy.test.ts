// Every name here ends in .invalid, which only the test's own proxies can reach.
import { once } from "node:events";
import { request } from "node:http";
import { connect, createServer } from "node:net";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createServer as createEverything } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { expect, onTestFinished } from "vitest";
import { findProxyUnlessLocal } from "../../api/base/find-proxy.ts";
import { listen } from "../models/raw-host.ts";
import { eventually } from "../support/chi.ts";
import { calls, test } from "../support/fixtures.ts";

const behindProxy = (url, name) => url.replace("127.0.0.1", `${name}.invalid`);

async function startHttpProxy(names) {
  const { root } = await listen((incoming, response) => {
    const { hostname, port, pathname, search } = new URL(incoming.url);
    names.add(hostname);
    const { method, headers } = incoming;
    const options = { host: "127.0.0.1", port, path: pathname + search, method, headers };
    const onward = request(options, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on("error", () => response.destroy()).pipe(response);
    });
    incoming.pipe(onward.on("error", () => response.destroy()));
  });
  return { http_proxy: root };
}

/** SOCKS5 with no password, for targets given by name. */
async function startSocksProxy(names) {
  const server = createServer((client) => {
    client.on("error", () => client.destroy());
    client.once("data", () => {
      client.write(Buffer.of(5, 0));
      client.once("data", (target) => {
        names.add(target.subarray(5, -2).toString());
        const onward = connect(target.readUInt16BE(target.length - 2), "127.0.0.1");
        onward.on("error", () => client.destroy());
        client.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
        client.pipe(onward).pipe(client);
      });
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { all_proxy: `socks5h://127.0.0.1:${server.address().port}` };
}

test.for([
  ["HTTP", startHttpProxy],
  ["SOCKS5", startSocksProxy],
])(
  "a remote, a model, an MCP server and a webhook are reached through a %s proxy",
  async ([, startProxy], { home, model }) => {
    const names = new Set();
    Object.assign(home.env, await startProxy(names));

    const logins = [];
    const hook = await listen((incoming, response) => {
      logins.push(incoming.headers.authorization);
      response.end();
    });
    const mcp = await listen(async (incoming, response) => {
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
      await createEverything().server.connect(transport);
      await transport.handleRequest(incoming, response);
    });
    home.configure({
      hosts: { box: { url: behindProxy(model.url, "model"), api: "openai" } },
      mcpServers: { web: { url: behindProxy(mcp.root, "mcp") } },
      webhooks: [{ url: behindProxy(hook.root, "u:p@hook") }],
      server: { allowed_hosts: ["remote.invalid"] },
    });
    const server = await home.serve();
    const add = (name, url) =>
      home.run(["remote", "add", name, url, "--token-stdin"], { input: server.token });

    expect((await add("near", server.url)).code).toBe(0);
    expect(names.size).toBe(0);

    expect((await add("far", behindProxy(server.url, "remote"))).code).toBe(0);
    model.queue(calls("call_tool", { tool: "web/echo", args: { message: "hi" } }), "Done.");
    const file = home.write("notes.txt", "An upload.");
    const flags = ["--new", "--dir", home.dir, "--file", file, "-m", "Go.", "--wait"];
    expect(await home.run(["--remote", "far", "send", ...flags])).toMatchObject({
      code: 0,
      stdout: "Done.\n",
    });

    expect(model.requests[1].messages.at(-1).content).toContain("Echo: hi");
    await eventually(() => logins.length > 0);
    expect(logins[0]).toBe("Basic dTpw");
    expect([...names].sort()).toEqual(
      ["hook", "mcp", "model", "remote"].map((name) => `${name}.invalid`),
    );
  },
);

test.for(["localhost", "app.localhost", "127.1", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"])(
  "%s is this machine, and gets no proxy",
  (host) => {
    expect(findProxyUnlessLocal(`http://${host}:1/`, { all_proxy: "p:1" })).toBeUndefined();
  },
);
