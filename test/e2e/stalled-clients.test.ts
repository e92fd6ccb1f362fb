// The real HTTP stack in this process, where its minute-long timers can be wound on.
import { once } from "node:events";
import { connect } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { expect, onTestFinished, vi } from "vitest";
import { createApp } from "../../api/http/app.ts";
import { Authenticator } from "../../api/http/authenticator.ts";
import { listen } from "../../api/http/listen.ts";
import { closeApi, createApi } from "../../api/service/api.ts";
import { Tokens } from "../../api/store/tokens.ts";
import { eventually } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { test } from "../support/fixtures.ts";

async function serveHere(home) {
  const [api, tokens] = [createApi(home.env, "server"), new Tokens(home.stateDir)];
  const authenticator = new Authenticator(tokens);
  const { server, url } = await listen(
    { host: "127.0.0.1", port: 0 },
    getRequestListener(createApp({ api, authenticator }).fetch),
  );
  onTestFinished(async () => {
    vi.useRealTimers();
    authenticator.close();
    server.close().closeAllConnections();
    await closeApi(api);
  });
  /** Sends a request's head, and returns both ends of its connection. */
  const begin = async (line, header = "accept: */*") => {
    const arrived = once(server, "request");
    const client = connect(new URL(url).port, "127.0.0.1").on("error", () => client.destroy());
    client.write(
      `${line} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${tokens.main()}\r\n${header}\r\n\r\n`,
    );
    onTestFinished(() => client.destroy());
    const [incoming] = await arrived;
    return { client, incoming, socket: incoming.socket };
  };
  return { begin, client: new Client(url, tokens.main(), home.dir) };
}

test("a client that stops reading costs a bounded buffer, is disconnected, and holds up no other", async ({
  api,
  home,
}) => {
  const id = await api.create();
  const { begin, client } = await serveHere(home);
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const { socket } = await begin(`GET /v1/sessions/${id}/events?after=0`);
  const reader = await client.events(id);
  const text = "x".repeat(16_000);
  // Until the kernel's buffers are full, then as much again as would show in the server's own.
  let notes = 0;
  for (let past = 0; past < 100; notes++) {
    await api.ok("POST", `/v1/sessions/${id}/notes`, { text });
    if (socket.writableNeedDrain) past++;
  }
  await reader.until((event) => event.seq === notes + 1);
  expect(socket.writableLength).toBeLessThan(256 * 1024);

  for (let beat = 0; beat < 20 && !socket.destroyed; beat++)
    await vi.advanceTimersByTimeAsync(15_000);
  expect(socket.destroyed).toBe(true);
  await api.ok("POST", `/v1/sessions/${id}/notes`, { text: "last" });
  await reader.until((event) => event.message?.text === "last");
});

test("a client that half-closes its stream is let go", async ({ api, home }) => {
  const id = await api.create();
  const { client, socket } = await (await serveHere(home)).begin(`GET /v1/sessions/${id}/events`);
  client.end();
  expect(await eventually(() => socket.destroyed)).toBe(true);
});

test("a body that stops coming is refused, and its connection closed", async ({ home }) => {
  const { begin } = await serveHere(home);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const { client, incoming } = await begin("POST /v1/sessions", "content-length: 100");
  await vi.waitUntil(() => incoming.readableFlowing, { timeout: 60_000 });
  await vi.advanceTimersByTimeAsync(31_000);
  expect(Buffer.concat(await client.toArray()).toString()).toMatch(
    /^HTTP\/1.1 408 .*"code":"request_timeout"/s,
  );
});
