import { chmodSync, existsSync } from "node:fs";
import { expect } from "vitest";
import { executeTool } from "../../api/tools/execute.ts";
import { test } from "../tools/workspace.ts";

const CREDENTIAL = "printf 'protocol=https\\nhost=site.test\\n' | git credential fill";

test.for([
  ["git config core.editor $WAITER", "git commit --amend --allow-empty"],
  ["git config sequence.editor $WAITER", "git rebase -i --root"],
  ["export GIT_SEQUENCE_EDITOR", "git rebase -i --root"],
  ["git config core.askPass $WAITER", CREDENTIAL],
  ["export GIT_ASKPASS", CREDENTIAL],
  ["export SSH_ASKPASS", CREDENTIAL],
  ["export EDITOR", "$EDITOR f"],
  ["export VISUAL", "$VISUAL f"],
  ["export MANPAGER", "echo page | $MANPAGER"],
])("after `%s`, `%s` waits for nobody", async ([setUp, command], { ws }) => {
  const waiter = ws.path("waiter");
  const wasCalled = () => existsSync(ws.path("called"));
  ws.put("waiter", `#!/bin/sh\ntouch ${ws.path("called")}\n`);
  chmodSync(waiter, 0o755);
  ws.sh("git init -q; git config user.name a; git config user.email a@site.test");
  ws.sh(`git commit -q --allow-empty -m first; WAITER=${waiter}; ${setUp}`);
  const variable = /^export (\w+)/.exec(setUp)?.[1];
  const env = variable ? { ...ws.env, [variable]: waiter } : ws.env;

  await ws.call(executeTool(), { command }, { env });
  expect(wasCalled()).toBe(false);

  ws.sh(`export ${variable ?? "UNUSED"}=${waiter} TERM=xterm; (${command}) >/dev/null 2>&1; true`);
  expect(wasCalled()).toBe(true);
});
