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
  hosts: { box: { url: model.url, api: "llama_cpp" } },
});
const browser = await launch();
try {
  const dir = join(home.root, "checkout");
  home.write(join(dir, "src/retry.js"), RETRY);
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
    api.create({ title: "Migrate orders to Postgres", prompt: "Go" }),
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
    if (faults.length > 0) throw new Error(faults.join("\n"));
  }
} finally {
  await browser.close();
  await home.close();
  await model.close();
}
