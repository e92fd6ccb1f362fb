import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect } from "vitest";
import { calls, held } from "../support/fixtures.ts";
import { git, repositoryWith, scratchFolder, writeFiles } from "../support/folders.ts";
import { button, cutRequests, doubleClick, gone, hasFocus, settled, shown } from "./actions.ts";
import { accessibilityFaults, PHONE } from "./browser.ts";
import { test } from "./fixtures.ts";

const link = (page, name) => page.getByRole("link", { name, exact: typeof name === "string" });
const squeeze = (texts) => texts.map((text) => text.replace(/\s+/g, " ").trim());
const headings = async (page) =>
  squeeze(await page.locator(".changed-file > .fold-line").allInnerTexts());
const bodies = async (page) =>
  squeeze(await page.locator(".changed-file > .fold-body").allInnerTexts());
const line = (page, text) => page.locator(".line", { hasText: text });
const read = (dir, name) => readFileSync(join(dir, name), "utf8");
const numbered = (count) => Array.from({ length: count }, (_, n) => `line ${n + 1}\n`).join("");

/** Has the model run a command, as one turn. */
async function work(api, model, id, command) {
  model.queue(calls("execute", { command }), "Done.");
  expect((await api.ask(id, "Do the work")).status).toBe("answered");
}

async function openChanges(open, id, options?) {
  const page = await open(id, options);
  await link(page, "Changes").click();
  await page.getByRole("heading", { name: /files? changed/ }).waitFor();
  return page;
}

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: file.suggestedFilename(), path: await file.path() };
}

test("on a phone, a change is read, commented on, rolled back, redone and taken", async ({
  api,
  home,
  model,
  open,
  server,
}) => {
  const files = { "app.js": "let a = 1;\nlet b = 2;\n", "old.txt": numbered(20), "gone.md": "x\n" };
  const dir = repositoryWith(files);
  const id = await api.create({ dir, worktree: { branch: "fix/it's" } });
  const tree = (await api.session(id)).dir;
  await work(api, model, id, "sed -i s/2/3/ app.js; mv old.txt new.txt; echo end >> new.txt");
  await work(api, model, id, "rm gone.md; echo hi > added.txt");
  writeFiles(tree, { ".env": "KEY=1\n" });

  const page = await openChanges(open, id, PHONE);
  expect(await headings(page)).toEqual([
    "added .env",
    "added added.txt +1 −0",
    "changed app.js +1 −1",
    "deleted gone.md +0 −1",
    "renamed old.txt → new.txt +1 −0",
  ]);
  expect((await bodies(page)).at(-1)).toBe("line 18 line 19 line 20 +end");
  expect(await page.locator("main").innerText()).not.toContain("KEY=1");

  await line(page, "+let b = 3;").tap();
  await page.keyboard.insertText("Why 3?");
  await line(page, "-x").tap();
  await page.keyboard.insertText("Keep this.\nIt is linked.");
  await line(page, "+hi").tap();
  await page.reload();
  expect(await page.getByLabel("Your comment on line 2").inputValue()).toBe("Why 3?");
  await page.getByText("2 comments").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  await button(page, "Roll back a turn").tap();
  await page.getByRole("heading", { name: "3 files changed" }).waitFor();
  await page.getByRole("status").getByText("Restored gone.md").waitFor();
  expect(existsSync(join(tree, "added.txt"))).toBe(false);
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, "Redo").tap();
  await page.getByRole("heading", { name: "5 files changed" }).waitFor();
  expect(read(tree, "added.txt")).toBe("hi\n");

  await button(page, "Take the work").tap();
  const patch = await download(page, "Download the patch");
  await page.getByText("The patch leaves out .env.").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  const mine = scratchFolder();
  git(mine, "clone", "-q", dir, ".");
  git(mine, "apply", patch.path);
  expect(read(mine, "new.txt")).toBe(`${numbered(20)}end\n`);

  const [remote] = await page.locator("dialog .output").allInnerTexts();
  const env = { CHI_TOKEN: server.token };
  const pulled = await home.run(splitInShell(remote).slice(1), { cwd: mine, env });
  expect(pulled.code, pulled.stderr).toBe(0);
  expect(git(mine, "show", "fix/it's:added.txt")).toBe("hi\n");
  await button(page, "Close").tap();

  model.queue("Will do.");
  await button(page, "Finish review").tap();
  await page.getByLabel("Anything else").fill("Otherwise fine.");
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, "Send as one message").tap();
  await shown(page, "Will do.");
  expect((await api.get(`/v1/sessions/${id}/turns`)).items.at(-1).prompt).toBe(
    [
      "Review comments on your changes:",
      "app.js, line 2:\n> let b = 3;\nWhy 3?",
      "gone.md, removed line 1:\n> x\nKeep this.\nIt is linked.",
      "Otherwise fine.",
    ].join("\n\n"),
  );
  await link(page, "Changes").tap();
  await page.getByText("Choose a line to comment.").waitFor();
});

