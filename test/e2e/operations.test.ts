// The set-ups of docs/operations.md, taken from the page itself.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { eventually, killAndWait } from "../support/chi.ts";
import { held, test } from "../support/fixtures.ts";
import { ownPort } from "../support/ports.ts";
import { lacks } from "../support/programs.ts";

function certificate(home) {
  const [cert, key] = [join(home.root, "cert.pem"), join(home.root, "key.pem")];
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=chi";
  const names = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:lab.example.com"];
  execFileSync("openssl", [...request.split(" "), ...names, "-out", cert, "-keyout", key], {
    stdio: "pipe",
  });
  return cert;
}

async function startNginx(home, upstream) {
  const port = await ownPort();
  const site = readFileSync("docs/operations.md", "utf8")
    .match(/```nginx\n([^`]*)```/)[1]
    // In one pass, since a port that is put in may hold the other's digits, as 34567 does.
    .replace(/\b(443|4567)\b/g, (written) => (written === "443" ? `127.0.0.1:${port}` : upstream))
    .replaceAll("/etc/ssl/lab", home.root);
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path ${name};`,
  );
  const main = `daemon off; master_process off; pid nginx.pid; ${process.getuid() === 0 ? "user root;" : ""} events {}`;
  const file = home.write(
    join(home.root, "nginx.conf"),
    `${main} http { access_log off; ${folders.join(" ")} ${site} }`,
  );
  const nginx = spawn("nginx", ["-p", home.root, "-c", file, "-e", "stderr"]);
  let complaints = "";
  nginx.stderr.on("data", (text) => (complaints += text));
  onTestFinished(() => killAndWait(nginx.pid));
  await eventually(() => home.has(join(home.root, "nginx.pid")) || nginx.exitCode !== null);
  expect(nginx.exitCode, complaints).toBe(null);
  return port;
}

test.skipIf(lacks("nginx") || lacks("openssl"))(
  "behind nginx with TLS and a prefix, text streams live and a wait rides out a restart of the server",
  async ({ home, model, server }) => {
    const cert = certificate(home);
    home.configure({ server: { allowed_hosts: ["lab.example.com"] } });
    const port = await startNginx(home, server.port);
    const url = `https://127.0.0.1:${port}/chi`;
    const added = await home.run(["remote", "add", "lab", url, "--ca", cert, "--token-stdin"], {
      input: server.token,
    });
    expect(added.code, added.stderr).toBe(0);

    const reply = held("Half way");
    model.queue(reply);
    const asked = model.nextRequest();
    const sent = await home.run([
      "--remote",
      "lab",
      "send",
      "--new",
      "--dir",
      home.dir,
      "-m",
      "Go",
    ]);
    const id = sent.stdout.trim();
    await asked;
    const waiter = home.start(["--remote", "lab", "send", id, "--wait"]);

    const headers = {
      host: "lab.example.com",
      origin: "https://lab.example.com",
      authorization: `Bearer ${server.token}`,
    };
    const request = get(`${url}/v1/sessions/${id}/events`, { ca: readFileSync(cert), headers });
    const [stream] = await once(request, "response");
    let streamed = "";
    stream.on("data", (chunk) => (streamed += chunk));
    await eventually(() => streamed.includes("way"), "live text through the proxy");
    stream.destroy();

    await eventually(() =>
      home.read(join(home.stateDir, "logs/server.log")).includes("prepareWait"),
    );
    await server.stop();
    await home.serve([], server.port);
    reply.finish();
    expect(await waiter.done).toMatchObject({ code: 0, stdout: "Half way\n" });

    // Past nginx's default limit of 1 MB on a body.
    const file = home.write(
      "big.json",
      (await home.run(["--remote", "lab", "sessions", "export", id])).stdout + " ".repeat(2e6),
    );
    expect(
      await home.run(["--remote", "lab", "sessions", "import", file, "--new-id"]),
    ).toMatchObject({ code: 0 });
  },
);

test.skipIf(lacks("systemd-analyze"))("systemd takes the unit, which stops only the server", () => {
  const unit = "docs/examples/chi.service";
  expect(spawnSync("systemd-analyze", ["verify", unit], { encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: expect.not.stringContaining("chi.service"),
  });
  expect(readFileSync(unit, "utf8")).toMatch(/^KillMode=process$/m);
});
