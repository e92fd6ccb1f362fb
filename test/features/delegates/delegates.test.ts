import { utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import {
  ASK_DEPLOY,
  ending,
  killWorker,
  lastText,
  messages,
  play,
  reports,
} from "../../support/background.ts";
import { eventually, killAndWait } from "../../support/chi.ts";
import { calls, held, test } from "../../support/fixtures.ts";

const ALLOW = { options: ["Allow once"] };
const DEPLOY = [calls("execute", { command: "echo x >> deploy" }), "shipped"];
const several = (...jobs) => ({
  tool_calls: jobs.map((job) => ({ name: "delegate", arguments: job })),
});
const children = async (api, id) => (await api.get(`/v1/sessions?parent_id=${id}`)).items;
const childOf = (api, id) => eventually(async () => (await children(api, id))[0]);
const questionOf = (api, id) => eventually(async () => (await api.session(id)).question);
const results = (api, id) => messages(api, id, (message) => message.role === "tool");
const asked = (model, task) =>
  eventually(() => model.requests.find((request) => lastText(request) === task));

test("a child has its own context, no delegates and no looser gate, and can be asked again", async ({
  api,
  model,
}) => {
  const again = (request) =>
    calls("delegate", { task: "more", session: /Delegate (.{8})/.exec(lastText(request))[1] });
  play(model, {
    secret: [calls("delegate", { task: "job" }), again],
    job: [calls("delegate", { task: "deeper" }), "one", "two"],
  });
  const id = await api.create({ parent_answers: "hard" });
  await api.ask(id, "secret");

  const [child, ...others] = await children(api, id);
  expect(others).toEqual([]);
  expect(child).toMatchObject({ parent_answers: "hard", model: "box:mock", preview: "job" });
  expect((await results(api, id)).map(({ text }) => text)).toEqual(
    ["one", "two"].map((text) => `Delegate ${child.id} answered:\n${text}`),
  );
  expect((await results(api, child.id))[0].tool_status).not.toBe("ok");
  expect(JSON.stringify((await asked(model, "job")).messages.slice(1))).not.toContain("secret");
  expect(await reports(api, id)).toEqual([]);
});

test("too many children, a folder elsewhere and another's session are refused", async ({
  api,
  home,
  model,
}) => {
  home.configure({ session: { max_children: 2 } });
  const job = { task: "job", wait: false };
  const stranger = await api.create();
  play(model, {
    go: [several({ ...job, cwd: ".." }, { ...job, session: stranger }, job, job, job)],
    job: [{ hang: true }],
  });
  const id = await api.create();
  await api.ask(id, "go");

  const errors = (await results(api, id))
    .filter((message) => message.tool_status === "error")
    .map(({ text }) => text);
  expect(errors).toHaveLength(3);
  expect(errors.join()).toMatch(/outside this repository/);
  expect(errors.join()).toMatch(/does not name one of your delegates/);
  expect(errors.join()).toMatch(/At most 2 delegates/);
  expect(await children(api, id)).toHaveLength(2);
});

test.for([
  ["parent", true],
  ["child", true],
  ["parent", false],
  ["child", false],
])(
  "the reply arrives once when the %s's worker is killed (wait: %s)",
  async ([victim, wait], { api, home, model }) => {
    home.configure({ worker: { max_sessions: 1 } });
    const job = held("the reply");
    play(model, { go: [calls("delegate", { task: "job", wait }), "noted", "noted"], job: [job] });
    const id = await api.create({ prompt: "go" });
    await asked(model, "job");
    if (!wait) await ending(api, id, 1);
    await killWorker(api, victim === "parent" ? id : (await childOf(api, id)).id);
    job.finish();

    await ending(api, id, wait ? 1 : 2);
    await killWorker(api, id);
    await api.ask(id, "anything else?");
    expect(await messages(api, id, ({ text }) => text.includes("the reply"))).toHaveLength(1);
    expect(await api.log(id, "delegate.reported")).toHaveLength(1);
    expect(await children(api, id)).toHaveLength(1);
  },
);

test("a wait that times out leaves the reply to delegate_result", async ({ api, model }) => {
  const job = held("late");
  play(model, {
    go: [calls("delegate", { task: "job", timeout: 0.01 }), calls("delegate_result")],
    job: [job],
  });
  const id = await api.create();
  const events = await api.events(id);
  const { turn_id } = await api.send(id, "go");
  await events.until((event) => event.call?.name === "delegate_result");
  job.finish();

  expect((await api.wait(id, turn_id)).text).toMatch(/answered:\nlate$/);
  expect((await results(api, id))[0].text).toContain("timed out");
  expect(await reports(api, id)).toEqual([]);
});

test("a relayed approval holds a restart, needs no process, and keeps who answered", async ({
  api,
  home,
  model,
}) => {
  home.configure({ guardrails: { ...ASK_DEPLOY, parent_answers: "hard" } });
  play(model, { go: [calls("delegate", { task: "job" })], job: DEPLOY });
  const id = await api.create();
  const { question } = await api.ask(id, "go");
  const child = await childOf(api, id);
  expect(question).toMatchObject({
    kind: "approval",
    relayed_from: child.id,
    approval: { rule: "deploy" },
  });
  expect((await api.call("POST", `/v1/sessions/${id}/restart`)).body.reason).toBe("relays_open");
  const path = `/v1/sessions/${id}/questions/${question.id}/answer`;
  expect((await api.with({ "chi-actor": "parent" }).call("POST", path, ALLOW)).status).toBe(403);
  await eventually(() => home.workerPids().length === 0);

  expect((await api.answer(id, question, ALLOW)).text).toMatch(
    /Answer: Allow once]\n.* answered:\nshipped$/,
  );
  expect(home.read("deploy")).toBe("x\n");
  const [here, there] = await Promise.all(
    [id, child.id].map((each) => api.log(each, "question.answered")),
  );
  expect(there).toMatchObject([{ by: here[0].by }]);
});

