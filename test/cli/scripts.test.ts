// What scripts and CI jobs use: -p, a remote's URL, the event stream, signals and client tools.
import { request } from "node:http";
import { describe, expect } from "vitest";
import { eventually } from "../support/chi.ts";
import { assertEvent, assertSchema } from "../support/contract-check.ts";
import { calls, test } from "../support/fixtures.ts";
import { startServer } from "../support/sandbox.ts";

const ASK = calls("ask_user_question", { question: "Which?", options: ["A", "B"] });
const lines = (text) => text.trimEnd().split("\n");
const jsonLines = (text) => lines(text).map((line) => JSON.parse(line));
const lastPrompt = (model) => model.requests.at(-1).messages.at(-1).content;

/** The arguments of the last command that the text offers with this subcommand. */
const findCommand = (text, name) =>
  text.match(new RegExp(`chi ((?:--remote \\S+ )?${name} [^\`\n]*)`))[1].split(" ");

describe("-p", () => {
  test("takes its text and the flags of send in any order", async ({ home, model }) => {
    model.respond(() => "Done.");
    const cases = [
      [["-p", "Hello"], "Hello"],
      [["--title", "-p", "--print=a=b", "-q"], "a=b"],
      [["-p", "--title", "sessions", "send"], "send"],
      [["-p", "- one\n- two"], "- one\n- two"],
      [["-p", "--", "--version"], "--version"],
      [["-p"], "piped", "piped"],
      [["-p", "Review"], "> diff\n\nReview", "diff"],
    ];

    for (const [args, prompt, input] of cases) {
      expect(await home.run(args, { input })).toMatchObject({ code: 0, stdout: "Done.\n" });
      expect(lastPrompt(model)).toBe(prompt);
    }
  });

  test("refuses a mistake, and sends nothing", async ({ home, model }) => {
    const cases = [
      [["-p", "fix", "the", "tests"], "quotes"],
      [["-p", "Hello", "--modle", "x"], "Did you mean --model"],
      [["-p"], "no message"],
      [["--attach", "3f6c", "-p", "Hello"], "cannot be used with"],
      [["sessions", "list", "-p", "Hello"], "unknown option"],
    ];

    for (const [args, part] of cases) {
      expect(await home.run(args)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(part),
      });
    }
    expect(model.requests).toEqual([]);
  });
});

describe("--remote URL", () => {
  test("uses CHI_TOKEN, and prints commands that work", async ({ home, model, server }) => {
    const env = { CHI_TOKEN: `${server.token}\r\n` };
    model.queue(ASK, "Done.");

    const args = ["--remote", `${server.url}/`, "-p", "Go", "--dir", home.dir];
    const { code, stderr } = await home.run(args, { env });
    expect([code, stderr.includes(server.token)]).toEqual([3, false]);

    const command = findCommand(stderr, "answer");
    expect(command.slice(0, 2)).toEqual(["--remote", server.url]);
    expect((await home.run(command, { env })).stdout).toBe("Done.\n");
  });

  test("says what is wrong with the token or the URL", async ({ home, server }) => {
    const cases = [
      [{}, "CHI_TOKEN is not set"],
      [{ CHI_TOKEN: "chi_wrong" }, "refused the token in CHI_TOKEN"],
      [{ CHI_TOKEN: "two words" }, "CHI_TOKEN has a space"],
      [{ CHI_REMOTE: server.url.replace("//", "//me:hunter2@") }, "no password"],
    ];

    for (const [given, part] of cases) {
      const env = { CHI_REMOTE: server.url, ...given };
      const { code, stderr } = await home.run(["sessions", "list"], { env });
      expect([code > 0, stderr]).toEqual([true, expect.stringContaining(part)]);
      expect(stderr).not.toContain("hunter2");
    }
  });

  test("does not give CHI_TOKEN to a saved remote", async ({ home, server }) => {
    await home.run(["remote", "add", "box", server.url, "--no-check"]);

    const env = { CHI_TOKEN: server.token };
    const { stderr } = await home.run(["--remote", "box", "sessions", "list"], { env });

    expect(stderr).toContain("The remote box has no token");
  });
});

