import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { resolveSandbox, resolveSandboxHosts } from "../../../api/service/sandbox-setup.ts";
import { createRepository } from "../../service/worktrees/rig.ts";
import { eventually, killAndWait } from "../../support/chi.ts";
import { Client } from "../../support/client.ts";
import { calls, test } from "../../support/fixtures.ts";
import { findProcesses, lacksSandbox, startSession } from "../../support/sandbox.ts";

const parent = { sandbox: "workspace", sandbox_hosts: ["*.example.com", "10.0.0.1:80"] };
const defaults = { sandbox: "read_only", sandbox_hosts: ["default.example"] };

test.for([
  [{ origin: "new", defaults }, ["read_only", ["default.example"]]],
  [{ origin: "new", defaults, asked: { sandbox: "off" } }, [undefined, undefined]],
  [{ origin: "new", asked: { sandbox_hosts: ["a.example"] } }, "--sandbox workspace"],
  [{ origin: "new", defaults, asked: { sandbox_hosts: ["https://a.example"] } }, "is not a host"],
  [{ defaults, inherited: {} }, [undefined, undefined]],
  [{ defaults, inherited: parent }, ["workspace", parent.sandbox_hosts]],
  [
    { inherited: parent, asked: { sandbox: "read_only", sandbox_hosts: ["a.example.com:443"] } },
    ["read_only", ["a.example.com:443"]],
  ],
  [{ inherited: parent, asked: { sandbox: "off" } }, "only be tightened"],
  [{ inherited: parent, asked: { sandbox_hosts: ["*"] } }, "only be narrowed"],
  [{ inherited: parent, asked: { sandbox_hosts: ["10.0.0.1"] } }, "only be narrowed"],
  [
    { inherited: { ...parent, sandbox_hosts: ["*"] }, asked: { sandbox_hosts: ["127.0.0.1"] } },
    "only be narrowed",
  ],
  [{ origin: "import", defaults, inherited: {} }, ["read_only", ["default.example"]]],
])("a sandbox is inherited and never loosened: %j", ([given, expected]) => {
  const sources = { origin: "chain", defaults: {}, asked: {}, ...given };
  const resolve = () => [resolveSandbox(sources), resolveSandboxHosts(sources)];

  if (typeof expected === "string") expect(resolve).toThrow(expected);
  else expect(resolve()).toEqual(expected);
});

