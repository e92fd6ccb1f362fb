import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { repository } from "../../features/changes/repository.ts";
import { held } from "../../support/fixtures.ts";
import { addRemote, lastPrompt, PIXEL } from "../session-rig.ts";
import { test } from "./tmux.ts";

/** The contents of the files that the model was last told of. */
const attached = (model) =>
  [...JSON.stringify(lastPrompt(model)).matchAll(/is at (\S+) to read/g)].map(([, path]) =>
    readFileSync(path, "utf8"),
  );

/** A project beside the folder that the terminal starts in, which stands for the laptop. */
function remoteProject(home, server) {
  const dir = join(home.root, "far");
  mkdirSync(dir);
  home.write("../far/src/cache/lru-store.ts", "far store");
  home.write("../far/src/my notes.md", "far notes");
  home.write("../far/server.ts", "far server");
  home.write("../far/art/logo.png", PIXEL);
  home.write("secret-diary.txt", "laptop");
  home.write("server.ts", "laptop server");
  addRemote(home, server);
  return ["--remote", "box", "--dir", dir];
}

test("@ finds a remote project's files by fuzzy name, before and after the session exists", async ({
  home,
  model,
  server,
  api,
  terminal,
}) => {
  model.queue("Read one.", "Read two.");
  const pane = terminal(remoteProject(home, server));
  await pane.sees("new session");

  pane.type("Explain @lrust");
  await pane.sees("→ src/cache/lru-store.ts");
  expect((await api.get("/v1/sessions")).items).toEqual([]);
  pane.press("Enter");
  await pane.sees("❯ Explain @src/cache/lru-store.ts");
  pane.press("Enter");
  await pane.sees(/file lru-store.ts 9 B\s+Read one./);
  expect(attached(model)).toEqual(["far store"]);
  await pane.loses("esc cancels");

  pane.type("@mynot");
  await pane.sees("→ src/my notes.md");
  pane.press("Tab");
  pane.say("and @art/logo.png, not @types/node or @secret-diary.txt, at @server.ts:12.");
  await pane.sees(/image logo.png 1×1[\s\S]*Read two./);
  expect(attached(model)).toEqual(["far notes", "far server"]);
  expect(JSON.stringify(lastPrompt(model))).toContain("data:image/");
});

test("with --remote, Tab completes the project's paths and not this machine's", async ({
  home,
  server,
  terminal,
}) => {
  const pane = terminal(remoteProject(home, server));
  await pane.sees("new session");

  // On this machine, `se` starts two names.
  pane.type("see se\t");
  await pane.sees("❯ see server.ts");
  pane.type(" sr\t");
  await pane.sees("server.ts src/");
  pane.press("Tab");
  await pane.sees(/→ src\/cache\/\s+src\/my notes.md/);
  pane.press("Down", "Enter");
  await pane.sees('server.ts "src/my notes.md"');

  // An image is still attached from this machine, so after an @ its folders are offered.
  home.write(`${home.env.HOME}/shots/one.png`, PIXEL);
  home.write(`${home.env.HOME}/shots/one.txt`, "");
  pane.type(" @~/shots/o\t");
  await pane.sees("@~/shots/one.png");
});

test("Enter sends a whole name or an outrun list as typed, and a secret file is only named", async ({
  home,
  model,
  server,
  proxy,
  terminal,
}) => {
  repository(home, { "a.txt": "short", "a.txt.bak": "long" });
  home.write(".env", "KEY=hunter2");
  addRemote(home, { url: proxy.url, token: server.token });
  model.queue("One.", "Two.");
  const pane = terminal(["--remote", "box", "--dir", home.dir]);
  await pane.sees("new session");

  pane.type("Read @a.t");
  await pane.sees("a.txt.bak");
  const release = proxy.hold(/^GET \/v1\/files/);
  pane.say("xt");
  await pane.sees("sending: Read @a.txt");
  release();
  await pane.sees("One.");
  expect(attached(model)).toEqual(["short"]);
  await pane.loses("esc cancels");

  pane.say("What is in @.env");
  await pane.sees(/Named, but not attached: ".env"/);
  await pane.sees("Two.");
  expect(lastPrompt(model)).toBe("What is in @.env");
});

test("a session in another folder gets its own files, and an image here stays this folder's", async ({
  home,
  model,
  terminal,
}) => {
  mkdirSync(join(home.root, "other"));
  home.write("../other/notes.txt", "theirs");
  home.write("../other/dot.png", "not an image");
  home.write("notes.txt", "ours");
  home.write("dot.png", PIXEL);
  model.queue("Seen.");
  const pane = terminal(["--dir", "../other"], { columns: 160 });
  await pane.sees("new session");

  pane.type("@dot");
  await pane.sees(/→ \/.*\/other\/dot.png/);
  pane.press("C-c");
  pane.say("@notes.txt @dot.png");
  await pane.sees(/image dot.png 1×1 · file notes.txt 6 B\s+Seen./);
  expect(attached(model)).toEqual(["theirs"]);
});

test("a queued message keeps its file as it was when it was typed", async ({
  home,
  model,
  terminal,
}) => {
  home.write("a.txt", "before");
  const first = held("Busy");
  model.queue(first, "Read it.");
  const pane = terminal();
  await pane.sees("new session");
  pane.say("Start");
  await pane.sees("Busy");

  pane.say("/queue Then read @a.txt");
  await pane.sees("queued: Then read @a.txt");
  home.write("a.txt", "after");
  first.finish();
  await pane.sees(/file a.txt 6 B\s+Read it./);
  expect(attached(model)).toEqual(["before"]);
});
