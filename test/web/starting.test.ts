import { join } from "node:path";
import { expect } from "vitest";
import { confine } from "../service/confined/rig.ts";
import { ASK_DEPLOY } from "../support/background.ts";
import { calls } from "../support/fixtures.ts";
import { commitAll, git, repositoryWith, scratchFolder } from "../support/folders.ts";
import { lacksSandbox } from "../support/sandbox.ts";
import { button, composer, gone, holdRequests, settled, shown } from "./actions.ts";
import { accessibilityFaults, PHONE } from "./browser.ts";
import { test } from "./fixtures.ts";

const folderField = (page) => page.getByLabel("Folder on the server");
const field = (page, label) => page.getByLabel(label, { exact: true });
const rows = (page, name) => page.getByRole("list", { name, exact: true }).locator(".file-name");

/** Sends the form, and returns the session that it started. */
async function start(page, api, text) {
  if (text) await composer(page).fill(text);
  await button(page, "Send").click();
  await page.waitForURL(/#\/sessions\//);
  return api.session(page.url().split("/").at(-1));
}

function setPrice(home, model) {
  const models = { mock: { price: { input: 1000, output: 1000 } } };
  home.configure({ hosts: { box: { url: model.url, api: "openai", models } } });
}

test("the folder stays as shown while other sessions change, and through a reload", async ({
  api,
  home,
  open,
}) => {
  const other = await api.create({ dir: scratchFolder(), title: "Other" });
  await api.create({ title: "Latest" });
  const page = await open();
  await settled(() => folderField(page).inputValue()).toBe(home.dir);
  await composer(page).fill("Delete the old files");

  await api.ask(other, "Go on");
  await api.create({ dir: scratchFolder(), title: "Newest" });
  await page.getByRole("link", { name: "Newest" }).waitFor();
  expect(await folderField(page).inputValue()).toBe(home.dir);

  await page.reload();
  await page.getByRole("link", { name: "Newest" }).waitFor();
  expect(await start(page, api)).toMatchObject({ dir: home.dir, preview: "Delete the old files" });
});

test("an empty folder field is not filled by a later session, and takes ~/", async ({
  api,
  home,
  open,
}) => {
  const page = await open();
  await page.getByText("No sessions yet.").waitFor();
  await api.create({ dir: scratchFolder(), title: "Elsewhere" });
  await page.getByRole("link", { name: "Elsewhere" }).waitFor();

  await composer(page).fill("A job");
  await button(page, "Send").click();
  await page.getByRole("alert").getByText("Choose the folder to work in.").waitFor();

  await folderField(page).fill(" ~/project/ ");
  expect((await start(page, api)).dir).toBe(home.dir);
});

test("a folder field that has the focus is not filled when the list arrives", async ({
  api,
  open,
}) => {
  await api.create({ title: "Latest" });
  const page = await open();
  await settled(() => folderField(page).inputValue()).not.toBe("");
  await page.evaluate(() => sessionStorage.clear());
  const answer = await holdRequests(page, /\/v1\/sessions\?/);
  await page.reload();

  await folderField(page).click();
  answer();

  await page.getByRole("link", { name: "Latest" }).waitFor();
  expect(await folderField(page).inputValue()).toBe("");
});

test("a session in a worktree suggests its repository, not the worktree", async ({ api, open }) => {
  const dir = join(repositoryWith({ "src/a.txt": "a\n" }), "src");
  await api.create({ dir, worktree: {} });

  const page = await open();

  await settled(() => folderField(page).inputValue()).toBe(dir);
});

test.skipIf(lacksSandbox)(
  "on a phone, unattended work is set up without typing a path, and the session shows how it went",
  async ({ api, home, model, open }) => {
    home.write("app/readme.md", "Hello\n");
    const dir = join(home.dir, "app");
    git(dir, "init", "-q");
    commitAll(dir);
    setPrice(home, model);
    home.configure({ guardrails: ASK_DEPLOY });
    const plan = [
      { step: "Read the log", status: "completed" },
      { step: "Deploy", status: "in_progress" },
    ];
    const usage = { prompt_tokens: 1000, completion_tokens: 250 };
    model.queue(calls("update_plan", { plan }), calls("execute", { command: "deploy now" }));
    model.queue({ text: "It needs you.", usage });

    const page = await open(undefined, PHONE);
    await page.getByRole("link", { name: "New session" }).tap();
    await button(page, "Browse").tap();
    // Two quick taps on one spot would count as a double click.
    await button(page, home.root).click();
    await button(page, "project").click();
    await button(page, "app git").waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, "app git").click();
    await button(page, "Use this folder").tap();
    expect(await folderField(page).inputValue()).toBe(dir);

    await button(page, /^Options/).tap();
    await field(page, "Worktree").selectOption("A new worktree");
    await page.getByLabel("Unattended.").check();
    const typed = { Branch: "fix/log", Cost: "99,5", Tokens: "1,000", Steps: "20", Minutes: "30" };
    for (const [label, text] of Object.entries(typed)) await field(page, label).fill(text);
    await field(page, "Hosts that it may reach").fill("a.example, b.example");
    await field(page, "Check").fill("test -f readme.md");
    const log = { name: "build.log", mimeType: "text/plain", buffer: Buffer.from("failed\n") };
    await page.locator("input[type=file]").setInputFiles(log);
    await composer(page).fill("Fix the build");
    await button(page, "Send").tap();
    await page.getByRole("alert").getByText("Tokens must be a whole number").waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    await field(page, "Tokens").fill("900000");

    const session = await start(page, api);
    expect(session).toMatchObject({
      worktree: { branch: "fix/log", repository: dir },
      sandbox: "workspace",
      sandbox_hosts: ["a.example", "b.example"],
      on_ask: "deny",
      wait_out: 43_200,
      budget: { cost: 99.5, tokens: 900_000, steps: 20, seconds: 1800 },
    });
    await shown(page, "The check passed.");
    await shown(page, "build.log");
    await gone(button(page, "Cancel the turn"));

    const cost = (await api.session(session.id)).usage.cost.toFixed(2);
    const chips = ["1 denied", "Plan 1/2", "fix/log", "Sandbox", `Cost ${cost}`, "Unattended"];
    await settled(async () => await page.locator(".chip").allInnerTexts()).toEqual(chips);
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.locator(".chips").tap();
    const details = await page.getByRole("dialog").innerText();
    for (const text of ["Read the log", "deploy now", "a.example", "20 steps", "test -f readme"]) {
      expect(details).toContain(text);
    }
    expect(await accessibilityFaults(page)).toEqual([]);
  },
);

