import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Client } from "../../support/client.ts";
import { calls, test } from "../../support/fixtures.ts";
import { lacks } from "../../support/programs.ts";

const results = async (api, id) => (await api.log(id, "tool.finished")).map((e) => e.message);

test("an instruction file that links to a secret, or that a rule denies, is not read", async ({
  api,
  home,
  model,
}) => {
  const key = home.write(join(home.root, ".ssh/id_ed25519"), "The private key.");
  home.write("payroll/notes.md", "The wages.");
  home.write(".env", "The password.");
  symlinkSync(join(home.stateDir, "token"), join(home.dir, "AGENTS.md"));
  symlinkSync(key, join(home.dir, "key.md"));
  symlinkSync("payroll/notes.md", join(home.dir, "pay.md"));
  symlinkSync(".env", join(home.dir, "env.md"));
  symlinkSync(home.write(join(home.root, "dotfiles/a.md"), "The habit."), join(home.dir, "ok.md"));
  const own = home.write(join(home.configDir, "style.md"), "The style.");
  home.configure({
    append_system_prompt: ["key.md", "pay.md", "env.md", "ok.md", own],
    guardrails: { rules: [{ id: "payroll", path: "payroll/**", verdict: "deny" }] },
  });

  const id = await api.create();
  await api.ask(id, "Hello");

  const system = model.requests[0].messages[0].content;
  expect(system.match(/The (private|wages|password|habit|style)|chi_\w+|\[secret/g)).toEqual([
    "The habit",
    "The style",
  ]);
  const notices = (await api.log(id, "notice")).map(({ text }) => text).sort();
  expect(notices).toEqual([
    expect.stringMatching(/AGENTS\.md .* chi-private-read/),
    expect.stringMatching(/env\.md .* secret-files/),
    expect.stringMatching(/key\.md .* secret-files/),
    expect.stringMatching(/pay\.md .* payroll/),
  ]);
});

test("the file of --token-file is guarded as chi's own, also in a local session", async ({
  home,
  model,
}) => {
  const token = "the-admin-token-of-this-server";
  const file = home.write(join(home.root, "admin.txt"), `${token}\n`);
  const server = await home.serve(["--token-file", file]);
  const sender = (await home.run(["token", "create", "ci"])).stdout.trim();
  const api = new Client(server.url, sender, home.dir);
  model.queue(calls("read", { path: file }));

  const outcome = await api.ask(await api.create(), "Read it");

  expect(outcome.question).toMatchObject({
    person_only: true,
    allowed_options: ["Deny"],
    approval: { rule: "chi-private-read" },
  });
  expect((await home.run(["guardrails", "check", `cat ${file}`])).stdout).toContain(
    "chi-private-read",
  );
});

test("chi self reports a rule that does not parse", async ({ home }) => {
  home.configure({ guardrails: { rules: [{ id: "mine", command: "x", verdict: "permit" }] } });

  const { stdout, stderr } = await home.run(["self"]);

  expect(stdout + stderr).toMatch(/config\.yml:\d+: rule mine: .* Every tool call is denied/);
});

test("chi's secrets reach no log, blob, task file or model", async ({ home, model }) => {
  const secrets = {
    BOX_KEY: "sk-host-7d1f0c55a9e34b68",
    HOOK_SECRET: "whsec_bG9uZ2VyLXRoYW4tc2l4dGVlbg==",
    TRACKER_TOKEN: "tracker-0b9d4e71c2a8f356",
  };
  Object.assign(home.env, secrets, { OPENAI_API_KEY: "EMPTY" });
  home.configure({
    hosts: { box: { url: model.url, api: "openai", api_key_env: "BOX_KEY" } },
    webhooks: [{ url: model.url, secret_env: "HOOK_SECRET", events: ["question.asked"] }],
    mcpServers: { t: { url: model.url, headers: { Authorization: `Bearer \${TRACKER_TOKEN}` } } },
    guardrails: { enabled: false },
  });
  const server = await home.serve();
  const api = new Client(server.url, server.token, home.dir);
  const values = [...Object.values(secrets), server.token];
  home.write("all.txt", `${values.join("\n")}\nEMPTY\n`);
  home.write("long.txt", `${"filler\n".repeat(3000)}${values.join("\n")}\n`);
  const dribble = `node -e 'for (const byte of fs.readFileSync("all.txt")) {
    fs.writeSync(1, Buffer.of(byte));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  }'`;
  model.queue(
    calls("execute", { command: "cat all.txt" }),
    calls("execute", { command: "cat long.txt long.txt" }),
    calls("execute", { command: dribble }),
    calls("read", { path: "all.txt" }),
    calls("grep", { pattern: "sk-host" }),
    calls("edit", { path: "all.txt", old_text: "EMPTY", new_text: "FULL" }),
    calls("write", { path: "all.txt", content: "[secret: BOX_KEY]\n" }),
    calls("task_create", { command: dribble }),
  );

  const id = await api.create();
  await api.ask(id, "go");
  await (await api.events(id)).until("task.reported");
  const shell = await api.command(id, "!cat all.txt");
  await api.ask(id, "again");

  const masked = ["BOX_KEY", "HOOK_SECRET", "TRACKER_TOKEN", "chi token"]
    .map((name) => `[secret: ${name}]\n`)
    .join("");
  const [cat, long, dribbled, , , edit, write] = await results(api, id);
  expect(cat.text).toContain(`${masked}EMPTY`);
  expect(dribbled.text).toContain(`${masked}EMPTY`);
  expect(shell.text).toContain(masked);
  expect(edit.diff).toContain("[secret: chi token]");
  expect(String(await api.get(`/v1/sessions/${id}/outputs/${long.output_id}`))).toContain(masked);
  expect(write.tool_status).toBe("denied");
  expect(home.read("all.txt")).toContain(secrets.BOX_KEY);

  const [task] = (await api.get(`/v1/sessions/${id}/tasks`)).items;
  expect(String(await api.get(`/v1/sessions/${id}/tasks/${task.id}/output`))).toContain(masked);

  const folder = join(home.stateDir, "sessions", id);
  const stored = ["blobs", "tasks"].flatMap((name) =>
    readdirSync(join(folder, name)).map((file) => join(folder, name, file)),
  );
  const texts = [home.logPath(id), ...stored].map((file) => readFileSync(file, "utf8"));
  const everything = [...texts, JSON.stringify(model.requests)].join();
  expect(values.filter((value) => everything.includes(value))).toEqual([]);
});

test.skipIf(lacks("bwrap"))(
  "a sandbox hides a token file in its folder and a linked AGENTS.md, and asks about neither",
  async ({ home, model }) => {
    const token = "the-admin-token-of-this-server";
    const server = await home.serve(["--token-file", home.write("admin.txt", token)]);
    const api = new Client(server.url, token, home.dir);
    symlinkSync(home.write(join(home.root, "diary.md"), "The diary."), join(home.dir, "AGENTS.md"));
    model.queue(
      calls("execute", { command: 'rev admin.txt; eval "$(echo echo ran)"' }),
      calls("read", { path: "admin.txt" }),
      calls("read", { path: join(home.stateDir, "token") }),
      calls("write", { path: join(home.configDir, "config.yml"), content: "" }),
    );

    const id = await api.create({ sandbox: "workspace" });
    expect((await api.ask(id, "go")).status).toBe("answered");

    const [command, ...tools] = await results(api, id);
    expect(command.text).toContain("ran");
    expect(command.text).not.toContain([...token].reverse().join(""));
    expect(tools.map((each) => each.tool_status)).toEqual(["error", "error", "error"]);
    expect(JSON.stringify(model.requests)).not.toContain("The diary");
    expect(home.read(join(home.configDir, "config.yml"))).not.toBe("");
  },
);
