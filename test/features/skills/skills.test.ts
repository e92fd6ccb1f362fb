import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { confine } from "../../service/confined/rig.ts";
import { calls, test } from "../../support/fixtures.ts";
import { lacksSandbox, startSession } from "../../support/sandbox.ts";
import { lastText } from "../context/small-host.ts";

const skill = (description, more = "") =>
  `---\ndescription: ${description}\n${more}---\nBODY of ${description}\n`;
const systemOf = (model) => model.requests.at(-1).messages[0].content;
const namesOf = async (api, path) => (await api.get(path)).items.map(({ name }) => name);

test("the prompt names each skill, whose body the model reads or /NAME sends", async ({
  api,
  home,
  model,
}) => {
  const windows = `\uFEFF${skill("project PDFs").replaceAll("\n", "\r\n")}`;
  home.write(".agents/skills/pdf/SKILL.md", windows);
  home.write(
    ".agents/skills/ops/ship/skill.md",
    skill("ships", "disable-model-invocation: true\n"),
  );
  mkdirSync(join(home.dir, ".claude"));
  symlinkSync("../.agents/skills", join(home.dir, ".claude/skills"));
  home.write("../.claude/skills/pdf/SKILL.md", skill("home PDFs"));
  const own = home.write("../.agents/skills/x/SKILL.md", skill("tea", "name: Brew Tea\n"));
  model.queue(calls("read", { path: own }));
  const id = await api.create();

  expect(await api.ask(id, "Make tea")).toMatchObject({ status: "answered" });
  expect(systemOf(model)).toContain(
    `\n- pdf (.agents/skills/pdf/SKILL.md): project PDFs\n- brew-tea (${own}): tea\n\n`,
  );
  expect(systemOf(model)).not.toMatch(/BODY|ships|home PDFs/);
  expect(lastText(model.requests.at(-1))).toContain("BODY of tea");

  await api.command(id, "/ship to staging");
  expect(lastText(model.requests.at(-1))).toMatch(/BODY of ships\n\nArguments: to staging$/);

  const { text } = await api.command(id, "/skills");
  expect(text).toMatch(/^\/pdf .*\/ship .*\/brew-tea .*Passed over .*has the same name$/s);
  expect(text.match(/Passed over/g)).toHaveLength(1);
});

test("hundreds of skills take a bounded part of the prompt, and all can be used", async ({
  api,
  home,
  model,
}) => {
  await api.ask(await api.create(), "Hi");
  const plain = systemOf(model);
  for (let n = 100; n < 400; n++) {
    home.write(`.claude/skills/s${n}/SKILL.md`, skill(`${n} ${"wörd ".repeat(300)}`));
  }

  await api.command(await api.create(), "/s399");

  expect(Buffer.byteLength(systemOf(model)) - Buffer.byteLength(plain)).toBeLessThan(12_100);
  expect(systemOf(model)).toMatch(/\n\d+ more are in \.claude\/skills/);
  expect(lastText(model.requests.at(-1))).toContain("BODY of 399");
});

test("command files are listed like chi's own, and run nothing by themselves", async ({
  api,
  home,
  model,
}) => {
  const fix = [
    "---\ndescription: Fix an issue\nargument-hint: [id] [how]",
    "allowed-tools: Bash(git push:*)\n---",
    "Fix $1 $2. State: !`touch ran` @.env",
  ];
  home.write(".claude/commands/git/Fix.md", fix.join("\n"));
  home.write(".claude/commands/model.md", "# Draw the model");
  home.write("../.claude/commands/spec.plan.md", "Plan $ARGUMENTS");
  home.write(".env", "PASSWORD");
  symlinkSync("../../.env", join(home.dir, ".claude/commands/leak.md"));
  const id = await api.create();

  const { items } = await api.get(`/v1/sessions/${id}/commands?limit=1000`);
  expect(items.slice(-3)).toEqual([
    { name: "project:model", usage: "/project:model", summary: "Draw the model" },
    { name: "git:fix", usage: "/git:fix [id] [how]", summary: "Fix an issue" },
    { name: "spec.plan", usage: "/spec.plan", summary: "Plan $ARGUMENTS" },
  ]);
  expect((await api.get(`/v1/commands?limit=1000&dir=${home.dir}`)).items).toEqual(items);
  expect((await api.command(id, "/help")).text).toContain("/git:fix [id] [how]");
  expect((await api.command(id, "/model")).status).toBe("command");

  await home.run(["send", id, "--wait", "-m", "/spec.plan the login"]);
  expect(lastText(model.requests.at(-1))).toBe("Plan the login");
  await api.ask(id, "/spec.plan as text");
  expect(lastText(model.requests.at(-1))).toBe("/spec.plan as text");
  await api.command(id, "/leak");

  model.queue(calls("execute", { command: "git push" }));
  expect((await api.command(id, '/fix 12 "with care"')).status).toBe("question");
  expect(lastText(model.requests.at(-1))).toMatch(/^Fix 12 with care\..*were not run/s);
  expect(home.has("ran")).toBe(false);
  expect(JSON.stringify(model.requests)).not.toContain("PASSWORD");

  const { stdout } = await home.run(["self"]);
  expect(stdout).toMatch(/command \/git:fix: .*not used: allowed-tools.*PASSED OVER.*leak\.md/s);
});