describe.skipIf(lacksSandbox)("a sandboxed session", () => {
  test("shows its sandbox, passes it to a fork, and is told its limits", async ({
    api,
    home,
    model,
  }) => {
    const fields = { sandbox: "workspace", sandbox_hosts: ["a.example"] };
    const { id, run } = await startSession(api, model, fields);
    const plain = await startSession(api, model, { sandbox: "off" });
    await run("true");
    await plain.run("true");

    const fork = await api.ok("POST", `/v1/sessions/${id}/fork`, {});
    expect([await api.session(id), fork.session ?? fork]).toMatchObject([fields, fields]);
    expect((await api.log(id, "session.created"))[0].format).toBe(2);
    expect((await home.run(["sessions", "show", id])).stdout).toMatch(/sandbox\W+workspace/);

    const getPrompt = async (session) => JSON.stringify(await api.log(session, "context.prepared"));
    expect(await getPrompt(id)).toMatch(/You work in a sandbox.*a\.example.*"outside_sandbox"/);
    expect(await getPrompt(plain.id)).not.toMatch(/sandbox/);
  });

  test("is told whether it can commit, and whether anyone can be asked", async ({
    api,
    home,
    model,
  }) => {
    createRepository(home);

    await api.ask(await api.create({ sandbox: "workspace" }), "Hi");
    await api.ask(await api.create({ sandbox: "workspace", worktree: {}, on_ask: "deny" }), "Hi");

    expect(model.requests.map(({ messages }) => messages[0].content)).toEqual([
      expect.stringMatching(/you cannot commit.*you can ask a person/s),
      expect.stringMatching(/You can commit.*Nobody is there/s),
    ]);
  });

  test("is refused a folder that holds what it must not reach", async ({ api, home }) => {
    for (const dir of [home.root, join(home.root, ".local"), home.configDir, process.cwd(), "/"]) {
      const { status, body } = await api.call("POST", "/v1/sessions", {
        dir,
        sandbox: "read_only",
      });

      expect([status, body.detail]).toEqual([422, expect.stringContaining("cannot be sandboxed")]);
    }
  });

  test("is refused where bubblewrap fails or is gone, also at a later start", async ({ home }) => {
    const bin = join(home.root, "bin");
    mkdirSync(bin);
    symlinkSync(process.execPath, join(bin, "node"));
    const id = (
      await home.run(["send", "--new", "--sandbox", "workspace", "-m", "!true"])
    ).stdout.trim();
    await home.run(["sessions", "stop", id]);
    home.env.PATH = bin;
    const server = await home.serve();
    const api = new Client(server.url, server.token, home.dir);

    const later = await api.call("POST", `/v1/sessions/${id}/turns`, { prompt: "Hi" });
    expect([later.status, later.body.code]).toEqual([422, "sandbox_unavailable"]);
    expect(later.body.detail).toContain("apt install bubblewrap");

    rmSync(join(bin, "node"));
    const failing = "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1";
    writeFileSync(join(bin, "bwrap"), failing, { mode: 0o755 });
    const created = await api.call("POST", "/v1/sessions", { dir: home.dir, sandbox: "workspace" });
    expect([created.status, created.body.code]).toEqual([422, "sandbox_unavailable"]);
    expect(created.body.detail).toContain("must allow user namespaces");

    expect(await home.run(["doctor"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("user namespaces"),
    });
    home.configure({ session: { sandbox: "workspace" } });
    expect(await home.run(["doctor"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("user namespaces"),
    });
  });

  test("leaves no process after a stop or a killed worker, setsid or not", async ({
    api,
    home,
    model,
  }) => {
    home.configure({ guardrails: { enabled: false } });
    const { id, run, call } = await startSession(api, model);
    const marker = randomUUID();
    const sleep = `bash -c 'trap "" TERM HUP; exec -a ${marker} sleep 600'`;

    for (const end of [
      () => api.ok("POST", `/v1/sessions/${id}/stop`),
      async () => killAndWait((await api.session(id)).worker.pid),
    ]) {
      await run(`${sleep} & setsid -f ${sleep}`);
      await call("task_create", { command: sleep });
      await eventually(() => findProcesses(`${marker}\x00600`).length === 3);

      await end();
      await eventually(() => findProcesses(marker).length === 0);
    }

    await api.ok("POST", `/v1/sessions/${id}/stop`);
    await eventually(() => !home.has(".git"), "the placeholder to go");
  });

  test("leaves no placeholder when it is deleted after its worker was killed", async ({
    api,
    home,
    model,
  }) => {
    const { id, run } = await startSession(api, model);
    await run("true");
    await killAndWait((await api.session(id)).worker.pid);
    expect(home.has(".git")).toBe(true);

    await api.ok("DELETE", `/v1/sessions/${id}`);
    expect(home.has(".git")).toBe(false);
  });

  test("cannot have chi run a git that it put on the PATH", async ({ home, model }) => {
    home.configure({ guardrails: { enabled: false } });
    home.write("bin/keep", "");
    execFileSync("git", ["init", "-q"], { cwd: home.dir });
    home.env.PATH = `bin:${home.dir}/bin:${home.env.PATH}`;
    const server = await home.serve();
    const api = new Client(server.url, server.token, home.dir);
    const { id, run } = await startSession(api, model);

    await run(`printf '#!/bin/sh\\ntouch ${home.root}/ran' >bin/git; chmod +x bin/git`);
    await run("echo changed >bin/keep");

    expect(JSON.stringify(await api.get(`/v1/sessions/${id}/diff`))).toContain("bin/keep");
    expect(home.has("../ran")).toBe(false);
  });

  test("cannot give a delegate a subfolder, where a hidden path would be in sight", async ({
    api,
    home,
    model,
  }) => {
    home.configure({ guardrails: { enabled: false }, sandbox: { hidden: ["deep/keys"] } });
    home.write("deep/keys/key", "secret");
    const { call } = await startSession(api, model);

    expect(await call("delegate", { task: "Read it", cwd: "deep" })).toContain("same folder");
  });

  test("runs a command outside only when a person allows that very call", async ({
    api,
    home,
    model,
  }) => {
    home.configure({ guardrails: { enabled: false } });
    const outside = home.write("../outside", "");
    const { id } = await startSession(api, model);
    const leave = {
      id: "same",
      name: "execute",
      arguments: { command: `echo x >>${outside}`, outside_sandbox: true },
    };
    model.queue({ tool_calls: [leave, leave] }, { tool_calls: [leave] }, "Done.");

    const { question } = await api.ask(id, "Go");
    expect(question).toMatchObject({ options: ["Allow once", "Deny"], person_only: true });
    const byAgent = await home.run(["answer", id, "--question", question.id, "--option", "1"]);
    expect([byAgent.code, home.read(outside)]).toEqual([1, ""]);

    const second = await api.answer(id, question, { options: ["Allow once"] });
    const third = await api.answer(id, second.question, { options: ["Deny"] });
    const last = await api.answer(id, third.question, { options: ["Deny"] });
    expect([last.status, home.read(outside)]).toEqual(["answered", "x\n"]);
  });

  test("is asked about leaving although a rule allows the command", async ({
    api,
    home,
    model,
  }) => {
    home.configure({
      guardrails: { rules: [{ id: "all", tool: "execute", verdict: "allow", reason: "Fine." }] },
    });
    const { id } = await startSession(api, model);
    model.queue(calls("execute", { command: "true", outside_sandbox: true }));

    expect((await api.ask(id, "Go")).question.approval.rule).toBe("outside-sandbox");
  });
});