/** The words that a shell makes of a command. */
function splitInShell(command) {
  const printed = execFileSync("bash", ["-c", `printf '%s\\0' ${command}`], { encoding: "utf8" });
  return printed.split("\0").slice(0, -1);
}

test("the pull command is quoted, whatever the page's address", async ({ api, browse, server }) => {
  const id = await api.create();
  const { code } = await api.ok("POST", "/v1/sign-in/codes");
  const prefix = "/it's$HOME;(x)&/";
  const page = await browse(`${server.url}/v1/health`);
  await page.route(`${server.url}/it*/**`, (route) =>
    route.continue({
      url: route
        .request()
        .url()
        .replace(prefix, () => "/"),
    }),
  );

  await page.goto(`${server.url}${prefix}#code=${code}`);
  await page.locator(".session-link").click();
  await link(page, "Changes").click();
  await button(page, "Take the work").click();

  expect(splitInShell(await page.locator("dialog .output").first().innerText())).toEqual([
    ...["chi", "--remote", server.url + prefix.slice(0, -1)],
    ...["sessions", "pull", id],
  ]);
});

test("a turn's empty, mode-changed, deleted and oddly named files each say what happened", async ({
  api,
  model,
  open,
}) => {
  const dir = repositoryWith({ "a.sh": "ls\n", "b.txt": "-- bye\n", "c.txt": "", link: "text\n" });
  const id = await api.create({ dir });
  await work(
    api,
    model,
    id,
    `chmod +x a.sh; rm b.txt c.txt; touch .keep 'd b/e' 2>/dev/null; printf '\\0\\1' > f.bin
    ln -sf a.sh link; printf 'é\\r\\n' > 'x "é" y'; echo z > "$(printf 'y\\nz')"`,
  );

  const page = await open(id, PHONE);
  await button(page, /^Changed \d+ files/).tap();

  const [names, contents] = [await headings(page), await bodies(page)];
  expect(names.map((name, place) => [name, contents[place]])).toEqual([
    ["renamed c.txt → .keep", "Its content is the same."],
    ["changed a.sh", "It was a plain file, and is now executable. Its content is the same."],
    ["deleted b.txt +0 −1", "--- bye"],
    ["added f.bin", "A binary file, whose content is not shown."],
    [
      "changed link +1 −1",
      expect.stringMatching(/^It was a plain file, and is now a symbolic link. -text ⋯ \+a.sh/),
    ],
    ['added x "é" y +1 −0', "+é"],
    ["added y\\nz +1 −0", "+z"],
  ]);
  expect(await accessibilityFaults(page)).toEqual([]);

  await work(api, model, id, "touch empty.txt; chmod -x a.sh; rm link");
  await button(page, /^Changed \d+ files/)
    .first()
    .tap();
  await button(page, /^Changed 3 files/).tap();
  expect(await headings(page)).toEqual(["changed a.sh", "added empty.txt", "deleted link +0 −1"]);
  expect((await bodies(page))[1]).toBe("An empty file.");
});

test("500 files cost few elements, and one past the diff's cut can still be read", async ({
  api,
  model,
  open,
}) => {
  const id = await api.create({ dir: repositoryWith({ "readme.md": "Hello\n" }) });
  const many = 'for n in $(seq 100 597); do seq -f "row %g of $n" 200 > f$n.txt; done';
  await work(api, model, id, `${many}; seq 300000 > huge.txt; seq 1000 > long.txt`);
  expect((await api.get(`/v1/sessions/${id}/diff`)).truncated).toBe(true);

  const page = await openChanges(open, id, PHONE);
  const countElements = () => page.locator("main *").count();
  await page.getByRole("heading", { name: "500 files changed" }).waitFor();
  expect((await headings(page)).length).toBe(100);
  expect(await countElements()).toBeLessThan(1600);

  for (let n = 0; n < 4; n++) await button(page, /^Show 100 more files/).click();
  expect((await headings(page)).length).toBe(500);
  expect(await countElements()).toBeLessThan(6000);

  await page.getByLabel("Filter by name").fill("LONG");
  await button(page, /long\.txt/).tap();
  await button(page, "Show 400 more lines of 600").waitFor();
  expect(await page.locator(".line").count()).toBe(400);

  await page.getByLabel("Filter by name").fill("huge");
  await button(page, /huge\.txt/).tap();
  await page.getByText("This file's change is too large to show.").waitFor();
});

