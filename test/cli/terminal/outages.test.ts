import { expect } from "vitest";
import { execute } from "../../features/changes/repository.ts";
import { eventually } from "../../support/chi.ts";
import { held } from "../../support/fixtures.ts";
import { addRemote } from "../session-rig.ts";
import { test as base } from "./tmux.ts";

/** Esc as kitty's protocol writes it, which two of cannot be read as one other key. */
const ESC = "\x1b[27u";

const test = base.extend({
  async attach({ home, server, proxy, terminal }, use) {
    addRemote(home, { url: proxy.url, token: server.token });
    await use((id) => terminal(["--remote", "box", "--attach", id]));
  },
});

test("Esc twice cancels one turn, and the next in the queue runs", async ({
  model,
  api,
  proxy,
  attach,
}) => {
  const second = held("Second reply");
  model.queue(held("First reply"), second);
  const id = await api.create({ prompt: "First" });
  const { turn_id } = await api.send(id, "Second", { delivery: "queue" });
  const pane = attach(id);
  await pane.sees("First reply");

  const release = proxy.hold(/^POST \S+\/cancel/);
  pane.type(ESC);
  await pane.sees(/Second reply\s+. Cancelling/);
  pane.type(`${ESC}x`);
  await pane.sees("❯ x");
  release();
  await pane.loses("Cancelling");

  second.finish();
  expect((await api.wait(id, turn_id)).status).toBe("answered");
});

test("during an outage, messages stay apart and in order, and a cancel waits too", async ({
  home,
  model,
  api,
  proxy,
  attach,
}) => {
  home.write("a.txt", "text");
  model.queue(held("Busy"));
  const id = await api.create({ prompt: "Start" });
  const pane = attach(id);
  await pane.sees("Busy");

  proxy.drop();
  await pane.sees("Reconnecting");
  pane.type(ESC);
  await pane.sees("The cancel waits here.");
  proxy.mend();
  await pane.sees("canceled");

  proxy.drop();
  await pane.sees("Reconnecting");
  const lines = ["first @a.txt", "second", "third"];
  for (const line of lines) {
    pane.say(line);
    await pane.sees(`sending: ${line}`);
  }
  proxy.mend();

  const listTexts = async () =>
    (await api.log(id, "message.added"))
      .filter(({ message }) => message.role === "user" && message.kind !== "turn_note")
      .map(({ message }) => message.text);
  await eventually(async () => (await listTexts()).includes("third"));
  expect(await listTexts()).toEqual(["Start", ...lines]);
  await pane.sees("file a.txt 4 B");
});

test.for([
  ["the menu", ["Up", "Enter", "Enter"], "sending: Deny", [{ options: ["Deny"] }]],
  ["/dismiss", ["/dismiss", "Enter"], "sending: /dismiss", [{ dismiss: true }]],
  ["Esc", ["Escape"], "The cancel waits here.", []],
])(
  "an Allow that an outage holds up is taken back by %s",
  async ([, keys, shown, answers], { home, model, api, proxy, attach }) => {
    model.queue(execute("touch ran; git push"), "Left alone.");
    const id = await api.create({ prompt: "Push" });
    const pane = attach(id);
    await pane.sees("1. Allow once");

    proxy.drop();
    await pane.sees("Reconnecting");
    pane.press("Down", "Enter");
    await pane.sees("sending: Allow once");
    pane.press(...keys);
    await pane.sees(shown);
    await pane.loses("sending: Allow once");
    proxy.mend();

    await eventually(async () => (await api.session(id)).status === "idle");
    expect((await api.log(id, "question.answered")).map(({ answer }) => answer)).toMatchObject(
      answers,
    );
    expect(home.has("ran")).toBe(false);
    expect(await pane.loses("sending:")).not.toContain("Not sent");
  },
);
