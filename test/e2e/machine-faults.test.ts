import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { eventually } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { calls, test } from "../support/fixtures.ts";

const hasPrlimit = spawnSync("prlimit", ["--version"]).status === 0;

describe.skipIf(!hasPrlimit)("with few descriptors", () => {
  async function serveWithLimit(home, limit) {
    home.node = home.write(
      "../node",
      `#!/bin/sh\nulimit -n ${limit}\nexec ${process.execPath} "$@"\n`,
    );
    chmodSync(home.node, 0o755);

    const server = await home.serve();
    return { server, api: new Client(server.url, server.token, home.dir) };
  }

  test("a server sheds idle connections with no token, and keeps its streams", async ({ home }) => {
    const { server, api } = await serveWithLimit(home, 256);
    const id = await api.create();
    const changes = await api.stream("/v1/events");

    const sockets = Array.from({ length: 400 }, () => connect(server.port, "127.0.0.1"));
    for (const socket of sockets) socket.on("error", () => socket.destroy()).resume();
    await eventually(() => sockets.filter((socket) => socket.destroyed).length > 250);

    expect((await api.ask(id, "one")).status).toBe("answered");
    expect((await api.ask(await api.create(), "two")).status).toBe("answered");
    await changes.until((change) => change.session?.preview === "two");
    for (const socket of sockets) socket.destroy();
  });

  test("a worker lets idle sessions go", async ({ home, model }) => {
    const { api } = await serveWithLimit(home, 96);

    for (let n = 0; n < 45; n++)
      expect((await api.ask(await api.create(), "hi")).status).toBe("answered");

    model.queue(calls("execute", { command: "echo ran > ran.txt" }), "Done.");
    await api.ask(await api.create(), "run");
    expect([home.read("ran.txt"), home.workerPids().length]).toEqual(["ran\n", 1]);
  });

  test("a server that has none left refuses, and goes on once it has some", async ({
    api,
    home,
    server,
  }) => {
    const id = await api.create();
    const changes = await api.stream("/v1/events");
    await api.session(id);
    const setLimit = (soft) =>
      execFileSync("prlimit", [`--pid=${server.process.pid}`, `--nofile=${soft}:`]);

    setLimit(3);
    await home.run(["send", id, "-m", "meanwhile", "--wait"]);
    setLimit(256);

    await changes.until((change) => change.session?.preview === "meanwhile");
    expect((await api.ask(id, "after")).status).toBe("answered");
  });
});

describe("when the Node binary is removed", () => {
  async function serveThenRemoveNode(home) {
    const bin = join(home.root, "bin");
    mkdirSync(bin);
    home.env.PATH = bin;
    home.node = join(home.root, "old-node");
    copyFileSync(process.execPath, home.node);

    const server = await home.serve();
    rmSync(home.node);
    home.node = process.execPath;

    const installNode = () => symlinkSync(process.execPath, join(bin, "node"));
    return { api: new Client(server.url, server.token, home.dir), installNode };
  }

  test("the server says so, and goes on once there is one on the PATH", async ({ home }) => {
    const { api, installNode } = await serveThenRemoveNode(home);
    const id = await api.create();

    const ready = await api.call("GET", "/v1/ready");
    const sent = await api.call("POST", `/v1/sessions/${id}/turns`, { prompt: "hi" });
    const doctor = await home.run(["doctor"]);
    expect([ready.status, ready.body.obstacles]).toEqual([503, ["missing_node"]]);
    expect([sent.status, sent.body.detail]).toEqual([503, ready.body.detail]);
    expect([doctor.code, doctor.stdout]).toEqual([1, expect.stringContaining("old-node is gone")]);

    installNode();
    expect((await api.ask(id, "hi")).status).toBe("answered");
    expect(await api.get("/v1/ready")).toEqual({ status: "ready" });
  });
});

const TOKEN = "a-token-that-is-kept-elsewhere-0123456789";

for (const [how, remove] of Object.entries({
  moved: (folder) => renameSync(folder, `${folder}.old`),
  deleted(folder) {
    renameSync(folder, `${folder}.old`);
    rmSync(`${folder}.old`, { recursive: true });
  },
})) {
  test(`/v1/events goes on when the state folder is ${how}, and a copy put back`, async ({
    home,
  }) => {
    // A token in the state folder would go with it, and its streams be closed as revoked.
    const { url } = await home.serve(["--token-file", home.write("../token", TOKEN)]);
    const api = new Client(url, TOKEN, home.dir);
    const kept = await api.create();
    await api.ask(kept, "one");
    const copy = join(home.root, "copy");
    execFileSync("cp", ["-a", home.stateDir, copy]);

    const changes = await api.stream("/v1/events");
    const lost = await api.create();
    await changes.until((change) => change.session_id === lost);

    // A worker that writes meanwhile makes the folder again, and that one has to go too.
    remove(home.stateDir);
    while (spawnSync("mv", ["-T", copy, home.stateDir]).status !== 0) {
      spawnSync("rm", ["-rf", home.stateDir]);
    }

    await changes.until(
      (change) => change.type === "session.deleted" && change.session_id === lost,
    );
    const id = await api.create({ prompt: "by the server" });
    await changes.until((change) => change.session_id === id && change.session.status === "idle");

    // This needs a worker whose socket is in the new folder.
    expect((await home.run(["send", id, "-m", "by a command", "--wait"])).code).toBe(0);
    const { cursor } = await api.session(id);
    await changes.until((change) => change.session_id === id && change.session.cursor >= cursor);

    // Tokens are watched in the new folder too.
    const token = (await home.run(["token", "create", "guest", "--scope", "read"])).stdout.trim();
    const guest = await new Client(url, token, home.dir).stream("/v1/events");
    await home.run(["token", "revoke", "guest"]);
    await guest.ended;
  });
}
