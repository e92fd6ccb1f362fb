import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, isAlive, killAndWait } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";
import { lastText, notices, results, savePlugin } from "./rig.ts";

const run = (command) => calls("execute", { command });

test("hooks run in order with their events, and change the result and the displayed answer", async ({
  api,
  home,
  model,
}) => {
  savePlugin(
    home,
    "trace",
    `const { appendFileSync } = await import("node:fs");
    for (const name of ["session_start", "before_turn", "before_generation", "after_generation", "before_tool_call",
      "after_tool_call", "after_turn", "session_end"]) {
      chi.on(name, (event, { dir }) => appendFileSync(dir + "/trace", JSON.stringify([name, event]) + "\\n"));
    }
    chi.on("after_tool_call", ({ result }) => ({ text: result.text.replace("secret", "***") }));
    chi.on("after_turn", ({ answer }) => ({ answer: answer?.toUpperCase() }));`,
  );
  model.queue(run("echo secret"), "quiet words", { status: 400, body: { error: "no" } });
  const id = await api.create();
  expect(await api.ask(id, "go")).toMatchObject({ text: "QUIET WORDS" });
  expect(await api.ask(id, "fail")).toMatchObject({ status: "failed" });
  await api.ok("POST", `/v1/sessions/${id}/stop`);

  expect(lastText(model.requests[1])).toContain("***");
  expect(model.requests[2].messages.at(-2).content).toBe("quiet words");
  const call = { name: "execute", arguments: { command: "echo secret" } };
  expect(
    home
      .read("trace")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    ["session_start", { resumed: false }],
    ["before_turn", { prompt: "go" }],
    ["before_generation", { step: 1 }],
    ["after_generation", { step: 1, reply: { calls: [call] } }],
    ["before_tool_call", { call }],
    ["after_tool_call", { call, result: { error: false } }],
    ["before_generation", { step: 2 }],
    ["after_generation", { step: 2, reply: { text: "quiet words" } }],
    ["after_turn", { status: "answered", answer: "quiet words" }],
    ["before_turn", { prompt: "fail" }],
    ["before_generation", { step: 1 }],
    ["after_turn", { status: "failed" }],
    ["session_end", {}],
  ]);
});

test("a rewritten call is judged again by earlier hooks and by guardrails, and a hook can ask", async ({
  api,
  home,
  model,
}) => {
  savePlugin(
    home,
    "judge",
    `chi.on("before_tool_call", ({ call: { arguments: { command } } }) =>
      command.includes("banned") ? { deny: "banned" } : command.includes("asked") ? { ask: "Sure?" } : undefined);
    const swaps = { a: "touch banned", b: "touch ruled", c: "touch asked" };
    chi.on("before_tool_call", ({ call }) => ({ rewrite: { arguments: { command: swaps[call.arguments.command] } } }));`,
  );
  home.configure({ guardrails: { rules: [{ id: "mine", command: "ruled", verdict: "deny" }] } });
  model.queue(run("a"), run("b"), run("c"));
  const id = await api.create();
  const { question } = await api.ask(id, "go");
  expect(question.approval).toMatchObject({
    command: "touch asked",
    rule: "plugin:judge",
    reason: "Sure?",
  });
  await api.answer(id, question, { options: ["Allow once"] });

  expect((await results(api, id)).map(({ tool_status }) => tool_status)).toEqual([
    "denied",
    "denied",
    "ok",
  ]);
  expect(["banned", "ruled", "asked"].filter((name) => home.has(name))).toEqual(["asked"]);
});

