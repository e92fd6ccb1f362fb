import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { createLaptop, filesOf, runPrompts } from "../service/work/rig.ts";
import { createRepository } from "../service/worktrees/rig.ts";
import { test } from "../support/fixtures.ts";
import { contentsOf, git } from "../support/folders.ts";

const NAMES = ["one", "two", "three"];

/** Commits some work and leaves the rest. It waits until all three sessions have got that far. */
const work = (name: string, meeting: string) => String.raw`
  printf '\000\377\001${name}' > ${name}.bin && git mv old-${name}.txt new-${name}.txt &&
  git add -A && git commit -qm 'Work of ${name}' &&
  touch ${meeting}/${name} && until [ $(ls ${meeting} | wc -l) = 4 ]; do sleep 0.1; done &&
  printf 'caf\351 ${name}\r\n' > ${name}-latin1.txt && touch ${name}-empty &&
  echo 'echo ${name}' > ${name}.sh && chmod +x ${name}.sh &&
  mkdir out && printf 'Report of ${name}\377' > out/report.txt`;

test("three sessions work at once on a remote, and their work comes home", async ({
  home,
  server,
  model,
}) => {
  const oldFiles = NAMES.map((name) => [`old-${name}.txt`, `The file of ${name}\n`]);
  createRepository(home, { ".gitignore": "out/\n", ...Object.fromEntries(oldFiles) });
  home.write("mine.txt", "Not committed\n");
  const meeting = join(home.write("../meeting/open", ""), "..");
  const readCheckout = () => [
    contentsOf(home.dir, { times: true, skip: [".git"] }),
    readFileSync(join(home.dir, ".git/index")),
    git(home.dir, "rev-parse", "--symbolic-full-name", "HEAD", "main@{0}"),
    git(home.dir, "rev-parse", "HEAD"),
  ];
  const original = readCheckout();

  runPrompts(model);
  const token = (await home.run(["token", "create", "laptop", "--scope", "send"])).stdout.trim();
  const laptop = createLaptop(home, { ...server, token });
  const json = async (...args) =>
    JSON.parse((await laptop.run(["--remote", "box", ...args, "--format", "json"])).stdout);

  const outcomes = await Promise.all(
    NAMES.map((name) =>
      json("send", "--new", "--dir", home.dir, "--worktree", "--wait", "-m", work(name, meeting)),
    ),
  );
  expect(outcomes.map(({ status }) => status)).toEqual(["answered", "answered", "answered"]);
  const sessions = await Promise.all(
    outcomes.map(({ session_id }) => json("sessions", "show", session_id)),
  );

  for (const [index, name] of NAMES.entries()) {
    const { files } = await json("sessions", "diff", sessions[index].id, "--all");
    expect(
      Object.fromEntries(files.map((file) => [file.path, file.renamed_from ?? file.status])),
    ).toEqual({
      [`${name}.bin`]: "added",
      [`${name}-latin1.txt`]: "added",
      [`${name}-empty`]: "added",
      [`${name}.sh`]: "added",
      [`new-${name}.txt`]: `old-${name}.txt`,
      [`old-${name}.txt`]: "deleted",
    });
  }

  const [pulled, applied, reported] = sessions;
  expect(await laptop.sessions("pull", pulled.id)).toMatchObject({ code: 0, stderr: "" });
  expect(laptop.git("log", "--format=%s", `main..${pulled.worktree.branch}`)).toMatch(
    /^Uncommitted work.*\nWork of one$/,
  );
  expect(laptop.checkOut(pulled.worktree.branch)).toEqual(filesOf(pulled.dir, "out"));

  expect(await laptop.sessions("apply", applied.id)).toMatchObject({ code: 0, stderr: "" });
  expect(filesOf(laptop.dir)).toEqual(filesOf(applied.dir, "out"));

  await laptop.sessions("cp", `${reported.id}:out/report.txt`, laptop.root);
  expect(readFileSync(join(laptop.root, "report.txt"), "latin1")).toBe("Report of three\xff");

  expect(readCheckout()).toEqual(original);

  const refused = await home.run(["sessions", "delete", pulled.id]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("--discard-work") });
  expect((await home.run(["sessions", "delete", pulled.id, "--discard-work"])).code).toBe(0);
});