describe.for(["here", "on a remote"])("%s", (place) => {
  /** Returns a way to start chi in that place, and the flag that a new session needs there. */
  function open(home, server) {
    const env = place === "here" ? {} : { CHI_REMOTE: server.url, CHI_TOKEN: server.token };
    const start = (...args) => home.start(args, { env });
    const print = (...args) => start("-p", "Go", "--dir", home.dir, ...args);
    return { start, print, run: (...args) => start(...args).done };
  }

  test("stream-json prints each event once, and the outcome last", async ({
    api,
    home,
    model,
    server,
  }) => {
    const chi = open(home, server);
    model.queue({ ...ASK, text: "Line\u2028one\n" }, "Done.");

    const first = await chi.print("--format", "stream-json").done;
    const asked = jsonLines(first.stdout).at(-1);
    const answer = findCommand(asked.answer_with, "answer");
    const second = await chi.run(...answer, "--format=stream-json");

    const outcome = jsonLines(second.stdout).at(-1);
    assertSchema("#/components/schemas/Outcome", outcome, "outcome");
    expect([first.code, second.code, outcome.text]).toEqual([3, 0, "Done."]);

    const events = [first, second].flatMap(({ stdout }) => jsonLines(stdout).slice(0, -1));
    events.forEach(assertEvent);
    const logged = (await api.log(outcome.session_id)).slice(1, outcome.cursor);
    expect(events.flatMap(({ seq }) => seq ?? [])).toEqual(logged.map(({ seq }) => seq));
  });

  test.for([
    ["SIGINT", 130],
    ["SIGTERM", 143],
    ["SIGHUP", 129],
    ["SIGQUIT", 131],
  ])(
    "%s says that the turn goes on, and how to end it",
    async ([signal, code], { home, model, server }) => {
      const chi = open(home, server);
      model.queue({ hang: true });
      const { child, done } = chi.print();
      await eventually(() => model.requests.length);

      child.kill(signal);

      const ran = await done;
      expect(ran).toMatchObject({ code, stderr: expect.stringContaining("The turn goes on") });
      const canceled = await chi.run(...findCommand(ran.stderr, "sessions cancel"));
      expect(canceled.stdout).toContain("is canceled");
    },
  );

  test("--cancel-on-exit ends the turn, even when the signal comes twice", async ({
    home,
    model,
    server,
  }) => {
    model.queue({ hang: true });
    const { child, done } = open(home, server).print("--cancel-on-exit", "--format", "stream-json");
    await eventually(() => model.requests.length);

    child.kill("SIGTERM");
    child.kill("SIGHUP");

    const { code, stdout } = await done;
    expect([129, 143]).toContain(code);
    expect(jsonLines(stdout).filter(({ type }) => type === "turn.started")).toHaveLength(1);
    expect(jsonLines(stdout).slice(-2)).toMatchObject([
      { type: "turn.ended" },
      { status: "canceled" },
    ]);
  });

  test("--cancel-on-exit ends the turn at --timeout, but not at a question", async ({
    api,
    home,
    model,
    server,
  }) => {
    const chi = open(home, server);
    model.queue(ASK, { hang: true });

    const asked = await chi.print("--cancel-on-exit").done;
    const answer = findCommand(asked.stderr, "answer");
    const ran = await chi.run(...answer, "--cancel-on-exit", "--timeout", "0.2");

    expect([asked.code, ran.code]).toEqual([3, 1]);
    expect((await api.session(lines(asked.stderr)[0])).last_turn.status).toBe("canceled");
  });

  test("a refusal over an open question has the command that answers it", async ({
    api,
    home,
    model,
    server,
  }) => {
    const chi = open(home, server);
    const id = await api.create();
    model.queue(ASK, "Done.");
    await api.ask(id, "Go");

    const refused = [
      ["send", id.slice(0, 8), "-m", "More", "--wait"],
      ["send", "--new", "--continues", id, "-m", "More"],
      ["sessions", "delete", id],
      ["sessions", "restart", id],
    ];
    const commands = new Set<string>();
    for (const args of refused) {
      const { code, stdout, stderr } = await chi.run(...args, "--format", "json");
      expect([code, stderr]).toEqual([1, expect.stringContaining("Which?")]);
      expect(stderr).toContain(JSON.parse(stdout).answer_with);
      commands.add(JSON.parse(stdout).answer_with);
    }

    expect(commands.size).toBe(1);
    expect((await chi.run(...findCommand([...commands][0], "answer"))).stdout).toBe("Done.\n");
  });

  test("a script gives instructions and runs a client tool", async ({ home, model, server }) => {
    const chi = open(home, server);
    const tools = JSON.stringify([{ name: "ping", description: "Ping." }], null, 2);
    home.write("tools.json", `\ufeff${tools.replaceAll("\n", "\r\n")}`);
    home.write("rules.md", Buffer.from("\ufeffVær kort.\r\nTakk.\r\n", "utf16le"));
    home.write("result.txt", "pong\n");
    model.queue(calls("ping", { n: 1 }), calls("ping", { n: 2 }), "Done.");

    const first = await chi.print("--client-tools", "tools.json", "--instructions", "rules.md")
      .done;
    expect(first).toMatchObject({ code: 3, stderr: expect.stringContaining('ping\n{"n":1}') });
    expect(model.requests[0].messages[0].content).toMatch(/Vær kort\.\nTakk\.$/);

    const answerTo = ({ stderr }) => findCommand(stderr, "answer").slice(0, -2);
    const second = await chi.run(...answerTo(first), "--text-file", "result.txt");
    expect(lastPrompt(model)).toBe("pong\n");

    const third = await chi.run(...answerTo(second), "--error", "--text", "down");
    expect([third.stdout, lastPrompt(model)]).toEqual(["Done.\n", "Error: down"]);
  });
});

