// Draws a scripted session for a look at the design: node scripts/run.mjs test/web/screenshots.ts FOLDER
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Home } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { startMockModel } from "../support/mock-model.ts";
import { launch, PHONE, visit } from "./browser.ts";

const out = process.argv.at(-1);
const call = (name, args, fields = {}) => ({ tool_calls: [{ name, arguments: args }], ...fields });
const usage = {
  prompt_tokens: 11_800,
  completion_tokens: 210,
  prompt_tokens_details: { cached_tokens: 11_200 },
};
const RETRY = `export async function retry(job, tries = 3) {
  for (let n = 1; ; n++) {
    try {
      return await job();
    } catch (error) {
      if (n > tries) throw error;
    }
  }
}
`;
const BACK_OFF = "error;\n      await sleep(100 * 2 ** n);\n";
const TEST = `test("waits longer after each try", async () => {
  expect(await measureWaits(3)).toEqual([200, 400]);
});
`;
const ANSWER = `\`retry\` ran the job **four** times when asked for three. It now stops at the limit:

\`\`\`js
await retry(() => charge("order-17"), 3); // at most 3 charges
\`\`\``;

const model = await startMockModel(
  { text: "Done.", usage },
  { window: 32_768, models: ["qwen3-coder"] },
);
const home = new Home();
home.configure({
  default: { model: "box:qwen3-coder" },
  hosts: { box: { url: model.url, api: "llama_cpp", price: { input: 3, output: 15 } } },
});
const browser = await launch();
try {
  const dir = join(home.root, "checkout");
  home.write(join(dir, "src/retry.js"), RETRY);
  home.write(join(dir, "src/pay.js"), 'export const charge = (order) => post("/charge", order);\n');
  home.write(join(dir, "notes.txt"), "Look into the double charges.\n");
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=chi", "-c", "user.email=chi@example.com", ...args], {
      cwd: dir,
    });
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "Start"],
  ])
    git(...args);
  const server = await home.serve();
  const api = new Client(server.url, server.token, dir);
  for (const title of ["Upgrade to Node 22", "Explain the refund flow", "Speed up the CI cache"]) {
    await api.ask(await api.create({ title }), title);
  }
  model.queue({ text: "Reading the schema", hang: true });
  await Promise.all([
    model.nextRequest(),
    api.create({ title: "Migrate orders to Postgres", prompt: "Go", worktree: {} }),
  ]);

  const id = await api.create({ title: "Customers are charged twice" });
  model.queue(
    call("grep", { pattern: "retry" }, { reasoning: "A double charge smells of a retry." }),
    call("edit", { path: "src/retry.js", old_text: "n > tries", new_text: "n >= tries" }),
    { text: ANSWER, usage },
    call("execute", { command: "git push origin main" }, { usage }),
  );
  await api.ask(id, "Some customers are charged once too often. Find out why.");
  await api.ask(id, "Good. Push it.");

  const plan = ["Find the cause", "Fix it, with a test", "Push the branch"].map((step, place) => {
    return { step, status: place < 2 ? "completed" : "in_progress" };
  });
  const unattended = { sandbox: "workspace", on_ask: "deny", worktree: { branch: "fix/retry" } };
  const reviewed = await api.create({ title: "Back off between retries", ...unattended });
  model.queue(
    call("update_plan", { plan }),
    call("edit", { path: "src/retry.js", old_text: "error;\n", new_text: BACK_OFF }),
    call("write", { path: "test/retry.test.js", content: TEST }),
    call("execute", { command: "mv src/pay.js src/charge.js; rm notes.txt" }),
    call("execute", { command: "git push origin HEAD" }, { usage }),
    { text: "It now waits between tries. I was not allowed to push.", usage },
  );
  await api.ask(reviewed, "Wait longer after each failed try.");

  const job = { prompt: "Update the dependencies, and commit.", session: { dir } };
  await api.ok("POST", "/v1/schedules", { name: "nightly-update", cron: "0 3 * * *", ...job });
  await api.ok("POST", "/v1/schedules", {
    name: "audit",
    cron: "0 9 1 * *",
    enabled: false,
    ...job,
  });
  await api.ok("POST", "/v1/schedules/nightly-update/runs?wait=60");

  const screens = {
    desktop: { viewport: { width: 1200, height: 990 } },
    phone: { ...PHONE, deviceScaleFactor: 2 },
  };
  for (const [screen, options] of Object.entries(screens)) {
    const { code } = await api.ok("POST", "/v1/sign-in/codes");
    const { page, faults } = await visit(browser, `${server.url}/#code=${code}`, options);
    const shoot = async (name) => {
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: join(out, `${screen}-${name}-${colorScheme}.png`) });
      }
    };
    await page.getByRole("link", { name: "charged twice" }).waitFor();
    await shoot("start");
    await page.getByRole("link", { name: "charged twice" }).click();
    await page.getByRole("button", { name: "Allow once" }).waitFor();
    await page.getByRole("button", { name: "Changed 1 file" }).waitFor();
    await shoot("approval");
    await page.getByRole("button", { name: "Details and actions" }).click();
    await shoot("details");
    await page.keyboard.press("Escape");

    const press = (name) => page.getByRole("button", { name }).first().click();
    const go = async (route, text) => {
      await page.goto(`${server.url}/#/${route}`);
      await page.getByText(text).first().waitFor();
    };
    const shootDialog = async (name, opener) => {
      await press(opener);
      await page.locator("dialog .rows li, dialog h3:not([tabindex])").last().waitFor();
      await shoot(name);
      await page.keyboard.press("Escape");
    };

    await go(`sessions/${reviewed}`, "Changed 4 files");
    await press("Changed 4 files");
    await page.getByRole("link", { name: "Review all" }).scrollIntoViewIfNeeded();
    await shoot("turn-changes");
    await shootDialog("progress", "1 denied");
    await go(`sessions/${reviewed}/changes`, "4 files changed");
    await press("await sleep");
    await page.keyboard.insertText("Put a limit on this wait.");
    await shoot("review");
    await shootDialog("comments", "Finish review");
    await shootDialog("take", "Take the work");
    await go(`sessions/${reviewed}/files?folder=src`, "charge.js");
    await shoot("files");
    await go(`sessions/${reviewed}/files?file=src/retry.js`, "Download");
    await shoot("file");
    await go("new", "Options");
    await press("Options");
    await page.getByLabel("Unattended.").check();
    await shoot("options");
    await shootDialog("folders", "Browse");
    await go("schedules", "succeeded");
    await shoot("schedules");
    await go("schedules/new", "Time zone");
    await shoot("new-schedule");
    await go("usage", "by day");
    await shoot("usage");
    if (faults.length > 0) throw new Error(faults.join("\n"));
  }
} finally {
  await browser.close();
  await home.close();
  await model.close();
}
