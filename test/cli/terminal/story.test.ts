import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { calls, held } from "../../support/fixtures.ts";
import { addRemote, lastPrompt } from "../session-rig.ts";
import { test } from "./tmux.ts";

test("a turn that a script started is watched from afar, steered, and its push approved", async ({
  home,
  model,
  server,
  api,
  terminal,
}) => {
  const git = (...args) =>
    execFileSync("git", args, { cwd: home.dir, env: home.env, encoding: "utf8" }).trim();
  home.write("a.txt", "old\n");
  git("init", "-q", "-b", "main");
  git("init", "-q", "--bare", "../origin.git");
  git("add", ".");
  git("-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "First");
  const first = held("Looking at **the file**");
  model.queue(
    {
      ...first,
      reasoning: "A secret plan",
      ...calls("edit", { path: "a.txt", old_text: "old", new_text: "new" }),
    },
    calls("execute", { command: "git push ../origin.git main" }),
    "Pushed.",
  );
  addRemote(home, server);
  const id = (
    await home.run(["--remote", "box", "send", "--new", "--dir", home.dir, "-m", "Fix it"])
  ).stdout.trim();

  const pane = terminal(["--remote", "box", "--attach", id.slice(0, 8)]);
  await pane.sees(/❯ Fix it[\s\S]*Thinking, 3 words\s+Looking at the file[\s\S]*box:mock/);
  expect(pane.text()).not.toContain("A secret plan");
  pane.say("and push it");
  await pane.sees("steer, not read yet: and push it");
  first.finish();
  await pane.sees(/✓ edit a.txt[\s\S]*-old\n.*\+new[\s\S]*\$ git push[\s\S]*1\. Allow once/);
  expect(lastPrompt(model)).toContain("and push it");

  // Nothing is selected at first, so the first Enter allows nothing.
  pane.press("Enter", "C-o");
  await pane.sees("A secret plan");
  expect((await api.session(id)).status).toBe("waiting");
  pane.press("Down", "Enter");
  await pane.sees("Pushed.");
  await pane.loses("not read yet");
  expect(git("--git-dir=../origin.git", "rev-parse", "main")).toBe(git("rev-parse", "main"));

  model.queue(held("Still going"));
  pane.say("More");
  await pane.sees("Still going");
  pane.say("/detach");
  expect(await pane.sees("exit 0, tty restored")).toContain(
    `The turn goes on. Come back with: chi --remote box --attach ${id.slice(0, 8)}`,
  );
  expect((await api.session(id)).status).toBe("running");
});

test("nothing is missed or shown twice across a dropped network and restarts", async ({
  home,
  model,
  server,
  api,
  proxy,
  terminal,
}) => {
  addRemote(home, { url: proxy.url, token: server.token });
  const replies = [held("Reply 1"), held("Reply 3")];
  model.queue(replies[0], "Reply 2", replies[1], "Reply 4", "Reply 5");
  const id = await api.create();
  const { turn_id } = await api.send(id, "Prompt 1");
  const pane = terminal(["--remote", "box", "--attach", id]);
  await pane.sees("Reply 1");

  proxy.drop();
  await pane.sees("Reconnecting");
  replies[0].finish();
  await api.wait(id, turn_id);
  await api.ask(id, "Prompt 2");
  pane.say("Prompt 3");
  await pane.sees("sending: Prompt 3");
  proxy.mend();
  await pane.sees("Reply 3");

  await server.stop("SIGKILL");
  await pane.sees("Reconnecting");
  await home.serve([], server.port);
  await pane.loses("Reconnecting");
  replies[1].finish();
  await pane.loses("esc cancels");
  pane.say("Prompt 4");
  await pane.sees("Reply 4");

  await api.ok("POST", `/v1/sessions/${id}/restart`, { when_idle: true });
  await pane.sees("The session restarted");
  pane.say("Prompt 5");
  const whole = [1, 2, 3, 4, 5].flatMap((n) => [`Prompt ${n}`, `Reply ${n}`]);
  await pane.until((text) => text.match(/(Prompt|Reply) \d/g)?.join() === whole.join());

  proxy.drop();
  await pane.sees("Reconnecting");
  pane.say("Never arrives");
  pane.press("C-d");
  expect(await pane.sees("tty restored")).toMatch(
    /did not acknowledge this message:\nNever arrives/,
  );
});

test("questions take ticks and free answers, and one answered elsewhere disappears", async ({
  model,
  api,
  terminal,
}) => {
  const ask = (question, more = {}) =>
    calls("ask_user_question", { question, options: ["Red", "Green", "Blue"], ...more });
  model.queue(ask("Which ones?", { multi_select: true }), ask("What else?"), ask("Last one?"));
  model.queue(calls("execute", { command: "git push" }), "Left alone.");
  const id = await api.create({ prompt: "Paint", parent_answers: "hard" });
  const pane = terminal(["--resume", id], { env: { AI_AGENT: "1" } });
  await pane.sees("1. [ ] Red");
  pane.press("Space", "Up", "Space", "Enter");
  await pane.sees(/What else\?\s+❯ 1/);
  pane.say("Mauve, please");
  await pane.sees(/Last one\?\s+❯ 1/);
  pane.type("2");
  await pane.sees("\n❯ 2\n");
  await api.answer(id, (await api.session(id)).question, { options: ["Green"] });
  await pane.sees("1. Allow once (not yours to choose)");
  await pane.loses("1. Red");

  // The 2 was typed for the question that has gone, so it does not answer this one.
  pane.press("Enter");
  await pane.sees(/Not sent. That question has been settled[\s\S]*\n❯ 2\n/);
  pane.press("C-c");
  pane.press("Down", "Enter");
  await pane.sees("Left alone.");
  expect(
    (await api.log(id, "question.answered")).map(({ answer, by }) => [answer, by.parent]),
  ).toEqual([
    [{ options: ["Red", "Blue"] }, true],
    [{ options: [], text: "Mauve, please" }, true],
    [{ options: ["Green"] }, false],
    [{ options: ["Deny"] }, true],
  ]);
});

test("the picker finds a long session, which opens at its tail with its queue and shows the rest on request", async ({
  home,
  model,
  api,
  terminal,
}) => {
  model.queue(held("Busy now"), "From the queue");
  const id = await api.create({ title: "The long one", prompt: "Oldest prompt" });
  await api.send(id, "Queued early", { delivery: "queue" });
  await Promise.all(Array.from({ length: 205 }, () => api.command(id, "/queue")));
  await api.create({ title: "Another" });
  const pane = terminal(["--attach"]);
  await pane.sees("1 of 2");
  pane.say("long");
  const screen = await pane.sees(
    /earlier part of this session is not shown[\s\S]*Busy now[\s\S]*queued: Queued early[\s\S]*1 queued/,
  );
  expect(screen).not.toContain("Oldest prompt");
  pane.say("/earlier");
  const whole = await pane.sees(/❯ Oldest prompt[\s\S]*shown from its start[\s\S]*1 queued/);
  expect(whole).not.toContain("is not shown");
  expect(whole.match(/❯ \/queue/g)).toHaveLength(205);
  pane.press("Escape");
  await pane.sees(/canceled[\s\S]*❯ Queued early\s+From the queue/);
  await pane.loses("queued");

  const { stdout } = await home.run(["--attach", id], { input: "/earlier\n/earlier\n" });
  expect(stdout).toMatch(
    /^- The earlier part[\s\S]*From the queue\n- Earlier.*\n> Oldest prompt[\s\S]*from its start/,
  );
});

test("over a slow link a message shows once, Esc finds its turn, and the commands come to what was typed", async ({
  home,
  model,
  server,
  api,
  proxy,
  terminal,
}) => {
  addRemote(home, { url: proxy.url, token: server.token });
  model.respond(() => held("On it"));
  const list = proxy.hold(/^GET \S+\/commands/);
  const pane = terminal(["--remote", "box", "--dir", home.dir]);
  await pane.sees("new session");
  pane.type("/sta");
  await pane.sees("❯ /sta");
  list();
  await pane.sees("Show tokens");
  pane.press("C-c");

  // Nothing can be known of the first turn before the answer. The x shows that the Esc before it has been read.
  const create = proxy.hold(/^POST \/v1\/sessions/);
  pane.say("First");
  pane.type("\x1b[27ux");
  await pane.sees(/sending: First[\s\S]*❯ x/);
  create();
  await pane.sees("canceled");

  const acknowledge = proxy.hold(/^POST \S+\/turns/);
  pane.press("BSpace");
  pane.say("Second");
  await pane.sees(/❯ Second\s+On it\s+. Writing/);
  acknowledge();
  expect((await api.get("/v1/sessions")).items).toMatchObject([{ status: "running" }]);
});