test.skipIf(lacksSandbox)(
  "a confined token browses only its own folder",
  async ({ api, home, browse, server }) => {
    home.write("src/a.txt", "");
    const page = await browse(server.url);
    await page.getByLabel("Token or sign-in link").fill((await confine(api, home)).secret);
    await button(page, "Sign in").click();

    await button(page, "Browse").click();
    await button(page, home.dir).click();
    await settled(() => rows(page, "Folders").allInnerTexts()).toEqual(["src"]);
    await button(page, "Up").click();
    await settled(() => rows(page, "Folders").allInnerTexts()).toEqual([home.dir]);
  },
);

test("a pause shows its cause until it is over", async ({ api, home, model, open }) => {
  home.configure({ retry: { max: 0 } });
  model.queue({ status: 429, headers: { "retry-after": "3000" } });
  const id = await api.create({ wait_out: 6000, prompt: "Work" });

  const page = await open(id, PHONE);
  const banner = page.getByText(/^Paused until .*\d:\d\d/);
  expect(await banner.innerText()).toContain("because the host box is limiting requests.");
  expect(await accessibilityFaults(page)).toEqual([]);

  await button(page, "Cancel the turn").tap();
  await gone(banner);
});

test("a denial is still listed once it is far back in the log", async ({
  api,
  home,
  model,
  open,
}) => {
  home.configure({ guardrails: ASK_DEPLOY });
  const id = await api.create({ on_ask: "deny" });
  model.queue(calls("execute", { command: "deploy now" }), "No.");
  await api.ask(id, "Deploy");
  for (let n = 0; n < 210; n++) await api.ok("PATCH", `/v1/sessions/${id}`, { title: `T${n}` });

  const page = await open(id);
  await button(page, /1 denied/).click();

  await page.getByRole("list", { name: "Denied" }).getByText("deploy now").waitFor();
});

test("usage has a bar for each of the browser's days, and a table", async ({
  api,
  home,
  model,
  open,
}) => {
  setPrice(home, model);
  const timezoneId = "Pacific/Kiritimati";
  const page = await open(undefined, { ...PHONE, timezoneId });
  await page.getByRole("link", { name: "Usage" }).tap();
  await page.getByText("Nothing has run in this period.").waitFor();

  model.queue({ text: "Done.", usage: { prompt_tokens: 2000, completion_tokens: 500 } });
  await api.ask(await api.create({ title: "Costly" }), "Work");
  await field(page, "Period").selectOption("Last 7 days");
  await page.getByRole("heading", { name: "1 turn, 2K tokens in, 500 out, cost 2.50" }).waitFor();

  const bars = await page.locator(".chart rect").all();
  const heights = await Promise.all(bars.map((bar) => bar.getAttribute("height")));
  // Midnight may have passed since the turn.
  expect(heights.slice(0, 5)).toEqual(["0", "0", "0", "0", "0"]);
  expect(heights.slice(5).sort()).toEqual(["0", "1"]);
  expect(await page.locator("td").allInnerTexts()).toEqual(["Costly", "1", "2.5K", "2.5000"]);
  expect(await accessibilityFaults(page)).toEqual([]);

  await field(page, "A row for each").selectOption("Folder");
  await page.getByRole("cell", { name: home.dir }).waitFor();
});
