import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";
import { results } from "./rig.ts";

const manual = readFileSync("docs/plugins.md", "utf8");
const example = /```js\n(.*?)```/s.exec(manual)[1];

test("the manual's plugin type-checks against the packed types, adds a tool and blocks a command", async ({
  api,
  home,
  model,
}) => {
  const folder = join(home.configDir, "plugins");
  const packed = JSON.parse(
    execFileSync("npm", ["pack", "--dry-run", "--json", "--ignore-scripts"]).toString(),
  );
  for (const { path } of packed[0].files.filter(({ path }) =>
    /^package\.json$|^dist\/plugin\./.test(path),
  )) {
    home.write(join(folder, "node_modules/chi", path), readFileSync(path));
  }
  mkdirSync(join(folder, "node_modules/@types"));
  symlinkSync(resolve("node_modules/@types/node"), join(folder, "node_modules/@types/node"));
  home.write(join(folder, "deploys.mjs"), example);
  const slips = example
    .replace("run({ path }", "run({ path, file }")
    .replace("{ deny:", "{ rewrite:");
  home.write(join(folder, "lib/slips.mjs"), slips);

  const flags = /npx tsc (.*)/.exec(manual)[1].split(" ");
  // TypeScript 6 and later load no @types package unasked. This makes an older one do the same.
  const defaults = ["--types", "chi/plugin"];
  const tsc = [resolve("node_modules/typescript/bin/tsc"), ...defaults, ...flags, "lib/slips.mjs"];
  const errors = spawnSync(process.execPath, tsc, { cwd: folder, encoding: "utf8" }).stdout.match(
    /^\S.*/gm,
  );
  expect(errors).toEqual([
    expect.stringMatching(/^lib\/slips\.mjs.*'file' does not exist/),
    expect.stringMatching(/^lib\/slips\.mjs.*rewrite/),
  ]);

  home.write("a.txt", "one two three");
  home.write("deploy.sh", "touch deployed");
  model.queue(
    calls("count_words", { path: "a.txt" }),
    calls("execute", { command: "sh deploy.sh" }),
    "Done.",
  );
  const id = await api.create();
  expect(await api.ask(id, "go")).toMatchObject({ status: "answered" });
  expect(await results(api, id)).toMatchObject([
    { tool_status: "ok", text: "3 words" },
    { tool_status: "denied", text: "Denied by the rule plugin:deploys: Deploys go through CI." },
  ]);
  expect(home.has("deployed")).toBe(false);
});