test("lines stay put while a turn works, and a comment never moves to other code", async ({
  api,
  model,
  open,
}) => {
  const id = await api.create({ dir: repositoryWith({ "a.txt": "one\n" }) });
  await work(api, model, id, "printf 'one\\ntwo\\n' > a.txt");
  const page = await openChanges(open, id);

  await line(page, "one").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.keyboard.type("Not two");
  const ending = held("Done.");
  model.queue(calls("execute", { command: "printf 'one\\nother\\n' > a.txt" }), ending);
  await api.send(id, "Change it");
  await button(page, "Show the latest").waitFor();
  expect(await bodies(page)).toEqual(["one +two"]);
  expect(await hasFocus(page.getByLabel("Your comment on line 2"))).toBe(true);
  expect(await button(page, "Roll back a turn").isDisabled()).toBe(true);

  await button(page, "Show the latest").click();
  await line(page, "+other").waitFor();
  expect(await page.getByLabel("Your comment on line 2").count()).toBe(0);

  // Sent during an outage and a turn, the review outlasts a reload, and is queued once.
  const restore = await cutRequests(page, /\/turns$/);
  await button(page, "Finish review").click();
  await page.getByRole("dialog").getByText("+two").waitFor();
  await button(page, "Send as one message").click();
  await page.reload();
  await restore();
  await settled(async () => (await api.session(id)).queued).toBe(1);
  model.queue("Will do.");
  ending.finish();
  await shown(page, "Will do.");
  expect(await page.locator(".prompt", { hasText: "Not two" }).count()).toBe(1);
});

test("a double click rolls back one turn, and a file changed since stops the next", async ({
  api,
  model,
  open,
}) => {
  const dir = repositoryWith({ "a.txt": "0\n" });
  const id = await api.create({ dir });
  await work(api, model, id, "echo 1 > a.txt; echo 1 > b.txt");
  await work(api, model, id, "echo 2 > c.txt");
  const page = await openChanges(open, id);

  await doubleClick(page, button(page, "Roll back a turn"), () => gone(button(page, /c\.txt/)));
  writeFileSync(join(dir, "a.txt"), "mine\n");
  await button(page, "Roll back a turn").click();
  await page.getByRole("alert").getByText("a.txt").waitFor();
  expect(read(dir, "b.txt")).toBe("1\n");

  await button(page, "Restore the other files").click();
  await gone(button(page, /b\.txt/));
  expect([read(dir, "a.txt"), existsSync(join(dir, "b.txt"))]).toEqual(["mine\n", false]);
});

test("a token is offered only what its scope allows", async ({ api, model, open }) => {
  const id = await api.create({ dir: repositoryWith({ "a.txt": "one\n" }) });
  await work(api, model, id, "echo two > a.txt");
  const offered = async (scope) => {
    const page = await openChanges(open, id, { scope });
    const controls = page.locator(".tabs a, .choices button, button.line, .review-bar button");
    return squeeze(await controls.allInnerTexts());
  };

  expect(await offered("read")).toEqual(["Conversation", "Changes"]);
  expect(await offered("send")).toEqual([
    ...["Conversation", "Changes", "Files"],
    ...["Take the work", "-one", "+two", "Finish review"],
  ]);
});

test("the folder's files are browsed, found, shown as text or a picture, and downloaded", async ({
  api,
  open,
}) => {
  const dir = scratchFolder();
  const create = { width: 40, height: 20, channels: 3, background: "red" };
  const binary = Buffer.from([0, 255, 1, 254]);
  writeFiles(dir, {
    "out #1/a&b?.html": "<script>alert(1)</script>\n",
    "out #1/chart.png": await sharp({ create }).png().toBuffer(),
    "big.log": numbered(60_000),
    "data.bin": binary,
    "empty.txt": "",
  });
  const page = await open(await api.create({ dir }), PHONE);
  const view = async (name) => {
    await link(page, "Files").tap();
    await link(page, name).tap();
  };

  await view(/out #1/);
  await link(page, /chart/).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await link(page, /a&b/).tap();
  await page.reload();
  expect(await page.locator(".file-text").innerText()).toBe("<script>alert(1)</script>\n");
  expect(await accessibilityFaults(page)).toEqual([]);

  await link(page, "Files").tap();
  await page.getByLabel("Find a file").fill("chpng");
  await link(page, /out #1\/chart\.png/).tap();
  await page.waitForFunction(() => document.querySelector(".file-image")?.naturalWidth === 40);

  await view(/empty/);
  await page.getByText("This file is empty.").waitFor();

  await view(/data\.bin/);
  await page.getByText("This file cannot be shown here.").waitFor();
  const saved = await download(page, "Download");
  expect([saved.name, readFileSync(saved.path)]).toEqual(["data.bin", binary]);

  await view(/big\.log/);
  await page.getByText("These are its first 256 KiB.").waitFor();
  expect(readFileSync((await download(page, "Download")).path, "utf8")).toBe(numbered(60_000));

  await page.goto(page.url().replace("big.log", "../x"));
  await page.getByRole("alert").waitFor();
});
