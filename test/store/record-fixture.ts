// node scripts/run.mjs test/store/record-fixture.ts NAME
// Has the built chi write a store with every event type, and keeps it as test/fixtures/store/NAME.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { eventually, Home, killAndWait } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { startMockModel } from "../support/mock-model.ts";
import { RECORDED_TOKEN } from "./recorded-stores.ts";
import { relocate } from "./relocate.ts";

const target = join("test/fixtures/store", process.argv[2] ?? "");
if (existsSync(target))
  throw new Error(`${target} exists. A recorded store never changes: give a new name.`);

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const PLUGIN = `export default (chi) => chi.on("before_turn", (_, context) => {
  context.card({ id: "hello", title: "Hello", body: "A card." });
  context.notify("A notice.", "info");
});`;
const calls = (name, args) => ({ tool_calls: [{ name, arguments: args }] });
const which = calls("ask_user_question", { question: "Which?", options: ["this", "that"] });

const model = await startMockModel("Done.", { window: 100_000, vision: true });
const home = new Home(model.url);
home.write(join(home.stateDir, "token"), RECORDED_TOKEN);
try {
  home.configure({
    recap: { enabled: false },
    guardrails: {
      rules: [
        { id: "careful", tool: "shell", command: "echo ran", verdict: "ask", reason: "Asked." },
      ],
    },
  });
  execFileSync("git", ["init", "-q", home.dir]);
  const plugin = home.write(join(home.configDir, "plugins/hello.mjs"), PLUGIN);
  const server = await home.serve();
  const api = new Client(server.url, server.token, home.dir);
  const post = (id, path, body = {}) => api.ok("POST", `/v1/sessions/${id}/${path}`, body);
  const turn = (id, prompt, ...replies) => {
    model.queue(...replies);
    return api.ask(id, prompt);
  };

  const finished = await api.create({ title: "finished" });
  await turn(finished, "Write a file.", calls("write", { path: "a.txt", content: "é€😀\n" }));
  home.write(plugin, "export default () => {};");
  await api.command(finished, "/compact");
  await api.command(finished, "/recap");
  const { turn_id, question } = await turn(finished, "Ask me.", which);
  await post(finished, "restart", { when_idle: true });
  await api.send(finished, "A steer.");
  await post(finished, "notes", { text: "A note.", source: "ci" });
  await api.answer(finished, question, { options: ["this"] });
  await api.wait(finished, turn_id);
  await eventually(async () => (await api.log(finished, "restart.finished")).length > 0);
  await post(finished, `turns/${(await turn(finished, "Ask again.", which)).turn_id}/cancel`);
  await api.command(finished, "!seq 3000");
  await api.ok("PATCH", `/v1/sessions/${finished}`, { thinking: "low", metadata: { ticket: 7 } });
  await turn(
    finished,
    "Remind me.",
    calls("register_reminder", { name: "ci", description: "Look.", interval_minutes: 60 }),
  );
  await api.ok("DELETE", `/v1/sessions/${finished}/reminders/ci`);
  const plan = [{ step: "Build", status: "in_progress" }];
  await turn(finished, "Make a plan.", calls("update_plan", { plan }));
  await turn(finished, "Start a task.", calls("task_create", { command: "sleep 1; echo built" }));
  const reported = await eventually(async () =>
    (await api.log(finished, "turn.started")).find((e) => !e.by),
  );
  await api.wait(finished, reported.turn_id);
  const relayed = await turn(
    finished,
    "Delegate.",
    calls("delegate", { task: "A job." }),
    which,
    "The job is done.",
  );
  await api.answer(finished, relayed.question, { options: ["that"] });
  // This delegate asks only once its parent is idle, so the question gets a turn of its own.
  const handedOver = turn(
    finished,
    "Delegate, and go on.",
    calls("delegate", { task: "A later job.", wait: false }),
  );
  model.respond(({ messages }) =>
    messages.at(-1).content === "A later job." ? handedOver.then(() => which) : "Done.",
  );
  await handedOver;
  await api.answer(finished, await eventually(async () => (await api.session(finished)).question), {
    dismiss: true,
  });
  await eventually(async () => (await api.log(finished, "delegate.reported")).length === 2);
  await eventually(async () => (await api.session(finished)).status === "idle");
  const image = await post(finished, "images", Buffer.from(PNG, "base64"));
  await api.ask(finished, "Look.", { images: [image.id] });
  const lastRequest = model.requests.at(-1);
  await post(finished, "stop");

  const unattended = await api.create({ title: "unattended", on_ask: "deny", until: "true" });
  await turn(unattended, "Finish alone.", which);

  const client_tools = [{ name: "ping", description: "Ping." }];
  const shaped = await api.create({
    title: "client tools",
    instructions: "Be brief.",
    client_tools,
  });
  const pinged = await turn(shaped, "Call it.", calls("ping", {}));
  await api.answer(shaped, pinged.question, { text: "No pong.", is_error: true });

  const paused = await api.create({ title: "paused", wait_out: 60 });
  await turn(paused, "Wait it out.", ...Array(6).fill({ status: 429 }));
  await post(paused, "stop");

  const job = { prompt: "Look around.", session: { dir: home.dir } };
  const times = { name: "nightly", cron: "0 3 * * *", timezone: "Europe/Oslo" };
  const schedule = `/v1/schedules/${(await api.ok("POST", "/v1/schedules", { ...job, ...times })).id}`;
  for (const _ of [1, 2]) {
    await api.ok("POST", `${schedule}/runs`);
    await eventually(async () => (await api.get(schedule)).last_run.ended_at);
  }
  await api.ok("PATCH", schedule, { enabled: false });

  const waiting = await api.create({ title: "waiting" });
  await turn(waiting, "Run it.", calls("execute", { command: "echo ran >> ran.txt" }));
  await api.send(waiting, "Then this.", { delivery: "queue" });

  const crashed = await api.create({ title: "crashed" });
  const asked = model.nextRequest();
  model.queue({ hang: true }, calls("execute", { command: "touch started; sleep 3" }));
  await api.send(crashed, "Take your time.");
  await asked;
  await killAndWait((await api.session(crashed)).worker.pid);
  await eventually(() => home.has("started"));
  await server.stop();
  await Promise.all(home.workerPids().map(killAndWait));

  // Locks and summaries are not part of the format. The home's random name becomes a fixed one.
  const keep = (name: string, content: Buffer) => {
    mkdirSync(dirname(join(target, name)), { recursive: true });
    const isText = /\.jsonl?$/.test(name);
    const kept = isText ? relocate(content.toString(), home.root, "/tmp/chi-fixture") : content;
    writeFileSync(join(target, name), kept);
  };
  for (const name of readdirSync(home.stateDir, { recursive: true })) {
    if (!/events\.jsonl$|\/blobs\/.|^schedules\/.*\.json$/.test(name)) continue;
    keep(name, readFileSync(join(home.stateDir, name)));
  }
  keep("last-request.json", Buffer.from(`${JSON.stringify(lastRequest)}\n`));
} finally {
  await home.close();
  await model.close();
}