test("an answer in the child wins, and wakes its sleeping parent", async ({ api, home, model }) => {
  home.configure({ guardrails: ASK_DEPLOY });
  play(model, { go: [calls("delegate", { task: "job" })], job: DEPLOY });
  const id = await api.create();
  const { question } = await api.ask(id, "go");
  await eventually(() => home.workerPids().length === 0);
  await api.answer(question.relayed_from, await questionOf(api, question.relayed_from), {
    options: ["Deny"],
  });

  expect((await ending(api, id, 1)).text).toContain("shipped");
  expect(
    (await api.call("POST", `/v1/sessions/${id}/questions/${question.id}/answer`, ALLOW)).status,
  ).toBe(409);
  expect(home.has("deploy")).toBe(false);
});

test("a child's tighter gate holds, and the question is put again", async ({
  api,
  home,
  model,
}) => {
  home.configure({ guardrails: ASK_DEPLOY });
  play(model, { go: [calls("delegate", { task: "job" })], job: DEPLOY });
  const id = await api.create();
  const { question } = await api.ask(id, "go");
  await api.ok("PATCH", `/v1/sessions/${question.relayed_from}`, { parent_answers: "hard" });

  const again = await api.with({ "chi-actor": "parent" }).answer(id, question, ALLOW);
  expect(again.status).toBe("question");
  expect(home.has("deploy")).toBe(false);
  expect((await api.answer(id, again.question, ALLOW)).text).toContain("shipped");
});