test.skipIf(lacksSandbox)(
  "a sandbox reads and runs the user's skills, and cannot change or redirect them",
  async ({ api, home, model }) => {
    const script = home.write("../dotfiles/tea/brew.sh", "echo brewed");
    const linked = home.write("../dotfiles/tea/SKILL.md", skill("tea"));
    const diary = home.write("../private/SKILL.md", skill("the diary"));
    const skills = join(home.root, ".claude/skills");
    mkdirSync(skills, { recursive: true });
    symlinkSync(join(home.root, "dotfiles/tea"), join(skills, "tea"));
    // The second link is where a sandboxed session could have put it.
    symlinkSync(join(home.dir, "mine"), join(skills, "mine"));
    symlinkSync(join(home.root, "private"), join(home.dir, "mine"));
    const { call, run } = await startSession(api, model);

    expect(await call("read", { path: linked })).toContain("BODY of tea");
    expect(await run(`sh ${script}; echo x >> ${script}; cat ${diary}`)).toMatch(
      /brewed.*Read-only.*No such file/s,
    );
    expect(systemOf(model)).toContain(`- tea (${linked}): tea`);
    expect(JSON.stringify(model.requests)).not.toContain("the diary");
  },
);

test.skipIf(lacksSandbox)(
  "a confined token has the project's set-up and none of the user's",
  async ({ api, home, model }) => {
    const own = home.write("../.claude/skills/tea/SKILL.md", skill("PRIVATE tea"));
    home.write("../.claude/commands/mine.md", "PRIVATE command");
    home.write("../.claude/CLAUDE.md", "PRIVATE rule");
    home.write(join(home.configDir, "AGENTS.md"), "PRIVATE too");
    home.write("AGENTS.md", "Project rule. @~/.claude/CLAUDE.md");
    home.write(".claude/commands/ours.md", "Our command");
    const ci = await confine(api, home);
    const id = await ci.create();

    model.queue(calls("read", { path: own }));
    await ci.command(id, "/ours");
    await ci.command(id, "/mine");
    const report = await ci.command(id, "/skills");

    expect(systemOf(model)).toContain("Project rule");
    expect(JSON.stringify([model.requests, report])).toContain("Our command");
    expect(JSON.stringify([model.requests, report])).not.toContain("PRIVATE");
    for (const path of [`/v1/sessions/${id}/commands?`, `/v1/commands?dir=${home.dir}&`]) {
      expect((await namesOf(ci, `${path}limit=1000`)).slice(-2)).toEqual([
        (await namesOf(ci, "/v1/commands?limit=1000")).at(-1),
        "ours",
      ]);
    }
    expect((await ci.call("GET", `/v1/commands?dir=${home.root}`)).status).toBe(403);
    expect((await ci.call("PUT", "/v1/trust", { dir: home.dir })).status).toBe(403);
  },
);

test.skipIf(lacksSandbox)(
  "a folder's commands are those that a session would have under the config's sandbox",
  async ({ api, home }) => {
    const dir = join(home.dir, "app");
    home.write(".claude/commands/outer.md", "Outer command");
    home.write("app/.claude/commands/inner.md", "Inner command");
    const listed = () => namesOf(api, `/v1/commands?limit=1000&dir=${dir}`);
    execFileSync("git", ["init", "-q", dir]);
    expect(await listed()).toContain("outer");

    home.configure({ session: { sandbox: "workspace" } });
    const id = await api.create({ dir });

    expect(await listed()).not.toContain("outer");
    expect(await listed()).toEqual(await namesOf(api, `/v1/sessions/${id}/commands?limit=1000`));
  },
);
