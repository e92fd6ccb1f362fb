import { appendFileSync, readdirSync } from "node:fs";
import { expect } from "vitest";
import { eventually, killAndWait } from "../../support/chi.ts";
import { calls, held } from "../../support/fixtures.ts";
import { lastPrompt, PIXEL, refusal } from "../session-rig.ts";
import { test } from "./tmux.ts";

const sessionsOf = (home) =>
  home.has(`${home.stateDir}/sessions`)
    ? readdirSync(`${home.stateDir}/sessions`).filter((name) => !name.startsWith("."))
    : [];

/** A reply shows before its turn has ended, and until then a message would steer it. */
const turnsEnd = (home, count) =>
  eventually(
    () => home.read(home.logPath(sessionsOf(home)[0])).split('"turn.ended"').length > count,
  );

test("the first message creates the session; paste, images, commands and history work", async ({
  home,
  model,
  terminal,
}) => {
  const pane = terminal(["--title", "Mine"]);
  await pane.sees("new session");
  pane.say("Look at @dot.png");
  await pane.sees(/Not sent. Cannot read the image[\s\S]*─\n❯ Look at @dot.png/);
  expect(sessionsOf(home)).toEqual([]);

  home.write("dot.png", PIXEL);
  model.queue("A dot.", "A rule.", held("Half a thought"), "A whole one.");
  pane.press("Enter");
  expect(await pane.sees("A dot.")).toContain("image dot.png 1×1");
  expect(JSON.stringify(lastPrompt(model))).toContain("data:image/");
  await turnsEnd(home, 1);

  pane.paste("all:\n\tmake");
  pane.press("M-Enter");
  pane.say("Explain");
  await pane.sees("A rule.");
  expect(lastPrompt(model)).toBe("all:\n\tmake\nExplain");

  pane.type("/sta");
  await pane.sees("Show tokens");
  pane.press("Enter");
  await pane.sees(/turns +\d/);

  // With no server, only the terminal can notice that the worker has died.
  pane.say("Think");
  await pane.sees("Half a thought");
  await Promise.all(home.workerPids().map(killAndWait));
  await pane.sees("A whole one.");
  await pane.loses("Half a thought");

  pane.type("A draft");
  await pane.sees("A draft");
  process.kill(pane.pid, "SIGTERM");
  await pane.sees("exit 143, tty restored");
  const next = terminal();
  await next.sees("new session");
  next.press("Up");
  await next.sees("❯ A draft");
  expect(sessionsOf(home)).toHaveLength(1);
});

test("Tab completes a command's argument, and Enter alone sends what was typed", async ({
  terminal,
}) => {
  const pane = terminal();
  await pane.sees("new session");
  const complete = async (start) => {
    pane.type(start);
    await pane.sees(new RegExp(`─\n❯ ${start.trim()} *\n─+\n {2}box:`));
    pane.press("Tab");
  };
  await complete("/thinking ");
  await pane.sees(/→ default\s+off\s+low\s+medium\s+high/);
  pane.press("Up", "Enter");
  await pane.sees("thinking: high");

  await complete("/model mo");
  await pane.sees("❯ /model box:mock");
  pane.press("Enter");
  await pane.sees("model: box:mock");
  pane.say("/model box:mo");
  await pane.sees("model: box:mo (");

  await complete("/toolkit r");
  await pane.sees("❯ /toolkit remove");
});

