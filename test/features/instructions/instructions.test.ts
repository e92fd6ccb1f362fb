import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";
import { commitAll, git } from "../../support/folders.ts";
import { extendsRequest } from "../../support/wire-checks.ts";
import { asksForSummary } from "../context/small-host.ts";

test("appended files follow AGENTS.md once each, and a missing one is skipped", async ({
  api,
  home,
  model,
}) => {
  home.write("AGENTS.md", "Rule one.");
  home.write("CLAUDE.md", "Rule two.");
  home.write(join(home.root, "house.md"), "Rule three.");
  home.configure({ append_system_prompt: ["CLAUDE.md", "AGENTS.md", "gone.md", "~/house.md"] });
  await api.ask(await api.create(), "Hello");
  const system = model.requests[0].messages[0].content;
  expect(system.match(/Rule \w+|gone\.md/g)).toEqual(["Rule one", "Rule two", "Rule three"]);
});

const rulesIn = (text) => text.match(/Rule \w+/g) ?? [];
const systemOf = (model) => model.requests.at(-1).messages[0].content;
const tailOf = (model) => JSON.stringify(model.requests.at(-1).messages.slice(1));

test("the user's file and each enclosing folder's are in the prompt, outermost first", async ({
  api,
  home,
  model,
}) => {
  home.write("../.claude/CLAUDE.md", "Rule user.");
  home.write("../AGENTS.md", "Rule home.");
  home.write("AGENTS.md", "\uFEFFRule workspace.\r\n");
  home.write("CLAUDE.md", "Rule shadowed.");
  home.write("outer/AGENTS.md", "\n");
  home.write("outer/Claude.md", "Rule outer.");
  home.write("outer/inner/.claude/CLAUDE.md", "Rule inner.");
  home.write("outer/inner/CLAUDE.local.md", "Rule local.");
  home.write("outer/inner/below/AGENTS.md", "Rule below.");
  git(join(home.dir, "outer"), "init", "-q");
  git(join(home.dir, "outer/inner"), "init", "-q", "-b", "fix/login");

  const outcome = await api.ask(await api.create({ dir: join(home.dir, "outer/inner") }), "Hi");

  expect(outcome.warnings).toBeUndefined();
  expect(rulesIn(systemOf(model)).join()).toBe(
    "Rule user,Rule workspace,Rule outer,Rule inner,Rule local",
  );
  expect(systemOf(model)).toMatch(/\nGit branch at the start: fix\/login\nLimits: 300/);
  expect(model.requests[0].messages).toHaveLength(2);
});

test("imports are followed once each and five deep, and not from code", async ({
  api,
  home,
  model,
}) => {
  const text = [
    "Rule top. See @docs/a.md, and (@docs/my\\ notes.md). Ask me@code.md about @types/node.",
    "Not `@code.md`, nor <!-- @code.md -->",
    "````\n```\n@code.md\n```\n````",
    "- @d1.md",
  ];
  home.write("CLAUDE.md", text.join("\n"));
  home.write("docs/a.md", "Rule a. @../CLAUDE.md @a.md @b.md");
  home.write("docs/b.md", "Rule b. @a.md");
  home.write("docs/my notes.md", "Rule spaced.");
  home.write("code.md", "Rule code.");
  for (let n = 1; n <= 7; n++) home.write(`d${n}.md`, `Rule d${n}. @d${n + 1}.md`);

  const outcome = await api.ask(await api.create(), "Hi");

  expect(outcome.warnings).toBeUndefined();
  expect(rulesIn(systemOf(model)).map((rule) => rule.slice(5))).toEqual(
    "top a b spaced d1 d2 d3 d4 d5".split(" "),
  );
  expect((await home.run(["self"])).stdout).toMatch(/PASSED OVER\n.*d6.md .*at most 5 deep/);
});

test("a project reads no secret, and nothing outside itself until it is trusted", async ({
  api,
  home,
  model,
}) => {
  git(home.dir, "init", "-q");
  home.write("../.ssh/id_ed25519", "Rule key.");
  home.write(".env", "Rule env.");
  home.write(".git/notes", "Rule git.");
  home.write("../shared.md", "Rule shared.");
  symlinkSync(home.write("../diary.md", "Rule diary."), join(home.dir, "CLAUDE.local.md"));
  home.write("AGENTS.md", "Rule own. @~/.ssh/id_ed25519 @.env @.git/notes @../shared.md");
  const id = await api.create();

  const { warnings } = await api.ask(id, "Hi");
  expect(rulesIn(JSON.stringify(model.requests))).toEqual(["Rule own"]);
  expect(warnings.filter((text) => text.includes("chi trust"))).toHaveLength(2);

  expect((await home.run(["trust"])).stdout).toMatch(/shared\.md.*diary\.md/s);
  await api.ask(id, "Again");
  expect(rulesIn(tailOf(model))).toEqual(["Rule shared", "Rule diary"]);
});

