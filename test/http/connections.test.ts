import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { LIMITS } from "../../api/contract/limits.ts";
import { test } from "../support/fixtures.ts";

/** One connection, written by hand. `statuses` are those of all its answers, once it has closed. */
function open({ port, token }) {
  const socket = connect(port, "127.0.0.1").setEncoding("latin1");
  let heard = "";
  socket.on("data", (text) => (heard += text)).on("error", (error) => (heard += error));
  const statuses = new Promise((closed) => socket.on("close", closed)).then(() =>
    heard.match(/(?<=HTTP\/1.1 )\d+/g),
  );
  const head = (line, ...headers) =>
    [
      `${line} HTTP/1.1`,
      "host: localhost",
      `authorization: Bearer ${token}`,
      ...headers,
      "\r\n",
    ].join("\r\n");
  return { socket, head, statuses };
}

test("a slow client may finish sending a body that has been refused", async ({ server }) => {
  const { socket, head, statuses } = open(server);
  const body = " ".repeat(LIMITS.json_body_bytes + 1);
  socket.write(head("POST /v1/sessions", `content-length: ${body.length}`));
  await once(socket, "data");
  await sleep(1000); // The slowness itself.
  socket.write(body + head("GET /v1/health", "connection: close"));
  expect(await statuses).toEqual(["413", "200"]);
});

test("a stopping server finishes a request, and takes no other on its connection", async ({
  api,
  server,
}) => {
  const changes = await api.stream("/v1/events");
  const { socket, head, statuses } = open(server);
  socket.write(head("POST /v1/prune", "content-length: 2", "expect: 100-continue"));
  await once(socket, "data");
  const stopped = server.stop();
  await changes.ended;
  socket.write(`{}${head("GET /v1/events")}`);
  expect(await statuses).toEqual(["100", "200"]);
  expect((await stopped).code).toBe(0);
});