test("control sequences stay text, NO_COLOR holds, and a resize rewraps", async ({
  home,
  model,
  terminal,
}) => {
  const hostile = "\x1b]0;owned\x07\x1b[31mred\x1b[2J\x9b";
  home.write("bad.txt", `${hostile}\n`);
  const words = Array.from({ length: 12 }, (_, n) => `word${n}`).join(" ");
  model.queue(
    calls("edit", { path: "bad.txt", old_text: "red", new_text: "pink" }),
    `${hostile} &#27;[32m \`x\`\n\n${words}`,
  );
  const pane = terminal([], { env: { NO_COLOR: "1" } });
  await pane.sees("new session");
  pane.say("Go");
  const screen = await pane.sees(words);
  expect(screen).toContain("+\\u001b]0;owned\\u0007\\u001b[31mpink");
  expect(screen).toContain("\\u001b[31mred\\u001b[2J\\u009b");
  expect(pane.tmux("display", "-p", "#{pane_title}")).not.toContain("owned");
  expect(pane.text("-e")).not.toMatch(/(?<!u001b|&#27;)\[(\d+;)*(3[0-8]|9\d)m/);

  pane.tmux("resize-window", "-x", "5", "-y", "3");
  await pane.sees(/^─+…$/m);
  pane.tmux("resize-window", "-x", "40", "-y", "20");
  await pane.sees(/word5\n {2}word6 [\s\S]*\n─{40}\n/);
});

test("a card's action runs, and a deleted session ends the terminal", async ({
  home,
  terminal,
}) => {
  const id = (await home.run(["send", "--new", "-m", "Hello"])).stdout.trim();
  await turnsEnd(home, 1);
  await home.run(["sessions", "stop", id]);
  await Promise.all(home.workerPids().map(killAndWait));
  const card = {
    id: "c",
    title: "CI",
    body: "Red",
    level: "warn",
    actions: [{ label: "Note it", command: "/title Red" }],
  };
  const { seq, at } = JSON.parse(home.read(home.logPath(id)).trim().split("\n").at(-1));
  appendFileSync(home.logPath(id), `${JSON.stringify({ seq: seq + 1, at, type: "card", card })}\n`);
  const pane = terminal(["--attach", id]);
  await pane.sees("alt+1 Note it");
  pane.press("M-1");
  await pane.sees(`Red · ${id.slice(0, 8)}`);
  await turnsEnd(home, 2);
  expect(await home.run(["sessions", "delete", id])).toMatchObject({ code: 0 });
  await pane.sees(/chi: .*session[\s\S]*exit 1, tty restored/);
});

test("a crash restores the terminal", async ({ home, terminal }) => {
  const bomb = home.write(
    "../bomb.cjs",
    'process.on("SIGUSR2", () => { throw new Error("boom"); });',
  );
  const pane = terminal([], { env: { NODE_OPTIONS: `--require=${bomb}` } });
  const cursor = () => pane.tmux("display", "-p", "#{cursor_flag}").trim();
  await pane.sees("new session");
  expect(cursor()).toBe("0");
  process.kill(pane.pid, "SIGUSR2");
  await pane.sees(/boom[\s\S]*exit 1, tty restored/);
  expect(cursor()).toBe("1");
  pane.paste("pasted");
  expect(await pane.sees("pasted")).not.toContain("200~");
});

test("a dumb terminal gets plain lines, and its person may approve", async ({
  model,
  terminal,
}) => {
  model.queue(calls("execute", { command: "git push" }), "It \x1b[1mfailed.");
  const pane = terminal([], { env: { TERM: "dumb" } });
  await pane.sees("Type a message");
  pane.say("Push");
  await pane.sees("1. Allow once\n");
  pane.say("1");
  await pane.sees("It \\u001b[1mfailed.");
  pane.press("C-d");
  await pane.sees("exit 0, tty restored");
  expect(pane.text("-e")).not.toContain("\x1b");
});

test("piped lines are turns one after another, sent as another agent", async ({ home, model }) => {
  model.queue("One.", calls("ask_user_question", { question: "Which?", options: ["A", "B"] }));
  model.queue(calls("execute", { command: "git push" }));
  const { code, stdout, stderr } = await home.run(["--parent-answers", "hard"], {
    input: "\ufeffFirst\r\n\r\n/title Piped\r\nSecond\r\n2",
  });
  expect(stdout).toMatch(
    /^> First\nOne.\n> \/title Piped\n.*Piped.*\n> Second\n\? Which\?\n[\s\S]*\? Which\? → B /,
  );
  expect(stdout).toContain("1. Allow once (not yours to choose)");
  expect({ code, stderr }).toEqual({
    code: 3,
    stderr: expect.stringMatching(/^A question waits. Come back with/),
  });
});

test.for([
  [["nonsense"], "unknown command 'nonsense'"],
  [["sned"], "Did you mean send"],
  [[], "There is no message"],
  [["--attach"], "no terminal to pick a session in"],
  [["--attach", "abc", "--model", "x"], "--model describes a new session"],
  [["--model", "x", "self"], "an option of the terminal only"],
  [["--remote", "box"], "--dir must be an absolute path"],
])("chi %j is a usage error", async ([args, says], { home }) => {
  expect(await home.run(args)).toEqual(refusal(2, says));
});