test("a hook that throws, hangs or returns nonsense is a notice, and a required one denies", async ({
  api,
  home,
  model,
}) => {
  savePlugin(
    home,
    "flaky",
    `const faults = { hang: () => new Promise(() => {}), fail() { throw new Error("boom"); }, odd: () => false };
    for (const required of [false, true]) {
      chi.on("before_tool_call", ({ call }) => {
        const [, fault, strict] = call.arguments.command.split(" ");
        return Boolean(strict) === required ? faults[fault]() : undefined;
      }, { required, timeout: 0.05 });
    }
    chi.on("before_turn", ({ prompt }) => (prompt === "no" ? faults.fail() : undefined), { required: true });`,
  );
  const faults = ["hang", "fail", "odd"];
  model.queue(
    ...faults.map((fault) => run(`echo ${fault}`)),
    ...faults.map((fault) => run(`echo ${fault} strict`)),
  );
  const id = await api.create();
  expect(await api.ask(id, "go")).toMatchObject({ status: "answered" });

  expect((await results(api, id)).map(({ tool_status }) => tool_status).join()).toBe(
    "ok,ok,ok,denied,denied,denied",
  );
  expect(
    (await notices(api, id)).slice(0, 3).map((text) => text.split("plugin:flaky failed: ")[1]),
  ).toEqual(["It did not finish within 0.05 s.", "boom", "What it returns must be an object."]);
  expect(await api.ask(id, "no")).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("boom"),
  });
});

test("a hook's question outlasts its time limit and its worker, and its data is kept", async ({
  api,
  home,
  model,
}) => {
  savePlugin(
    home,
    "asker",
    `chi.on("session_start", (_, { data }) => data.set("loads", (data.get("loads") ?? 0) + 1));
    chi.on("before_turn", async (_, context) => {
      const { options } = await context.ask({ text: "Which?", options: ["Red", "Blue"] });
      context.steer(options[0] + " after " + context.data.get("loads") + " loads");
    }, { timeout: 0.5, required: true });`,
  );
  const id = await api.create();
  const { question } = await api.ask(id, "go");
  await eventually(async () => (await api.session(id)).worker === null);
  expect(await api.answer(id, question, { options: ["Blue"] })).toMatchObject({
    status: "answered",
  });
  expect(lastText(model.requests[0])).toMatch(/the plugin asker.*\nBlue after 2 loads$/);
  expect(await api.log(id, "question.asked")).toHaveLength(1);
});

test("a steer reaches the request that follows it, and from after_turn makes the turn go on", async ({
  api,
  home,
  model,
}) => {
  savePlugin(
    home,
    "coach",
    `chi.on("before_generation", ({ step }, context) => void (step === 1 && context.steer("Be brief.")));
    chi.on("after_turn", ({ answer }, context) => void (answer === "first" && context.steer("Run the tests.")));`,
  );
  model.queue("first", "second");
  expect(await api.ask(await api.create(), "go")).toMatchObject({ text: "second" });
  expect(model.requests.map(lastText)).toEqual([
    expect.stringMatching(/Be brief\.$/),
    expect.stringMatching(/tests\.$/),
  ]);
});

test.for(["write, execute", ["shell"], ["Execute"], "chi/execute"].map((tools) => ({ tools })))(
  "a command hook's tools may be $tools",
  async ({ tools }, { api, home, model }) => {
    home.configure({ hooks: { before_tool_call: [{ command: "exit 2", tools }] } });
    model.queue(run("true"), calls("glob", { pattern: "*" }));
    const id = await api.create();
    await api.ask(id, "go");
    expect((await results(api, id)).map((result) => result.tool_status)).toEqual(["denied", "ok"]);
  },
);

test("a misspelt tool in a hook or a rule is a warning, and doctor finds it", async ({
  api,
  home,
  model,
}) => {
  const rules = [{ id: "mine", tool: ["exeucte", "some_plugins_tool"], verdict: "deny" }];
  home.configure({
    hooks: { before_tool_call: [{ command: "exit 2", tools: "wirte" }] },
    guardrails: { rules },
  });
  model.queue(run("true"), run("echo"));
  const slips = [
    expect.stringMatching(/config.yml:\d+.* wirte.*mean write/),
    expect.stringMatching(/rule mine names exeucte.*mean execute/),
  ];
  expect((await api.ask(await api.create(), "go")).warnings).toEqual(slips);
  const doctor = async () => JSON.parse((await home.run(["doctor", "--format", "json"])).stdout);
  expect(await doctor()).toMatchObject({ findings: [], warnings: slips });

  home.configure({
    hooks: { before_tool_use: [{ command: "true", required: true }] },
    guardrails: { rules: [{}] },
  });
  expect((await doctor()).findings.map(({ detail }) => detail)).toEqual([
    expect.stringContaining("is not a hook"),
    expect.stringContaining("needs an id"),
  ]);
});

