import { chmodSync, existsSync } from "node:fs";
import { expect } from "vitest";
import { createExecuteTool } from "../../api/tools/execute.ts";
import { wrapAskpassPrograms } from "../../api/workspace/processes/askpass.ts";
import { test } from "../tools/workspace.ts";

const CREDENTIAL = "printf 'protocol=https\\nhost=site.test\\n' | git credential fill";

test.for([
  ["git config core.editor $WAITER", "git commit --amend --allow-empty"],
  ["git config sequence.editor $WAITER", "git rebase -i --root"],
  ["export GIT_SEQUENCE_EDITOR", "git rebase -i --root"],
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

  await ws.call(createExecuteTool(), { command }, { env });
  expect(wasCalled()).toBe(false);

  ws.sh(`export ${variable ?? "UNUSED"}=${waiter} TERM=xterm; (${command}) >/dev/null 2>&1; true`);
  expect(wasCalled()).toBe(true);
});

function putProgram(ws, body: string): string {
  ws.put("my askpass", `#!/bin/sh\n${body}\n`);
  chmodSync(ws.path("my askpass"), 0o755);
  return ws.path("my askpass");
}

test.for([
  ["GIT_ASKPASS", CREDENTIAL],
  ["SSH_ASKPASS", CREDENTIAL],
  ["PROGRAM", `git init -q; git config core.askPass "$PROGRAM"; ${CREDENTIAL}`],
  ["SSH_ASKPASS", 'echo "password=$("$SSH_ASKPASS" Passphrase)"'],
  ["SUDO_ASKPASS", 'echo "password=$("$SUDO_ASKPASS" Password)"'],
])("the program in %s gives `%s` its token, with no display", async ([name, command], { ws }) => {
  const program = putProgram(ws, 'echo "$TOKEN[$DISPLAY$WAYLAND_DISPLAY]"');
  const env = { ...ws.env, [name]: program, TOKEN: "t0", DISPLAY: ":9", WAYLAND_DISPLAY: "w-9" };

  const { text } = await ws.call(
    createExecuteTool(),
    { command: `${command}; echo $DISPLAY` },
    { env },
  );

  expect(text).toMatch(/password=t0\[\]\n:9/);
});

test("a chi that a command has started still reaches the user's program", async ({ ws }) => {
  const outer = { ...ws.env, GIT_ASKPASS: putProgram(ws, "echo t0") };
  const env = { ...outer, ...wrapAskpassPrograms(outer, ws.path("outer")) };

  const { text } = await ws.call(createExecuteTool(), { command: CREDENTIAL }, { env });

  expect(text).toContain("password=t0");
});

test.for([
  ["there is no password program", undefined],
  ["the password program waits for a person", "sleep 600; echo t0"],
])("git gives up when %s", { timeout: 90_000 }, async ([, body], { ws }) => {
  const env = { ...ws.env, GIT_ASKPASS: body && putProgram(ws, body) };

  const { text } = await ws.call(createExecuteTool(), { command: CREDENTIAL }, { env });

  expect(text).toContain("terminal prompts disabled");
});