test("questions come oldest first, and a cancelled relay leaves the child's open", async ({
  api,
  home,
  model,
}) => {
  home.configure({ guardrails: ASK_DEPLOY });
  const gates = { a: held(""), b: held(""), parent: held("") };
  const ask = (name) => [
    { ...calls("execute", { command: `touch deploy-${name}` }), hold: gates[name].hold },
  ];
  const start = several({ task: "a", wait: false }, { task: "b", wait: false });
  play(model, {
    go: [start, { ...calls("delegate_result"), hold: gates.parent.hold }],
    a: ask("a"),
    b: ask("b"),
  });
  const id = await api.create();
  const { turn_id } = await api.send(id, "go");
  await eventually(() => model.requests.length === 4);
  const byTask = Object.fromEntries(
    (await children(api, id)).map((child) => [child.preview, child.id]),
  );
  for (const name of ["b", "a"]) {
    gates[name].finish();
    await questionOf(api, byTask[name]);
  }
  gates.parent.finish();
  expect((await api.wait(id, turn_id)).question.relayed_from).toBe(byTask.b);

  await api.ok("POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`);
  expect((await questionOf(api, id)).relayed_from).toBe(byTask.a);
  await api.ok("POST", `/v1/sessions/${id}/stop`);
  expect((await children(api, id)).map((child) => child.status)).toEqual(["waiting", "waiting"]);
  expect(await api.session(id)).toMatchObject({ status: "stopped", question: null });
});

test.for([
  ["wake", "answered"],
  ["queue", "command"],
])(
  "an idle parent relays too (delegate_reports: %s)",
  async ([delegate_reports, status], { home, model }) => {
    home.configure({ guardrails: ASK_DEPLOY, session: { delegate_reports } });
    const gate = held("");
    play(model, {
      go: [calls("delegate", { task: "job", wait: false }), "sent"],
      job: [{ ...DEPLOY[0], hold: gate.hold }, "shipped"],
    });
    const chi = async (...args) => {
      const { code, stdout } = await home.run([...args, "--format", "json"]);
      return { code, ...JSON.parse(stdout) };
    };
    const { session_id: id } = await chi("send", "--new", "--wait", "-m", "go");
    gate.finish();
    await eventually(() => home.read(home.logPath(id)).includes("question.asked"));

    const { code, question } = await chi("send", id, "--wait");
    expect(code).toBe(3);
    expect(await chi("answer", id, "--question", question.id, "--option", "1")).toMatchObject({
      code: 0,
      status,
    });
    await eventually(() => home.read(home.logPath(id)).includes("answered:\\nshipped"));
    expect(home.read("deploy")).toBe("x\n");
  },
);

test.for([
  ["delegate.started", "soon"],
  ["delegate.reported", "soon"],
  ["delegate.started", "late"],
  ["delegate.reported", "late"],
])(
  "a crash right after %s that is found %s loses and repeats nothing",
  async ([type, found], { home, model }) => {
    play(model, { go: [calls("delegate", { task: "job" }), "noted"], job: ["the reply"] });
    const { session_id: id } = JSON.parse(
      (await home.run(["send", "--new", "--wait", "--format=json", "-m", "go"])).stdout,
    );
    await Promise.all(home.workerPids().map(killAndWait));
    const path = home.logPath(id);
    const log = home.read(path);
    home.write(path, log.slice(0, log.indexOf("\n", log.indexOf(`"${type}"`)) + 1));
    if (found === "late") utimesSync(join(dirname(path), "lock"), 0, 0);

    await home.run(["send", id, "--queue", "--wait", "-m", "and?"]);
    const { messages: history } = model.requests.at(-1);
    expect(history.filter(({ content }) => content?.includes("the reply"))).toHaveLength(1);
    expect(model.requests.filter((request) => lastText(request) === "job")).toHaveLength(1);
  },
);

test.for(["soon", "late"])(
  "a further job that only the child logged before a crash, found %s, is reported once",
  async (found, { home, model }) => {
    const again = (request) =>
      calls("delegate", { task: "more", session: /Delegate (.{8})/.exec(lastText(request))[1] });
    play(model, {
      go: [calls("delegate", { task: "job" }), again, "noted"],
      job: ["one", "the reply"],
    });
    const { stdout } = await home.run(["send", "--new", "--wait", "--format=json", "-m", "go"]);
    const { session_id: id } = JSON.parse(stdout);
    await Promise.all(home.workerPids().map(killAndWait));
    const path = home.logPath(id);
    const log = home.read(path);
    home.write(
      path,
      log.slice(0, log.lastIndexOf("\n", log.lastIndexOf('"delegate.started"')) + 1),
    );
    if (found === "late") utimesSync(join(dirname(path), "lock"), 0, 0);

    for (const prompt of ["and?", "and after a wake?"]) {
      await home.run(["send", id, "--queue", "--wait", "-m", prompt]);
      const { messages: history } = model.requests.at(-1);
      expect(history.filter(({ content }) => content?.includes("the reply"))).toHaveLength(1);
      await Promise.all(home.workerPids().map(killAndWait));
    }
    expect(model.requests.filter((request) => lastText(request) === "more")).toHaveLength(1);
  },
);

test("a child gets the configured toolkit less its parent's removed tools, within allowed_dirs", async ({
  api,
  home,
  model,
}) => {
  home.write(".git/HEAD", "ref: refs/heads/main\n");
  home.write("app/keep", "");
  const dir = join(home.dir, "app");
  home.configure({ toolkit: { child: "lean" }, server: { allowed_dirs: [dir] } });
  play(model, {
    go: [several({ task: "a", toolkit: "nope" }, { task: "b", cwd: ".." }, { task: "c" })],
  });
  const id = await api.create({ dir, no_tools: ["execute"] });
  await api.ask(id, "go");

  expect(await children(api, id)).toMatchObject([
    { preview: "c", toolkit: "lean", no_tools: ["execute"] },
  ]);
  const told = (await results(api, id)).map(({ text }) => text).join();
  expect(told).toContain("no toolkit named nope");
  expect(told).toContain("server.allowed_dirs");
});
