import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { connect, createServer } from "node:net";
import { expect, onTestFinished } from "vitest";
import { eventually, Home, killAndWait } from "../support/chi.ts";
import { calls, held, test } from "../support/fixtures.ts";
import { lacks } from "../support/programs.ts";
import { addRemote, commandsOf, PIXEL, refusal, terminalOf } from "./session-rig.ts";

/** Passes bytes on to a port, and keeps what each connection sent. With no port it stays silent. */
async function relay(port?: number) {
  const connections: string[] = [];
  const server = createServer((socket) => {
    const index = connections.push("") - 1;
    socket.on("data", (bytes) => (connections[index] += bytes)).on("error", () => socket.destroy());
    if (port)
      socket.pipe(connect(port, "127.0.0.1").on("error", () => socket.destroy())).pipe(socket);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, connections };
}

test("a send and its wait are two requests on one connection, without Node's fetch", async ({
  home,
  server,
}) => {
  const { url, connections } = await relay(server.port);
  addRemote(home, { ...server, url });
  const id = await commandsOf(home, "--remote", "box").session();
  connections.length = 0;
  const trap = home.write(
    "trap.cjs",
    `for (const name of ["fetch", "Headers", "Request", "Response", "FormData"])
       Object.defineProperty(globalThis, name, { get() { console.error(name); } });`,
  );
  const env = { CHI_REMOTE: "box", NODE_OPTIONS: `--require ${trap}` };
  expect(await home.run(["send", id, "-m", "Again", "--wait"], { env })).toMatchObject({
    code: 0,
    stderr: "",
  });
  expect(connections.map((sent) => sent.match(/(GET|POST) \//g))).toEqual([["POST /", "GET /"]]);
});

test("so they are with progress on a terminal", async ({ home, server, model, skip }) => {
  const onTerminal = terminalOf(home, skip);
  const { url, connections } = await relay(server.port);
  addRemote(home, { ...server, url });
  const id = await commandsOf(home, "--remote", "box").session();
  connections.length = 0;
  model.queue(calls("execute", { command: "echo hi" }), "Done");
  const sending = onTerminal("--remote", "box", "send", id, "-m", "Again", "--wait");
  expect([await sending.code, sending.screen]).toEqual([
    0,
    expect.stringMatching(/> execute echo hi.*Done\r\n$/s),
  ]);
  expect(connections.map((sent) => sent.match(/(GET|POST) \//g))).toEqual([["POST /", "GET /"]]);
});

test("a waiting command rides out kill -9 of the server", async ({ home, server, model }) => {
  addRemote(home, server);
  const cli = commandsOf(home, "--remote", "box");
  const reply = held("Survived");
  model.queue(reply);
  const { output, done } = cli.start([...cli.fresh, "-m", "Go", "--wait"]);
  await eventually(() => output.stderr && model.requests.length);
  await server.stop("SIGKILL");
  await eventually(() => output.stderr.includes("Trying again"));
  reply.finish();
  await home.serve([], server.port);
  expect(await done).toMatchObject({ code: 0, stdout: "Survived\n" });
});

test("an approval outlives its worker and the server, and its command runs once", async ({
  home,
  server,
  model,
}) => {
  home.configure({
    guardrails: {
      rules: [{ id: "mark", tool: "shell", command: "mark", verdict: "ask", reason: "r" }],
    },
  });
  addRemote(home, server);
  const cli = commandsOf(home, "--remote", "box");
  model.queue(calls("execute", { command: "echo mark >> runs" }), "Ran");
  const { answer_with, question } = await cli.json(...cli.fresh, "-m", "Go", "--wait");
  expect(question.allowed_options).toEqual([question.options[0], question.options.at(-1)]);
  await server.stop("SIGKILL");
  await Promise.all(home.workerPids().map(killAndWait));
  await home.serve([], server.port);
  expect(await cli.paste(answer_with.replace(/1$/, "2"))).toEqual(refusal(1, /parent|person/));
  expect(await cli.paste(answer_with)).toEqual({ code: 0, stdout: "Ran\n", stderr: "" });
  expect(home.read("runs")).toBe("mark\n");
});

test("a remote is checked, kept in a private file, listed without its token and removed", async ({
  home,
  server,
}) => {
  const { chi } = commandsOf(home);
  const file = `${home.configDir}/remotes.yml`;
  const add = (name: string, input: string) =>
    home.run(["remote", "add", name, server.url, "--token-stdin"], { input });
  expect(await add("box", "wrong")).toEqual(refusal(1, "refused the token"));
  expect(await chi("remote", "add", "box", server.url)).toEqual(refusal(1, "needs a token"));
  expect(existsSync(file)).toBe(false);
  home.write("token.txt", Buffer.from(`\ufeff${server.token}\r\n\r\n`, "utf16le"));
  const { stdout: token } = await chi("token");
  const added = await Promise.all([
    chi("remote", "add", "box", `127.0.0.1:${server.port}`, "--token-file", "token.txt"),
    add("twin", token),
  ]);
  expect(added.map(({ code }) => code)).toEqual([0, 0]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await chi("remote", "rm", "twin")).code).toBe(0);
  expect((await chi("remote", "ls")).stdout).toBe(`box  ${server.url}\n`);
  expect(await chi("sessions", "--remote", "twin", "list")).toEqual(
    refusal(1, 'no remote named "twin"'),
  );
  expect(await chi("send", "--new", "-m", "x", "--remote", "box")).toEqual(
    refusal(2, "absolute path"),
  );
});

test("a named token works within its scope until it is revoked", async ({ home, server }) => {
  const { chi, json } = commandsOf(home);
  addRemote(home, {
    ...server,
    token: (await chi("token", "create", "ci", "--scope", "send")).stdout.trim(),
  });
  expect(await json("token", "ls")).toMatchObject([{ name: "ci", scope: "send" }]);
  const box = commandsOf(home, "--remote", "box");
  home.write("cut.png", PIXEL.subarray(0, 20));
  expect(await box.chi(...box.fresh, "-m", "See", "--image", "cut.png")).toEqual(
    refusal(1, "cut.png"),
  );
  expect(await box.json("sessions", "list")).toEqual([]);
  expect(await box.chi("self")).toEqual(refusal(1, "admin"));
  await chi("token", "revoke", "ci");
  expect(await box.chi("models")).toEqual(refusal(1, "refused the token of the remote box"));
  expect(await chi("serve", "--port", `${server.port}`)).toEqual(refusal(1, `${server.port}`));
  await server.stop();
  expect(await box.chi("send", "abcd", "-m", "x", "--wait")).toEqual(
    refusal(1, /Cannot reach chi at .*chi serve/),
  );
});

test("--all-remotes lists every machine, past one that is down and one that is silent", async ({
  home,
  server,
}) => {
  const id = await commandsOf(home).session();
  const laptop = new Home();
  onTestFinished(() => laptop.close());
  const gone = await laptop.serve();
  await gone.stop();
  const remotes = {
    box: { url: server.url, token: server.token },
    gone: { url: gone.url },
    mute: { url: (await relay()).url },
  };
  laptop.write(`${laptop.configDir}/remotes.yml`, JSON.stringify({ remotes }));
  const { code, stdout, stderr } = await laptop.run([
    "sessions",
    "list",
    "--all-remotes",
    "--format",
    "json",
  ]);
  expect([code, JSON.parse(stdout)]).toMatchObject([0, [{ id, remote: "box" }]]);
  expect(stderr.match(/Left out \w+/g).sort()).toEqual(["Left out gone", "Left out mute"]);
});

test("a private certificate is trusted only with --ca", async ({ home, skip }) => {
  if (lacks("openssl")) skip("openssl is not installed");
  const request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -subj /CN=chi";
  execFileSync("openssl", `${request} -addext subjectAltName=IP:127.0.0.1`.split(" "), {
    cwd: home.dir,
    stdio: "pipe",
  });
  const { url } = await home.serve(["--tls-cert", "ca.pem", "--tls-key", "key.pem"]);
  const add = ["remote", "add", "box", url, "--token-file", `${home.stateDir}/token`];
  expect(await home.run(add)).toEqual(refusal(1, "--ca FILE"));
  expect(await home.run([...add, "--ca", "key.pem"])).toEqual(refusal(1, "no PEM certificate"));
  expect(await home.run([...add, "--ca", "ca.pem"])).toMatchObject({ code: 0 });
  expect(await home.run(["models", "--remote", "box"], { cwd: home.root })).toMatchObject({
    code: 0,
  });
});
