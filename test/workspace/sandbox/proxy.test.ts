import { connect } from "node:net";
import { describe, expect, vi } from "vitest";
import { AllowedHosts } from "../../../api/workspace/sandbox/allowed-hosts.ts";
import { findRoute } from "../../../api/workspace/sandbox/connect.ts";
import { lacks } from "../../support/programs.ts";
import { lacksSandbox, startServer } from "../../support/sandbox.ts";
import { test } from "../../tools/workspace.ts";
import { openSandbox } from "./sandboxed.ts";

// No name is really looked up, and nothing connects to these addresses.
vi.mock("node:dns/promises", () => ({
  async lookup(host) {
    const address = {
      "inner.test": "127.0.0.1",
      "lan.test": "10.1.2.3",
      "open.test": "93.184.216.34",
    }[host];
    if (!address) throw Object.assign(new Error(host), { code: "ENOTFOUND" });
    return [{ address }];
  },
}));

test.for([
  [["*"], "open.test", "direct"],
  [["*.test:443"], "open.test", "direct"],
  [["*.test:80"], "open.test", "--allow-host open.test:443"],
  [["pen.test"], "open.test", "--allow-host open.test:443"],
  [["*"], "127.0.0.1", "not public"],
  [["*"], "::ffff:7f00:1", "not public"],
  [["*.*"], "10.1.2.3", "not public"],
  [["lan.test"], "lan.test", "--allow-host 10.1.2.3:443"],
  [["lan.test", "10.1.*"], "lan.test", "direct"],
  [["10.1.*"], "10.1.open.test", "--allow-host 10.1.open.test:443"],
  [["[::1]:443"], "::1", "direct"],
])("with the hosts %j, %s gives %s", async ([entries, host, expected]) => {
  const result = await findRoute({ host, port: 443 }, "https", {
    hosts: new AllowedHosts(entries),
    env: {},
  }).then(
    ({ kind }) => kind,
    ({ message }) => message,
  );

  expect(result).toContain(expected);
});

describe.skipIf(lacksSandbox || lacks("curl"))("a sandbox's proxy", () => {
  const open = (ws, sandbox_hosts, env = {}) => openSandbox(ws, { setup: { sandbox_hosts }, env });

  test("carries HTTP, CONNECT and plain TCP to an allowed server, and to no other", async ({
    ws,
  }) => {
    const allowed = await startServer((request, response) => request.pipe(response));
    const other = await startServer();
    const { print } = open(ws, [allowed.host]);

    for (const how of ["", "--noproxy ''", "--noproxy '' --proxytunnel"]) {
      expect(await print(`curl -sS ${how} -d echoed ${allowed.url}`)).toBe("echoed");
      expect(await print(`curl -sS ${how} ${other.url}`)).not.toContain("served");
    }
    expect(other.requests).toEqual([]);
  });

  test("names the host and the flag, even when the program hides the answer", async ({ ws }) => {
    const { print } = open(ws, []);

    expect(await print("curl -s https://inner.test:8443")).toBe(
      "chi: The sandbox may not reach inner.test:8443. " +
        "The user can allow it with --allow-host inner.test:8443.\n",
    );
    expect((await print("curl -s http://inner.test")).match(/--allow-host/g)).toHaveLength(1);
    expect(await print("echo later")).toBe("later\n");
  });

  test("refuses a name that leads to the machine itself, until its address is named", async ({
    ws,
  }) => {
    const { port, host, requests } = await startServer();
    const fetch = `curl -s http://inner.test:${port}/`;

    const refusing = open(ws, ["*"]);
    expect([await refusing.print(fetch), requests]).toEqual([
      expect.stringContaining(`--allow-host ${host}`),
      [],
    ]);
    await refusing.workspace.close();

    expect(await open(ws, ["*", "127.0.0.1"]).print(`${fetch} http://${host}`)).toBe(
      "servedserved",
    );
  });

  test("goes through the user's own proxy, whose password stays outside", async ({ ws }) => {
    const target = await startServer();
    const seen = [];
    const note = (request) => seen.push(`${request.url} ${request.headers["proxy-authorization"]}`);
    const proxy = await startServer((request, response) => {
      note(request);
      response.end("proxied");
    });
    proxy.server.on("connect", (request, client) => {
      note(request);
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(connect(target.port, "127.0.0.1")).pipe(client);
    });
    const address = `http://me:p%40ss@${proxy.host}`;
    const { print } = open(ws, ["far.test"], { http_proxy: address, https_proxy: address });

    expect(await print("curl -s http://far.test/a; curl -sp http://far.test/b")).toBe(
      "proxiedserved",
    );
    expect(await print("curl -s http://other.test; env")).not.toMatch(/proxied|p%40ss/);
    const credentials = `Basic ${btoa("me:p@ss")}`;
    expect(seen).toEqual([`http://far.test/a ${credentials}`, `far.test:80 ${credentials}`]);
  });
});