test("a subfolder's file arrives once, at the tail, and outlasts compaction and a restart", async ({
  api,
  home,
  model,
}) => {
  home.write("web/AGENTS.md", "Rule web.");
  home.write("web/ui/CLAUDE.md", "Rule ui.");
  home.write("web/ui/a.txt", "a");
  home.write("api/AGENTS.md", "Rule api.");
  home.write("idle/AGENTS.md", "Rule idle.");
  home.write("node_modules/x/AGENTS.md", "Rule foreign.");
  model.respond((request) => (asksForSummary(request) ? "Things happened." : "ok"));
  model.queue(
    calls("read", { path: "web/ui/a.txt" }),
    calls("read", { path: "web/ui/a.txt" }),
    calls("execute", { command: "cd api && ls ../node_modules/x node_modules/x; echo idle" }),
  );
  const id = await api.create();
  await api.ask(id, "Go");

  const expected = ["Rule web", "Rule ui", "Rule api"];
  expect(rulesIn(JSON.stringify(model.requests[0]))).toEqual([]);
  expect(rulesIn(model.requests[1].messages.at(-1).content)).toContain("Rule ui");
  expect(rulesIn(tailOf(model))).toEqual(expected);
  expect(extendsRequest(model.requests[0], model.requests.at(-1))).toBe(true);

  for (let turn = 0; turn < 3; turn++) await api.ask(id, "More words. ".repeat(300));
  await api.command(id, "/compact");
  await home.run(["sessions", "restart", id]);
  await api.ask(id, "Go on");
  expect(tailOf(model)).toContain("Things happened");
  expect(rulesIn(tailOf(model))).toEqual(expected);

  home.write("web/AGENTS.md", "Rule newer.");
  await api.ask(id, "Once more");
  expect(rulesIn(tailOf(model))).toEqual([...expected, "Rule newer"]);
});

test("an edit or a removal arrives at the tail, and again after a rollback", async ({
  api,
  home,
  model,
}) => {
  home.write("AGENTS.md", "Rule one.\n\nRule two. @more.md");
  home.write("more.md", "Rule more.");
  const id = await api.create();
  await api.ask(id, "First");
  const system = systemOf(model);

  home.write("AGENTS.md", "Rule one.");
  await api.ask(id, "Second");
  expect(tailOf(model)).toMatch(/more\.md no longer hold.*has changed.*Rule one/);
  expect(extendsRequest(model.requests[0], model.requests[1])).toBe(true);

  await api.command(id, "/rollback conversation");
  await api.ask(id, "Third");
  await home.run(["sessions", "restart", id]);
  await api.ask(id, "Fourth");
  expect(rulesIn(tailOf(model))).toEqual(["Rule one"]);

  rmSync(join(home.dir, "AGENTS.md"));
  await api.ask(id, "Fifth");
  expect(model.requests.at(-1).messages.at(-1).content).toMatch(/AGENTS\.md no longer hold/);
  expect(systemOf(model)).toBe(system);
});

test("what would crowd a small window is named and not included", async ({ api, home, model }) => {
  home.configure({ models: { mock: { window_tokens: 8000 } } });
  home.write("CLAUDE.md", "Rule short. @long.md");
  home.write("long.md", "Rule long. ".repeat(4000));

  expect((await api.ask(await api.create(), "Hi")).status).toBe("answered");
  expect(rulesIn(systemOf(model))).toEqual(["Rule short"]);
  expect(systemOf(model)).toContain("long.md holds the project's instructions. It is long");
});

test.for([
  ["Pacific/Kiritimati", "+14:00"],
  ["Pacific/Pago_Pago", "-11:00"],
])("the prompt has the local date in %s", async ([timeZone, offset], { home, model }) => {
  const today = () => new Date().toLocaleDateString("en-CA", { timeZone });
  const before = today();
  await home.run(["send", "--new", "--wait", "-m", "Hi"], { env: { TZ: timeZone } });

  const [, date, zone] = /began on (\S+) \(local time, UTC(.*)\)/.exec(systemOf(model));
  expect([before, today()]).toContain(date);
  expect(zone).toBe(offset);
});

test("a call whose words can be no paths does not hold up the turn", async ({ api, model }) => {
  const odd = ["~nobody/x", "a\0b/c", `${"x".repeat(5000)}/y`, "$HOME/", "/proc/self/fd/9/x"];
  model.queue(...odd.map((path) => calls("glob", { pattern: "nothing", path })), "Done.");

  expect(await api.ask(await api.create(), "Go")).toMatchObject({ text: "Done." });
});

test("a worktree has its own files, and those around its repository", async ({
  api,
  home,
  model,
}) => {
  const repository = join(home.dir, "app");
  home.write("CLAUDE.md", "Rule around.");
  home.write("app/AGENTS.md", "Rule committed.");
  git(repository, "init", "-q");
  commitAll(repository);
  home.write("app/AGENTS.md", "Rule uncommitted.");

  await api.ask(await api.create({ dir: repository, worktree: {} }), "Hi");

  expect(rulesIn(systemOf(model))).toEqual(["Rule around", "Rule committed"]);
});
