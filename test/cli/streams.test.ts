import { expect } from "vitest";
import { eventually } from "../support/chi.ts";
import { calls, held, test } from "../support/fixtures.ts";
import { git } from "../support/folders.ts";
import { commandsOf, lastPrompt, refusal, terminalOf } from "./session-rig.ts";

test("a mistake in the command line exits 2 with one line", async ({ home }) => {
  const CASES = {
    sned: "Did you mean send",
    send: "Name a session",
    "send a --new": "takes no session id",
    "send a b --wait": "one session",
    "send a --queue --cut": "cannot be used with",
    "send a --model m": "--model describes a new session",
    "send a --no-tool read": "--no-tool describes a new session",
    "send a --timeout 1": "needs --wait",
    "send a --wait --timeout soon": "takes a number",
    "send a --wait --turn t -m x": "cannot be used with",
    "send --new --set x": "KEY=VALUE",
    "answer a --question q": "--option, --text or --dismiss",
    "serve --port 65536": "from 0 to 65535",
    "serve --port 0 --tls-key k": "go together",
    "--remote box serve --port 0": "this machine only",
    "token ls --remote box": "this machine only",
    "remote add a/b 127.0.0.1 --no-check": "name is up to 40",
  };
  for (const [line, says] of Object.entries(CASES))
    expect(await home.run(line.split(" ")), line).toEqual(refusal(2, says));
  expect(await commandsOf(home).json("send", "--nope")).toMatchObject({
    status: "error",
    code: "usage",
  });
  expect(await home.run(["token"], { env: { CHI_REMOTE: "box" } })).toMatchObject({
    code: 0,
    stderr: "",
  });
});

test("an open, silent stdin holds up nothing, unless --stdin says to wait for it", async ({
  home,
  model,
}) => {
  const cli = commandsOf(home);
  const id = await cli.session();
  const slow = cli.start(["send", id, "-m", "Typed", "--wait", "--stdin"], { input: null });
  const silent = await cli.start(["send", id, "-m", "Alone", "--wait"], { input: null }).done;
  expect(silent).toMatchObject({ code: 0, stderr: expect.stringContaining("--stdin") });
  expect(
    (await cli.start(["send", id, "--wait", "--timeout", "0"], { input: null }).done).code,
  ).toBe(4);
  slow.child.stdin.end("late");
  expect(await slow.done).toMatchObject({ code: 0, stderr: "" });
  expect(lastPrompt(model)).toBe("> late\n\nTyped");
});

test("a long answer arrives whole, and a reader that leaves early causes no error", async ({
  home,
  model,
}) => {
  const long = "é".repeat(300_000);
  model.queue(long);
  const cli = commandsOf(home);
  const { text, session_id, turn_id } = await cli.json(...cli.fresh, "-m", "Go", "--wait");
  expect(text).toBe(long);
  const { child, done } = cli.start(["send", session_id, "--wait", "--turn", turn_id]);
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, stderr: "" });
});

test("a terminal gets progress and escaped text, and --quiet hides the progress", async ({
  home,
  model,
  skip,
}) => {
  const onTerminal = terminalOf(home, skip);
  const reply = held("Red \x1b]0;title\x07");
  model.queue(calls("execute", { command: "echo hi" }), reply);
  const sending = onTerminal("send", "--new", "-m", "Go", "--wait");
  await eventually(() => /> execute echo hi.*writing, \d+ s/s.test(sending.screen));
  reply.finish();
  expect(await sending.code).toBe(0);
  expect(sending.screen.endsWith("\r\x1b[KRed \\u001b]0;title\\u0007\r\n")).toBe(true);
  const shell = onTerminal(
    "send",
    sending.screen.slice(0, 36),
    "-m",
    "!echo $((6 * 7))",
    "--wait",
    "--quiet",
  );
  expect([await shell.code, shell.screen]).toEqual([0, expect.stringMatching(/^[ -~\r\n]*42/)]);
});

test("inside a repository the list is that repository's", async ({ home }) => {
  const cli = commandsOf(home);
  git(home.dir, "init", "-q");
  home.write("src/a", "");
  const inside = await cli.session();
  const { session_id: outside } = await cli.json(
    "send",
    "--new",
    "--dir",
    "..",
    "-m",
    "Hi",
    "--wait",
  );
  const listed = async (...flags: string[]) => {
    const { stdout } = await home.run(["sessions", "list", "--format=json", ...flags], {
      cwd: `${home.dir}/src`,
    });
    return JSON.parse(stdout).map(({ id }) => id);
  };
  expect(await listed()).toEqual([inside]);
  expect(await listed("--scope=all")).toEqual([outside, inside]);
  expect(await listed("--scope=all", "--limit", "1")).toEqual([outside]);
  expect((await cli.chi("__complete", "--", "send", inside.slice(0, 8))).stdout).toBe(
    `${inside}\tFirst\n`,
  );
});

test("bootstrap writes a config that works, and a dry run only prints it", async ({
  home,
  model,
}) => {
  home.configure({ default: undefined, hosts: undefined });
  const before = home.read(`${home.configDir}/config.yml`);
  const cli = commandsOf(home);
  const dry = await cli.chi("bootstrap", model.url, "--name", "gpu", "--dry-run");
  expect(dry).toMatchObject({ code: 1, stdout: expect.stringContaining(model.url) });
  expect(home.read(`${home.configDir}/config.yml`)).toBe(before);
  model.queue(calls("echo", { word: "chi" }));
  expect(await cli.chi("bootstrap", model.url, "--name", "gpu")).toMatchObject({
    code: 0,
    stdout: "",
  });
  expect((await cli.json("sessions", "show", await cli.session())).model).toMatch(/^gpu:/);
});