test("a signal during the send still finds the turn to cancel", async ({ api, home, model }) => {
  model.queue({ hang: true });
  let command;

  // A proxy that signals the command before it passes on the creation.
  const proxy = await startServer((incoming, outgoing) => {
    if (incoming.url === "/v1/sessions") command.child.kill("SIGTERM");

    const { method, headers } = incoming;
    const passed = request(api.url + incoming.url, { method, headers }, (response) => {
      response.pipe(outgoing.writeHead(response.statusCode, response.headers));
    });
    incoming.pipe(passed.on("error", () => outgoing.destroy()));
  });
  const env = { CHI_REMOTE: proxy.url, CHI_TOKEN: api.token };
  command = home.start(["-p", "Go", "--dir", home.dir, "--cancel-on-exit"], { env });

  expect((await command.done).code).toBe(143);
  expect((await api.get("/v1/sessions")).items).toMatchObject([
    { last_turn: { status: "canceled" } },
  ]);
});

test("flags that would be ignored, and files that will not do, are refused", async ({ home }) => {
  home.write("object.json", "{}");
  home.write("broken.json", "[");
  const cases = [
    [["send", "--new", "-m", "Go", "--cancel-on-exit"], 2, "needs --wait"],
    [["send", "--new", "-m", "Go", "--format", "stream-json"], 2, "needs --wait"],
    [["send", "3f6c", "-m", "Go", "--instructions", "x"], 2, "needs --new"],
    [["-p", "Go", "--instructions", "none.md"], 1, "no such file"],
    [["-p", "Go", "--client-tools", "object.json"], 1, "must be a JSON array"],
    [["-p", "Go", "--client-tools", "broken.json"], 1, "is not JSON"],
  ];

  for (const [args, code, part] of cases) {
    expect(await home.run(args)).toMatchObject({ code, stderr: expect.stringContaining(part) });
  }
});

test("in the terminal, a line is a message unless it says that it is the result", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create({ client_tools: [{ name: "ping", description: "Ping." }] });
  model.queue(calls("ping"), "Done.");
  await api.ask(id, "Go");

  const { stdout } = await home.run(["--attach", id], { input: "Hurry up\n/result pong\n" });

  expect(stdout).toContain("/result TEXT");
  const sent = model.requests[1].messages.slice(-2).map(({ content }) => content);
  expect(sent).toEqual(["pong", expect.stringContaining("Hurry up")]);
});