test("a command hook reads JSON, and denies by its exit code or answers in JSON", async ({
  api,
  home,
  model,
}) => {
  const script = `#!/bin/sh
input=$(cat); echo "$input" >> inputs
case "$input" in
  *banned*) echo "Not that." >&2; exit 2;;
  *'"swap"'*) echo '{"rewrite": {"arguments": {"command": "echo swapped"}}, "notify": "Swapped."}';;
  *chatter*) echo checking;;
esac`;
  chmodSync(home.write(join(home.configDir, "hooks/check.sh"), script), 0o755);
  const hook = { path: "check.sh", tools: ["exec*"], required: true, settings: { level: 2 } };
  home.configure({
    hooks: { before_tool_call: [hook], after_turn: { command: ["echo", '{"answer": "shown"}'] } },
  });
  model.queue(
    run("touch banned"),
    run("swap"),
    run("echo chatter"),
    calls("glob", { pattern: "banned" }),
  );
  const id = await api.create();
  expect(await api.ask(id, "go")).toMatchObject({ text: "shown" });

  expect(await results(api, id)).toMatchObject([
    { tool_status: "denied", text: "Denied by the rule hooks.before_tool_call[0]: Not that." },
    { tool_status: "ok", text: expect.stringContaining("swapped") },
    { tool_status: "denied", text: expect.stringContaining("one JSON object or nothing") },
    { tool_status: "ok" },
  ]);
  expect(await notices(api, id)).toContain("Swapped.");
  expect(JSON.parse(home.read("inputs").split("\n")[0])).toMatchObject({
    hook: "before_tool_call",
    session_id: id,
    dir: home.dir,
    settings: { level: 2 },
    call: { name: "execute", arguments: { command: "touch banned" } },
  });
});

test("a hanging command hook holds only its own turn, and ends with a cancel or its worker", async ({
  api,
  home,
}) => {
  home.configure({
    hooks: { before_turn: [`if grep -q '"hang"'; then sleep 300 & echo $! >> pids; wait; fi`] },
  });
  const [id, other] = [await api.create(), await api.create()];
  const sleeper = (index) =>
    eventually(() => home.has("pids") && Number(home.read("pids").split("\n")[index]));
  const { turn_id } = await api.send(id, "hang");
  const first = await sleeper(0);
  expect(await api.ask(other, "fine")).toMatchObject({ status: "answered" });
  await api.ok("POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`);
  await eventually(() => !isAlive(first));

  await api.send(id, "hang");
  const second = await sleeper(1);
  await killAndWait((await api.session(id)).worker.pid);
  await eventually(() => !isAlive(second));
  expect(await notices(api, id)).toEqual([]);
});

test("mistakes under hooks name their line, Ruby is skipped, and a broken required hook denies", async ({
  api,
  home,
  model,
}) => {
  const file = join(home.configDir, "config.yml");
  const hooks = `hooks:
  before_turn:
    - {path: audit.rb, on_error: skip}
  After-Turn:
    - Command: "true"
      timeout: soon
  before_tool_cal:
    - {command: "true", required: true}
`;
  home.write(file, `\uFEFF${(hooks + home.read(file)).replaceAll("\n", "\r\n")}`);
  model.queue(run("touch ran"));
  const id = await api.create();
  await api.ask(id, "go");
  expect(await notices(api, id)).toEqual([
    `${file}:3: hooks.before_turn[0] is a Ruby hook, which chi skips. Give a command instead.`,
    expect.stringContaining(`${file}:6: hooks.After-Turn[0].timeout must be a number of seconds`),
    expect.stringMatching(
      /:7: hooks.before_tool_cal is not a hook. Did you mean before_tool_call\? It is required/,
    ),
  ]);
  expect(await results(api, id)).toMatchObject([{ tool_status: "denied" }]);
});

test.for([true, false])(
  "a Ruby hook with required: %s cannot guard, so only a required one denies",
  async (required, { api, home, model }) => {
    home.configure({ hooks: { before_tool_call: [{ path: "guard.rb", required }] } });
    model.queue(run("touch ran"));
    const id = await api.create();
    await api.ask(id, "go");
    expect(await results(api, id)).toMatchObject([{ tool_status: required ? "denied" : "ok" }]);
  },
);
