// What the page shows is what happened, and it stays where the person put it.
import { expect } from "vitest";
import { calls, held } from "../support/fixtures.ts";
import { button, gone, settled, shown } from "./actions.ts";
import { accessibilityFaults, PHONE } from "./browser.ts";
import { test } from "./fixtures.ts";

const NARROW = { ...PHONE, viewport: { width: 320, height: 640 } };

test("only a command that succeeded gets a tick", async ({ api, model, open }) => {
  const commands = ["true", "echo no; exit 1", "kill -KILL $$", "echo '[Exit code 3.]'; echo fine"];
  model.queue(...commands.map((command) => calls("execute", { command })), "Ran them.");
  const page = await open(await api.create({ prompt: "Run" }));
  await shown(page, "Ran them.");

  const marks = await page
    .locator(".reply .fold-line")
    .evaluateAll((lines) =>
      lines.map((line) => [
        line.querySelector(".icon-check") !== null,
        line.querySelector(".minus")?.textContent,
      ]),
    );

  expect(marks).toEqual([
    [true, undefined],
    [false, "exit 1"],
    [false, expect.stringMatching(/SIGKILL|exit 137/)],
    [true, undefined],
  ]);
});

test("globs, ranges and paths are shown as written, and real emphasis still works", async ({
  api,
  model,
  open,
}) => {
  const literal = [
    "src/**/*.ts and lib/**/*.js",
    "**/*.ts and **/*.js",
    "ignore **/node_modules/** and a/*/b/*/c",
    "*.ts,*.js and test_*.py or *_test.py",
    "rm build/* dist/*",
    "5~10 ms or 20~30 ms",
    "~/a and ~/b, about ~5~",
    "x**2 + y**2 and 2*3*4",
    "handlers[0](event)",
  ];
  const links = ["[the file](src/cache.ts)", "[`a.ts`](a.ts)", "![plot](out/plot.png)"];
  const marked =
    "**Bold**, *slanted*, (**.env**), **src/**, **/etc/hosts**: ***both*** and ~~gone~~.";
  model.queue([...literal, ...links, marked].join("\n\n"));
  const page = await open(await api.create({ prompt: "Go" }));
  await shown(page, "gone");

  expect(await page.locator(".reply p").allInnerTexts()).toEqual([
    ...literal,
    "the file (src/cache.ts)",
    "a.ts",
    "Image: plot (out/plot.png)",
    "Bold, slanted, (.env), src/, /etc/hosts: both and gone.",
  ]);
});

test("an open Thinking fold stays open when its reply is whole", async ({ api, model, open }) => {
  const reply = held("The answer.");
  model.queue({ ...reply, reasoning: "Let me see." });
  const page = await open(await api.create({ prompt: "Think" }));
  await button(page, "Thinking").click();

  reply.finish();
  await gone(button(page, "Cancel the turn"));

  expect(await button(page, "Thinking").getAttribute("aria-expanded")).toBe("true");
});

test("a task's output is plain and follows its end, with Stop in view", async ({
  api,
  home,
  model,
  open,
}) => {
  const command =
    "seq 300; printf '\\033[32mgreen\\033[0m\\n10%%\\r100%%\\n'; until [ -e go ]; do sleep 0.1; done; seq 50; echo last; sleep 300";
  model.queue(calls("task_create", { command }), "Started.");
  const page = await open(await api.create({ prompt: "Serve" }), NARROW);
  await shown(page, "Started.");
  await button(page, "Details and actions").tap();
  await page.getByRole("dialog").getByRole("button", { name: "seq 300" }).tap();
  const output = page.locator(".tail pre");
  await settled(() => output.textContent()).toMatch(/300\ngreen\n100%\n$/);

  home.write("go", "");
  await settled(() => output.textContent()).toMatch(/last\n$/);

  expect(
    await output.evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight),
  ).toBeLessThan(2);
  const stop = await button(page, "Stop this task").boundingBox();
  expect(stop.y + stop.height).toBeLessThan(NARROW.viewport.height);
});

test("a drag that ends outside a dialog leaves it open, and a click there closes it", async ({
  api,
  open,
}) => {
  const page = await open(await api.create());
  await button(page, "Details and actions").click();

  await page.getByRole("textbox", { name: "Title" }).hover();
  await page.mouse.down();
  await page.mouse.move(5, 5);
  await page.mouse.up();
  expect(await page.getByRole("dialog").evaluate((dialog) => dialog.open)).toBe(true);

  await page.mouse.click(5, 5);
  await gone(page.getByRole("dialog"));
});

test("a refusal's advice fits the page", async ({ api, model, open }) => {
  model.queue({ text: "working", hang: true });
  const page = await open(await api.create({ prompt: "Go" }));
  await shown(page, "working");

  await button(page, "Details and actions").click();
  await button(page, "Delete").click();
  await button(page, "Delete for good?").click();

  await page.getByText("A turn is running. Let it end, or stop the session first.").waitFor();
});

test("with no model, the page names the cause and no flag, and keeps the message", async ({
  home,
  open,
}) => {
  const page = await open();
  home.configure({ default: {}, hosts: {} });

  await page.getByLabel("Folder on the server").fill(home.dir);
  await page.getByRole("textbox", { name: "Message" }).fill("Hello");
  await button(page, "Send").click();

  const problem = await page.locator(".composer").getByRole("alert").innerText();
  expect(problem).toContain("chi bootstrap URL");
  expect(problem).not.toContain("--model");
  expect(await page.getByRole("textbox", { name: "Message" }).inputValue()).toBe("Hello");
});

test("at 320 px no label breaks inside a word", async ({ api, model, open }) => {
  const failing = calls("execute", { command: `echo ${"long ".repeat(30)}; exit 1` });
  model.queue(failing, calls("execute", { command: "git push" }));
  const page = await open(await api.create({ prompt: "Push" }), NARROW);
  const findBrokenWords = () =>
    page.evaluate(() => {
      const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      const broken = [];
      for (let node = texts.nextNode(); node; node = texts.nextNode()) {
        if (
          !node.parentElement.closest("button, label, dt, .button") ||
          node.parentElement.closest(".subject, .unseen")
        )
          continue;
        for (const { 0: word, index } of node.data.matchAll(/\w+/g)) {
          const range = new Range();
          range.setStart(node, index);
          range.setEnd(node, index + word.length);
          if (range.getClientRects().length > 1) broken.push(word);
        }
      }
      return broken;
    });

  await button(page, "More options").tap();
  expect(await findBrokenWords()).toEqual([]);
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, "Details and actions").tap();
  await button(page, "Delete").tap();
  expect(await findBrokenWords()).toEqual([]);
  await button(page, "Close").tap();
  await page.getByLabel("All sessions").tap();
  await page.getByRole("searchbox").waitFor();
  expect(await findBrokenWords()).toEqual([]);
});
