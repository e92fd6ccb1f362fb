// Runs the cookbook's CI job as it is written, in a clone of its own and with a confined token.
import { execFile } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { confine } from "../service/confined/rig.ts";
import { CHI } from "../support/chi.ts";
import { calls, test } from "../support/fixtures.ts";
import { commitAll, git } from "../support/folders.ts";
import { lacks } from "../support/programs.ts";
import { lacksSandbox } from "../support/sandbox.ts";

const [, JOB] = readFileSync("docs/cookbook.md", "utf8").match(
  /^## Fix a failing build in CI$[\s\S]*?^```sh\n([\s\S]*?)^```$/m,
);

async function runJob({ api, home, server }) {
  home.write("package.json", JSON.stringify({ scripts: { test: "node test.js" } }));
  home.write("add.js", "module.exports = (a, b) => a - b;\n");
  home.write("test.js", 'require("assert").equal(require("./add")(2, 3), 5, "add is wrong");\n');
  git(home.dir, "init", "-q");
  commitAll(home.dir);

  const runner = join(home.root, "runner");
  const checkout = join(runner, "checkout");
  git(home.root, "clone", "-q", home.dir, checkout);
  const script = `#!/bin/sh\nexec '${process.execPath}' '${CHI}' "$@"\n`;
  chmodSync(home.write(join(runner, "bin/chi"), script), 0o755);

  const env = {
    HOME: runner,
    PATH: `${join(runner, "bin")}:${home.env.PATH}`,
    npm_config_update_notifier: "false",
    CHI_URL: server.url,
    CHI_TOKEN: (await confine(api, home, ["--scope", "send"])).secret,
    CHI_DIR: home.dir,
  };
  return new Promise((resolve) => {
    execFile("sh", ["-c", JOB], { cwd: checkout, env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr, patch: join(checkout, "fix.patch") }),
    );
  });
}

describe.skipIf(lacksSandbox || lacks("jq"))("the cookbook's CI job", () => {
  test("attaches the log, and gets a verdict and a patch", async ({ api, home, model, server }) => {
    const steps = [
      (prompt) => calls("read", { path: prompt.match(/test\.log.*? is at (\S+)/)[1] }),
      () => calls("edit", { path: "add.js", old_text: "a - b", new_text: "a + b" }),
      () => '{"fixed": true, "cause": "add subtracted"}',
    ];
    model.respond(({ messages }) => steps.shift()(JSON.stringify(messages)));

    const job = await runJob({ api, home, server });

    expect(job, job.stderr).toMatchObject({ code: 0 });
    expect(job.stdout).toContain("Cause: add subtracted");
    expect(model.requests[1].messages.at(-1).content).toContain("add is wrong");
    expect(home.read(job.patch)).toContain("+module.exports = (a, b) => a + b;");
    expect(home.read("add.js")).toContain("a - b");
  });

  test("fails with the reason when its budget is spent", async ({ api, home, model, server }) => {
    const usage = { input_tokens: 3_000_000, output_tokens: 1 };
    model.respond(() => ({ ...calls("glob", { pattern: "*.js" }), usage }));

    const job = await runJob({ api, home, server });

    expect(job).toMatchObject({ code: 1, stderr: expect.stringContaining("budget") });
    expect(home.has(job.patch)).toBe(false);
  });
});
