import { expect } from "vitest";
import { execute, repository } from "../../features/changes/repository.ts";
import { calls, held } from "../../support/fixtures.ts";
import { test } from "./tmux.ts";

const plan = (...statuses) =>
  calls("update_plan", {
    plan: statuses.map((status, n) => ({ step: ["Read", "Mend", "Test"][n], status })),
  });

test("the plan, branch and cost stay on screen, and follow a rollback and a checkout", async ({
  home,
  model,
  api,
  terminal,
}) => {
  repository(home)("switch", "-qc", "trunk");
  const models = { mock: { price: { input: 1000, output: 1000 } } };
  home.configure({ hosts: { box: { url: model.url, api: "openai", models } } });
  model.queue(plan("in_progress", "pending", "pending"), "Planned.");
  model.queue(plan("completed", "in_progress", "pending"), execute("git switch -c fix"), "On.");
  const pane = terminal();
  await pane.sees("on trunk · new session");

  pane.say("Plan it");
  await pane.sees(/Planned.\s+≡ Plan, 0 of 3 done: Read\n─/);
  pane.say("Go on");
  await pane.sees(/On.\s+≡ Plan, 1 of 3 done: Mend\n─[\s\S]*on fix/);
  const [{ id, usage }] = (await api.get("/v1/sessions")).items;
  const cost = `cost ${usage.cost.toFixed(4)}`;
  expect(usage.cost).toBeGreaterThan(0);
  await pane.sees(cost);

  const narrow = terminal(["--attach", id], { columns: 50 });
  await narrow.sees(new RegExp(`1 of 3 done: Mend[\\s\\S]*${cost}.*\\n {2}on fix`));
  narrow.press("C-o");
  await narrow.sees(/1 of 3 done:\n {2}\[x\] Read\n {2}\[>\] Mend\n {2}\[ \] Test\n─/);

  pane.say("/rollback conversation");
  await pane.sees("0 of 3 done: Read");
});

test("a pause shows its reason and its end, also to a terminal that joins", async ({
  home,
  model,
  api,
  terminal,
}) => {
  repository(home);
  home.configure({ retry: { max: 0 } });
  model.queue({ status: 429, headers: { "retry-after": "7000" } }, held("Back again"));
  const pane = terminal(["--wait-out", "9000", "--branch", "mend-it"]);
  await pane.sees("new session");
  pane.say("Work");
  const paused = /Paused: box limits requests · tries again in 1 h 5\d min[\s\S]*on mend-it/;
  await pane.sees(paused);

  const [{ id }] = (await api.get("/v1/sessions")).items;
  await terminal(["--attach", id]).sees(paused);

  pane.say("Try now");
  await pane.sees(/Back again\s+. Writing/);
  await pane.loses("Paused:");
});

test("a command that fails gets a cross, and globs and ranges keep their marks", async ({
  model,
  terminal,
}) => {
  const prose = "src/**/*.ts and lib/**/*.js; 5~10 ms or 20~30 ms";
  model.queue(execute("echo broken; exit 1"), execute("kill -9 $$"), execute("echo fine"));
  model.queue(`${prose}; [the file](src/cache.ts)`);
  const pane = terminal();
  await pane.sees("new session");
  pane.say("Go");

  const screen = await pane.sees(`${prose}; the file (src/cache.ts)`);
  expect(screen).toMatch(/✗ execute echo broken; exit 1 {2}exit 1\n.*broken\n/);
  expect(screen).toMatch(/✗ execute kill -9 \$\$ {2}(SIGKILL|exit 137)\n/);
  expect(screen).toContain("✓ execute echo fine");
});
