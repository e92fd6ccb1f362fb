// One table of cases, run on this machine and through a server: they must behave and print the same.
import { describe, expect } from "vitest";
import { test as base, calls, held } from "../support/fixtures.ts";
import { addRemote, commandsOf, lastPrompt, PIXEL, refusal } from "./session-rig.ts";

const UUID = /^[0-9a-f-]{36}\n$/;

describe.each([
  ["locally", []],
  ["remotely", ["--remote", "box"]],
])("%s", (_, prefix: string[]) => {
  const test = base.extend<{ cli: ReturnType<typeof commandsOf> }>({
    async cli({ home }, use) {
      if (prefix.length > 0) addRemote(home, await home.serve());
      await use(commandsOf(home, ...prefix));
    },
  });
  const printed = ["chi", ...prefix].join(" ");

  test("the model runs a command and edits a file, and stdout is the answer alone", async ({
    cli,
    home,
    model,
  }) => {
    model.queue(
      calls("execute", { command: "echo old > a.txt" }),
      calls("read", { path: "a.txt" }),
    );
    model.queue(calls("edit", { path: "a.txt", old_text: "old", new_text: "new" }), "Done \x1b[1m");
    const ran = await cli.chi(...cli.fresh, "-m", "Change it", "--wait");
    expect(ran).toEqual({ code: 0, stdout: "Done \x1b[1m\n", stderr: expect.stringMatching(UUID) });
    expect(home.read("a.txt")).toBe("new\n");
  });

  test("a new session takes its flags, and its id is printed alone", async ({ cli, home }) => {
    const flags =
      "--title T --thinking low --llm-context stale --parent-answers hard --tool grep --no-tool write,edit";
    const more = "--no-tool glob --set recap.enabled=false --mute private --model box:other";
    const { code, stdout } = await cli.chi(
      ...cli.fresh,
      "-m",
      "Hello",
      ...`${flags} ${more}`.split(" "),
    );
    expect([code, stdout]).toEqual([0, expect.stringMatching(UUID)]);
    expect(await cli.json("sessions", "show", stdout.slice(0, 8))).toMatchObject({
      dir: home.dir,
      title: "T",
      thinking: "low",
      llm_context: "stale",
      parent_answers: "hard",
      tools: ["grep"],
      no_tools: ["write", "edit", "glob"],
      settings: { "recap.enabled": false },
      muted_memories: ["private"],
      model: "box:other",
    });
  });

  test("only typed text runs as a command", async ({ cli, model }) => {
    const id = await cli.session();
    const status = async (flags, input = "") =>
      JSON.parse(
        (await cli.start(["send", id, "--wait", "--format=json", ...flags], { input }).done).stdout,
      ).status;
    expect(await status(["-m", "/title Named"])).toBe("command");
    expect(await status(["-m", "/title Other", "--literal"])).toBe("answered");
    expect(await status([], "/title Piped\n")).toBe("answered");
    expect(await status(["-m", "--remote"], "\ufeffa\r\n\r\nb\r\n")).toBe("answered");
    expect(lastPrompt(model)).toBe("> a\n>\n> b\n\n--remote");
    expect((await cli.json("sessions", "show", id)).title).toBe("Named");
  });

  test("a busy session is refused, queued for, timed out on and waited for again", async ({
    cli,
    model,
  }) => {
    const slow = held("Slow");
    model.queue(slow, "Queued");
    const first = await cli.chi(
      ...cli.fresh,
      "-m",
      "One",
      "--wait",
      "--timeout",
      "0.1",
      "--format",
      "json",
    );
    const { session_id: id, turn_id, status, wait_with } = JSON.parse(first.stdout);
    expect([first.code, status, wait_with]).toEqual([
      4,
      "running",
      `${printed} send ${id} --wait --turn ${turn_id}`,
    ]);
    expect(await cli.chi("send", id, "-m", "Two", "--wait")).toEqual(
      refusal(1, "--queue or --cut"),
    );
    expect(await cli.chi("sessions", "restart", id)).toEqual(refusal(1, /running/));
    const queued = await cli.json("send", id, "-m", "Two", "--queue");
    expect(queued.delivery).toBe("queued");
    slow.finish();
    expect(await cli.chi("send", id, "--wait", "--turn", queued.turn_id)).toMatchObject({
      code: 0,
      stdout: "Queued\n",
    });
    expect(await cli.paste(wait_with)).toEqual({ code: 0, stdout: "Slow\n", stderr: "" });
    expect(await cli.chi("send", id, "--wait", "--turn", "t_none")).toEqual(refusal(1, "t_none"));
  });

  test("a question exits 3 with the command that answers it, once", async ({ cli, model }) => {
    model.queue(
      calls("ask_user_question", { question: "Which?", options: ["Red", "Blue"] }),
      "Chosen",
    );
    const asked = await cli.chi(...cli.fresh, "-m", "Pick", "--wait", "--format", "json");
    const { session_id: id, question, answer_with } = JSON.parse(asked.stdout);
    expect([asked.code, answer_with]).toEqual([
      3,
      `${printed} answer ${id} --question ${question.id} --option 1`,
    ]);
    const shown = await cli.chi("send", id, "--wait");
    expect(shown).toEqual({
      code: 3,
      stdout: "",
      stderr: expect.stringContaining("Which?\n  1. Red\n  2. Blue\n"),
    });
    expect(shown.stderr).toContain(answer_with);
    const answer = ["answer", id, "--question", question.id, "--option"];
    expect(await cli.chi(...answer, "3")).toEqual(refusal(2, /Red.*Blue/));
    expect(await cli.chi(...answer, "2")).toEqual({ code: 0, stdout: "Chosen\n", stderr: "" });
    expect(model.requests.at(-1).messages.at(-1).content).toContain("Blue");
    expect(await cli.paste(answer_with)).toEqual(refusal(1, "settled"));
  });

  test("endings that are no answer exit 1, and Ctrl-C exits 130 with the turn going on", async ({
    cli,
    model,
  }) => {
    const id = await cli.session();
    model.queue({ status: 400, body: { error: { message: "Out of tea" } } }, { hang: true });
    expect(await cli.chi("send", id, "-m", "Go", "--wait")).toEqual(refusal(1, "Out of tea"));
    const asked = model.nextRequest();
    const { child, done } = cli.start(["send", id, "-m", "Go", "--wait"]);
    await asked;
    child.kill("SIGINT");
    expect(await done).toEqual(refusal(130, "Interrupted"));
    const { status, turn_id } = await cli.json("sessions", "show", id);
    expect(status).toBe("running");
    expect(await cli.chi("sessions", "delete", id)).toEqual(refusal(1, /running|busy/));
    expect((await cli.chi("sessions", "cancel", id)).stdout).toBe(
      `${id}  ${turn_id} is canceled\n`,
    );
    expect(await cli.chi("send", id, "--wait", "--turn", turn_id)).toEqual(refusal(1, "canceled"));
  });

  test("--cut interrupts, --output-schema reaches the turn, and --force deletes", async ({
    cli,
    home,
    model,
  }) => {
    model.queue({ hang: true }, "After the cut", { hang: true });
    const asked = model.nextRequest();
    const { session_id: id } = await cli.json(...cli.fresh, "-m", "Go");
    await asked;
    expect(await cli.chi("send", id, "-m", "Stop", "--cut", "--wait")).toMatchObject({
      stdout: "After the cut\n",
    });
    home.write("schema.json", '\ufeff{ "type": "number" }\r\n');
    await cli.chi("send", id, "-m", "Count", "--output-schema", "schema.json");
    expect(home.read(home.logPath(id))).toContain('"output_schema":{"type":"number"}');
    expect((await cli.chi("sessions", "delete", "--force", id)).stdout).toBe(`${id}  deleted\n`);
  });

  test("an image is sent, and a refused one leaves no session behind", async ({
    cli,
    home,
    model,
  }) => {
    home.write("good.png", PIXEL);
    home.write("bad.png", "not an image");
    const withBad = ["-m", "See", "--image", "good.png", "--image", "bad.png"];
    expect(await cli.chi(...cli.fresh, ...withBad)).toEqual(refusal(1, "bad.png"));
    expect(await cli.json("sessions", "list")).toEqual([]);
    const id = await cli.session("--image", "good.png");
    expect(JSON.stringify(model.requests[0])).toContain("data:image/png");
    expect(await cli.chi("send", "--new", "--continues", id, ...withBad)).toEqual(
      refusal(1, "bad.png"),
    );
    home.configure({ models: { mock: { vision: false } } });
    expect(await cli.chi(...cli.fresh, "-m", "See", "--image", "good.png")).toEqual(
      refusal(1, /see images/),
    );
    expect(await cli.json("sessions", "list")).toMatchObject([{ id }]);
  });

  test("notes and messages reach each named session once, past one that is unknown", async ({
    cli,
    model,
  }) => {
    const id = await cli.session();
    const noted = await cli.chi(
      "note",
      "ffffffff",
      id,
      id.slice(0, 8),
      "-m",
      "Deployed",
      "--source",
      "ci",
    );
    expect(noted).toEqual({ ...refusal(1, "ffffffff"), stdout: `${id}  noted\n` });
    const { turn_id } = await cli.json("send", id, id.slice(0, 8), "-m", "Status?");
    await cli.chi("send", id, "--wait", "--turn", turn_id);
    expect(JSON.stringify(model.requests.at(-1)).match(/Deployed|Status\?/g)).toEqual([
      "Deployed",
      "Status?",
    ]);
  });

  test("sessions are listed, forked, archived, restarted, stopped, pruned and deleted", async ({
    cli,
    home,
  }) => {
    const id = await cli.session("--title", "a\\b\x1b[2J");
    const tsv = (await cli.chi("sessions", "list", "--live", "--format", "tsv")).stdout;
    expect(tsv.split("\t")).toEqual([
      id,
      "idle",
      expect.any(String),
      home.dir,
      "a\\\\b\\u001b[2J\n",
    ]);
    expect((await cli.chi("sessions", "list")).stdout).toMatch(
      /^ID .*\n\w{8} +idle .* a\\b\\u001b\[2J\n$/,
    );
    expect((await cli.chi("sessions", "show", id, "--messages", "2")).stdout).toContain(
      "user:\n  First\n\nassistant:",
    );
    expect((await cli.chi("sessions", "stats", id)).stdout).toMatch(/^turns +1\n/);
    expect((await cli.chi("sessions", "restart", id)).stdout).toContain(`${id}  restarted`);
    const copy = (await cli.chi("sessions", "fork", id)).stdout.trim();
    expect((await cli.chi("sessions", "archive", id)).stdout).toBe(`${id}  archived\n`);
    expect(await cli.json("sessions", "list", "--cwd", home.dir)).toMatchObject([{ id: copy }]);
    expect(await cli.json("sessions", "unarchive", id)).toMatchObject({ archived: false });
    expect(await cli.json("sessions", "stop", id)).toMatchObject({ status: "stopped" });
    expect((await cli.chi("sessions", "prune", "--days", "0", "--dry-run")).stdout).toContain(
      `${copy}  would be deleted`,
    );
    home.write(home.logPath(copy), "damaged\nlog\n");
    expect((await cli.chi("sessions", "delete", id, copy)).stdout).toBe(
      `${id}  deleted\n${copy}  deleted\n`,
    );
  });

  test("models, self and guardrails describe the machine", async ({ cli }) => {
    expect((await cli.chi("models")).stdout).toMatch(/^box:mock .* default$/m);
    expect((await cli.chi("self")).stdout).toMatch(/^default\.model +file +box:mock$/m);
    expect((await cli.chi("guardrails", "check", "ls && git push")).stdout).toMatch(
      /^verdict +ask\n.*^allow +ls$/ms,
    );
  });

  test("bad input gets one line and changes nothing", async ({ cli, home }) => {
    home.write("schema.json", "{oops");
    const CASES: Array<[string[], number, string]> = [
      [["send", "abcd", "-m", "x"], 1, "abcd"],
      [["send", "..", "-m", "x"], 2, "not a valid id"],
      [["send", "--new", "--dir", "/no/such", "-m", "x"], 1, "/no/such"],
      [[...cli.fresh, "-m", " "], 2, "no message"],
      [[...cli.fresh, "-m", "x", "--image", "none.png"], 1, "no such file"],
      [[...cli.fresh, "-m", "x", "--output-schema", "schema.json"], 1, "is not JSON"],
    ];
    for (const [args, code, says] of CASES)
      expect(await cli.chi(...args), args.join(" ")).toEqual(refusal(code, says));
    const tooLong = cli.start(cli.fresh, { input: "x".repeat(4 * 2 ** 20 + 1) });
    expect(await tooLong.done).toEqual(refusal(1, "over 4 MiB"));
    expect(await cli.start(cli.fresh, { input: PIXEL }).done).toEqual(refusal(1, "--image"));
    expect(await cli.json("send", "abcd", "-m", "x", "--wait")).toMatchObject({
      status: "error",
      code: "not_found",
    });
    expect(await cli.json("sessions", "list")).toEqual([]);
  });
});
