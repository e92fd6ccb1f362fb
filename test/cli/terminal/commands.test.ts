import { expect } from "vitest";
import { TERMINAL_COMMANDS as REFUSED } from "../../../api/contract/slash-commands.ts";
import { TERMINAL_COMMANDS } from "../../../cli/terminal/typed-line.ts";
import { execute, repository, write } from "../../features/changes/repository.ts";
import { held } from "../../support/fixtures.ts";
import { lacks } from "../../support/programs.ts";
import { commandsOf, lastPrompt, refusal } from "../session-rig.ts";
import { test } from "./tmux.ts";

const listSessions = async (api) => (await api.get("/v1/sessions")).items;

test("/diff shows the session's changes in colour, and the model is not asked", async ({
  home,
  model,
  terminal,
}) => {
  repository(home);
  model.queue(execute("echo two > a.txt; touch empty"), "Changed.");
  const pane = terminal();
  await pane.sees("new session");
  pane.say("Change it");
  await pane.sees("Changed.");
  await pane.loses("esc cancels");

  pane.say("/diff");
  await pane.sees(/modified +a.txt +\+1 -1\n.*added +empty[\s\S]*-one\n.*\+two/);
  expect(pane.text("-e")).toMatch(/\[32m\S*\+two/);
  expect(model.requests).toHaveLength(2);
});

test.for(["/new", "/CLEAR"])(
  "%s starts a session with the same folder and settings, and the old turn goes on",
  async (command, { home, model, api, terminal }) => {
    repository(home);
    model.queue(write("work.txt", "kept"), held("Old work"), "Fresh answer.");
    const settings = { thinking: "high", on_ask: "deny", budget: { steps: 9 }, no_tools: ["grep"] };
    const id = await api.create({ ...settings, title: "Old", worktree: {}, prompt: "Old task" });
    const pane = terminal(["--attach", id]);
    await pane.sees("Old work");

    pane.say(command);
    const screen = await pane.sees(`The turn goes on. /resume ${id.slice(0, 8)} goes back`);
    expect(screen).toContain("new session");
    expect(screen).not.toContain("Old task");
    expect(await listSessions(api)).toHaveLength(1);

    pane.say("Hello");
    await pane.sees("Fresh answer.");
    expect(JSON.stringify(model.requests.at(-1))).not.toContain("Old task");

    const old = await api.session(id);
    const fresh = (await listSessions(api)).find((session) => session.id !== id);
    expect(old.status).toBe("running");
    expect(fresh).toMatchObject({ ...settings, dir: old.dir, worktree: old.worktree, title: null });
  },
);

test.skipIf(lacks("bwrap"))(
  "/new keeps a sandbox, and its worktree's work",
  async ({ home, model, api, terminal }) => {
    repository(home);
    model.queue(write("work.txt", "kept"), "Wrote.", execute("cat work.txt"), "Found.");
    const pane = terminal(["--sandbox", "workspace", "--allow-host", "example.com", "--worktree"]);
    await pane.sees("on a new branch · sandbox · new session");
    pane.say("Write");
    await pane.sees("Wrote.");
    pane.say("/new");
    await pane.sees("You left a session.");
    pane.say("Look");
    await pane.sees(/│ kept\s+Found./);

    const [fresh, old] = await listSessions(api);
    expect(fresh).toMatchObject({
      sandbox: "workspace",
      sandbox_hosts: ["example.com"],
      dir: old.dir,
    });
  },
);

test("/resume goes to a session by its id or from a list, and what follows a bad id is kept", async ({
  home,
  model,
  server,
  api,
  proxy,
  terminal,
}) => {
  model.queue("Apple pie.", "Pear tart.", "More apples.");
  const apples = await api.create({ title: "Apples" });
  const pears = await api.create({ title: "Pears" });
  await api.ask(apples, "Bake");
  await api.ask(pears, "Bake");
  const pane = terminal(["--remote", proxy.url, "--dir", home.dir], {
    env: { CHI_TOKEN: server.token },
  });
  await pane.sees("new session");

  pane.say(`/resume ${pears.slice(0, 8)}`);
  await pane.sees(/Pear tart.[\s\S]*Pears · /);
  pane.say("/resume");
  expect(await pane.sees(/Resume a session[\s\S]*❯ Apples.*\n {2}1 of 1/)).toContain("Pear tart.");
  pane.press("Enter");
  expect(await pane.sees(/Apple pie.[\s\S]*Apples · /)).not.toContain("Pear tart.");

  // The session that was left no longer shows.
  await api.command(pears, "/title Quinces");
  pane.say("Again");
  expect(await pane.sees("More apples.")).not.toContain("Quinces");

  const release = proxy.hold(/^GET \/v1\/sessions\/nope/);
  for (const line of ["/resume nope", "Delete it all"]) {
    pane.say(line);
    await pane.sees(`sending: ${line}`);
  }
  release();
  await pane.sees(/did not open[\s\S]*❯ \/resume nope *\n {2}Delete it all/);
  pane.press("C-c");
  pane.say("/new and more");
  await pane.sees("The command is /new, with nothing after it.");
  expect(model.requests).toHaveLength(3);
});

test("piped lines can start a new session and go to another", async ({ home, model, api }) => {
  model.queue("One.", "Two.", "Three.");
  const id = await api.create({ title: "Kept" });

  const input = `First\n/new\nSecond\n/resume\n/resume ${id}\nThird\n/resume nope\nFourth\n`;
  const { stdout, code } = await home.run([], { input });

  expect(stdout).toMatch(/One.\n- You are now in a new session.[\s\S]*Two.[\s\S]*idle Kept/);
  expect(code).toBe(1);
  expect(await listSessions(api)).toHaveLength(3);
  expect((await api.session(id)).preview).toBe("Third");
  expect(lastPrompt(model)).toBe("Third");
});

test("outside the terminal its commands are refused, and never reach the model", async ({
  home,
  model,
  api,
}) => {
  expect([...REFUSED.keys()].sort()).toEqual(TERMINAL_COMMANDS.map(({ name }) => name).sort());
  const { chi, fresh } = commandsOf(home);

  expect(await chi(...fresh, "-m", "/exit")).toEqual(refusal(2, "/exit works only in chi's"));
  expect(await listSessions(api)).toEqual([]);

  const id = await api.create();
  expect(await chi("send", id, "-m", "/Clear now")).toEqual(refusal(2, "create a new session"));
  for (const name of REFUSED.keys()) {
    await expect(api.command(id, `/${name}`)).rejects.toThrow("works only in");
  }
  expect(model.requests).toEqual([]);

  await chi("send", id, "--literal", "-m", "/exit", "--wait");
  expect(lastPrompt(model)).toBe("/exit");
});
