import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "chi-sdk": fileURLToPath(new URL("sdk/src/index.ts", import.meta.url)) } },
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build-first.ts",
    // .ci/run counts the results from this file.
    reporters: ["default", ["json", { outputFile: ".cache/test-results.json" }]],
    // Tests start real processes, and must pass on a small, busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
