// Shows that the layer check can fail, on small trees that break one rule each.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "./support/folders.ts";

function checkLayers(files) {
  const cwd = scratchFolder({ "tsconfig.json": "{}", ...files });
  const args = ["--config", resolve(".dependency-cruiser.cjs"), "api"];
  return spawnSync(resolve("node_modules/.bin/depcruise"), args, { cwd, encoding: "utf8" });
}

const importing = (path) => `import type { T as U } from "${path}";\nexport type T = U[];\n`;
const LEAF = "export type T = string;\n";

test("an import that points down passes", () => {
  const { status } = checkLayers({
    "api/features/plugins/a.ts": importing("../../tools/b.ts"),
    "api/tools/b.ts": LEAF,
  });
  expect(status).toBe(0);
});

test("tools → plugins, web → guardrails, a cycle of types and a stray folder each fail", () => {
  const { status, stdout } = checkLayers({
    "api/tools/up.ts": importing("../features/plugins/leaf.ts"),
    "api/features/plugins/leaf.ts": LEAF,
    "api/web/view.ts": importing("../guardrails/leaf.ts"),
    "api/guardrails/leaf.ts": LEAF,
    "api/store/a.ts": importing("./b.ts"),
    "api/store/b.ts": importing("./a.ts"),
    "api/http/app.ts": importing("../misc/leaf.ts"),
    "api/misc/leaf.ts": LEAF,
  });

  expect(status).not.toBe(0);
  expect(stdout).toContain("imports-point-down: api/tools/up.ts → api/features/plugins/leaf.ts");
  expect(stdout).toContain("clients-use-the-sdk: api/web/view.ts → api/guardrails/leaf.ts");
  expect(stdout).toContain("no-cycles: api/store/a.ts");
  expect(stdout).toContain("every-folder-has-a-layer: api/http/app.ts → api/misc/leaf.ts");
});
