import { expect } from "vitest";
import { held } from "../../support/fixtures.ts";
import { lastPrompt } from "../session-rig.ts";
import { test } from "./tmux.ts";

const long = Array.from({ length: 900 }, (_, n) => `line ${n} of the log`).join("\n");

test.for([
  ["three lines", "one\ntwo\nthree", "one\ntwo\nthree", "  three"],
  ["CRLF, a tab and a last line break", "all:\r\n\tmake\r\n", undefined, "␉make"],
  ["commands and colours", "a\n/exit\n\x1b[31m!b 😀\n", "a\n/exit\n\\u001b[31m!b 😀", "!b 😀"],
  ["more than the terminal hands over at once", long.slice(0, 12_000), undefined, "[paste #1"],
])(
  "a paste without markers is one message: %s",
  async ([, text, sent, shown], { model, terminal }) => {
    model.queue("Got it.");
    const pane = terminal();
    await pane.sees("new session");

    pane.pasteUnmarked(text);
    await pane.sees(shown);
    expect(model.requests).toEqual([]);
    pane.press("Enter");
    await pane.sees("Got it.");
    expect(lastPrompt(model)).toBe(sent ?? text.replaceAll("\r\n", "\n").trim());
  },
);

test("Ctrl+R finds an old message by any of its words, and closing it cancels nothing", async ({
  home,
  model,
  terminal,
}) => {
  const old = `Deploy it\n${"and so on ".repeat(30)}to Staging`;
  const fillers = Array.from({ length: 150 }, (_, n) => `filler ${n}`);
  const lines = [old, "staging \x1b[2J is down", ...fillers, "staging \x1b[2J is down"];
  home.write(
    `${home.stateDir}/terminal-history.jsonl`,
    lines.map((line) => `${JSON.stringify(line)}\n`).join(""),
  );
  const reply = held("Working on it");
  model.queue(reply);
  const pane = terminal();
  await pane.sees("new session");

  pane.type("A draft");
  pane.press("C-r");
  pane.type("staging");
  await pane.sees(/❯ staging \\u001b\[2J is down\n {2}….*to Staging\n {2}1 of 2/);
  pane.press("C-r", "Enter");
  await pane.sees("❯ Deploy it");
  pane.press("Enter");
  await pane.sees("Working on it");
  expect(lastPrompt(model)).toBe(old);

  pane.press("C-r");
  pane.type("draft");
  await pane.sees("❯ A draft");
  pane.press("Escape");
  await pane.loses("Search the history");
  reply.finish();
  expect(await pane.loses("esc cancels")).not.toContain("canceled");
});

test("Ctrl+G edits the message in $EDITOR, which has the terminal meanwhile", async ({
  home,
  model,
  terminal,
}) => {
  const script = home.write(
    "../my editor.sh",
    `trap 'echo interrupted' INT
     echo "editing $1: $(cat "$2")"; until read line; do :; done
     [ "$line" = fail ] && exit 3
     printf '\\357\\273\\277%s\\r\\n\\t%s\\r\\n' "$(cat "$2")" "$line" > "$2"`,
  );
  model.queue("Got it.");
  const pane = terminal([], { env: { VISUAL: "", EDITOR: `sh '${script}' --wait` } });
  await pane.sees("new session");

  pane.type("Start");
  pane.press("C-g");
  await pane.sees("editing --wait: Start");
  pane.say("fail");
  await pane.sees(/ended with 3.\s+The\s+message\s+is\s+as\s+it\s+was.[\s\S]*❯ Start/);

  pane.press("C-g");
  await pane.sees("editing --wait: Start");
  pane.press("C-c");
  await pane.sees("interrupted");
  pane.say("Größe");
  await pane.sees(/❯ Start\s+␉Größe/);
  pane.press("Enter");
  await pane.sees("Got it.");
  expect(lastPrompt(model)).toBe("Start\n\tGröße");

  pane.press("C-d");
  await pane.sees("exit 0, tty restored");
});

test("an editor that does not exist is named, and the message stays", async ({ terminal }) => {
  const pane = terminal([], { env: { VISUAL: "no-such-editor", EDITOR: "true" } });
  await pane.sees("new session");
  pane.type("Keep me");
  pane.press("C-g");
  await pane.sees(/There is no editor "no-such-editor"[\s\S]*❯ Keep me/);
});
