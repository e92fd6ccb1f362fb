// Runs each fenced `sh` block of the pages listed below, in order, as one user would in one bash.
//
// The user has `chi` on PATH, `demo` as the default model, a git repository with shot.png as the current folder, and a
// running server, whose port replaces 4567. Every command must succeed, and curl fails on an HTTP error.
// A comment on the line before the fence changes what is expected:
//
//   <!-- not run: REASON -->   for what cannot run here: installs (.ci/checks/install.sh), `chi serve`, other machines
//   <!-- exits: 3 -->          the block ends with this status
//   <!-- prints: PATTERN -->   its stdout matches this regular expression, in multiline mode

import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { CHI } from "../support/chi.ts";
import { test } from "../support/fixtures.ts";
import { commitAll, git } from "../support/folders.ts";
import { lacks } from "../support/programs.ts";

function examplesIn(page) {
  const blocks = readFileSync(page, "utf8").matchAll(
    /((?:^ *<!--.*-->\n)*)^ *```(?:sh|bash)\n([\s\S]*?)^ *```$/gm,
  );
  return [...blocks].map(([, comments, code]) => {
    const marks = [...comments.matchAll(/<!-- (not run|exits|prints): (.+) -->/g)];
    return { code, ...Object.fromEntries(marks.map(([, name, value]) => [name, value])) };
  });
}

/** Returns the variables, functions and folder that the block leaves, for the next one. */
async function runBlock(code, env, cwd, stateFile) {
  const script = `trap 'env -0 >"$0"' EXIT; set -aeo pipefail\n${code}`;
  const shell = spawn("bash", ["-c", script, stateFile], {
    env,
    cwd,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [stdout, stderr, [status]] = await Promise.all([
    text(shell.stdout),
    text(shell.stderr),
    once(shell, "close"),
  ]);
  const pairs = readFileSync(stateFile, "utf8").matchAll(/([^=\0]+)=([^\0]*)\0/g);
  return {
    stdout,
    stderr,
    status,
    env: Object.fromEntries([...pairs].map(([, name, value]) => [name, value])),
  };
}

for (const page of ["README.md", "docs/tutorial.md", "docs/cookbook.md"]) {
  test(`the shell examples in ${page} run as written`, { timeout: 300_000 }, async ({
    home,
    skip,
  }) => {
    if (lacks("curl") || lacks("jq")) skip("the examples need curl and jq");
    home.configure({ default: { model: "demo" }, hosts: {} });
    home.write("shot.png", readFileSync("docs/examples/shot.png"));
    home.write(join(home.root, ".curlrc"), "fail-with-body\n");
    chmodSync(
      home.write(
        join(home.root, "bin/chi"),
        `#!/bin/sh\nexec '${process.execPath}' '${CHI}' "$@"\n`,
      ),
      0o755,
    );
    git(home.dir, "init", "-q");
    commitAll(home.dir);
    const { port } = await home.serve();

    let env = { ...home.env, PATH: `${join(home.root, "bin")}:${home.env.PATH}`, PWD: home.dir };
    const examples = examplesIn(page).filter((example) => !example["not run"]);
    expect(examples).not.toEqual([]);
    for (const { code, exits = 0, prints = "" } of examples) {
      const ran = await runBlock(
        code.replaceAll("4567", port),
        env,
        env.PWD,
        join(home.root, "shell-state"),
      );
      expect(ran.status, `${code}\n${ran.stdout}${ran.stderr}`).toBe(Number(exits));
      expect(ran.stdout, code).toMatch(new RegExp(prints, "m"));
      env = ran.env;
    }
  });
}
