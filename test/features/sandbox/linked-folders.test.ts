// People keep their state or data on another disk, behind a link.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { createRepository } from "../../service/worktrees/rig.ts";
import { Client } from "../../support/client.ts";
import { test } from "../../support/fixtures.ts";
import { lacksSandbox, startSession } from "../../support/sandbox.ts";

test.skipIf(lacksSandbox).for([
  ["the checkout", {}],
  ["a worktree", { worktree: {} }],
])(
  "a sandbox in %s works when chi's folders are behind a link",
  async ([, fields], { home, model }) => {
    mkdirSync(join(home.root, "disk"));
    symlinkSync(join(home.root, "disk"), join(home.root, ".local"));
    createRepository(home);

    const { url, token } = await home.serve();
    const { call } = await startSession(new Client(url, token, home.dir), model, fields);

    expect(await call("execute", { command: "echo new > b.txt; git status -s" })).toContain(
      "?? b.txt",
    );
    expect(await call("execute", { command: "seq 9000" })).toContain("Cut here");
    expect(await call("read", { path: "b.txt" })).toContain("new");
  },
);
