import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Client } from "../../support/client.ts";
import { calls, test } from "../../support/fixtures.ts";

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
