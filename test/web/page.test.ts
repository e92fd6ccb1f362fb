import { execFileSync } from "node:child_process";
import { join } from "node:path";
import sharp from "sharp";
import { expect } from "vitest";
import { savePlugin } from "../features/plugins/rig.ts";
import { eventually, killAndWait } from "../support/chi.ts";
import { calls, held } from "../support/fixtures.ts";
import {
  append,
  button,
  composer,
  conversation,
  gone,
  hasFocus,
  holdResponses,
  say,
  settled,
  shown,
  spoken,
} from "./actions.ts";
import { accessibilityFaults, PHONE } from "./browser.ts";
import { test } from "./fixtures.ts";

test("a script starts a turn, and a phone watches it and approves its push", async ({
  api,
  home,
  model,
  server,
  browse,
  open,
}) => {
  const remote = join(home.root, "remote.git");
  const git = (...args) =>
    execFileSync("git", args, { cwd: home.dir, env: home.env, encoding: "utf8" }).trim();
  home.write("greeting.txt", "helo\n");
  git("init", "-q", "--bare", remote);
  git("init", "-q", "-b", "main");
  git("remote", "add", "origin", remote);
  git("add", ".");
  git("-c", "user.name=chi", "-c", "user.email=chi@example.com", "commit", "-qm", "Start");
  const writing = held("Fixing it:\n\n```js\nconst fixed = true;\n```");
  model.queue(
    {
      ...writing,
      reasoning: "A typo.",
      ...calls("edit", { path: "greeting.txt", old_text: "helo", new_text: "hello" }),
    },
    calls("execute", { command: "git push origin main" }),
    "It is pushed.",
  );

  const link = await eventually(() => server.output.stderr.match(/http\S+#code=\S+/)?.[0]);
  const phone = await browse(link, PHONE);
  await phone.getByText("No sessions yet.").waitFor();
  expect(phone.url()).toBe(`${server.url}/`);
  const id = await api.create({ prompt: "Fix the greeting and push" });
  await phone
    .getByRole("list", { name: "Working" })
    .getByRole("link", { name: "Fix the greeting" })
    .tap();
  await phone.locator(".hljs-keyword", { hasText: "const" }).waitFor();
  writing.finish();
  await button(phone, "Allow once").waitFor();
  expect(await phone.locator(".diff .added").innerText()).toBe("+hello");
  expect(await accessibilityFaults(phone)).toEqual([]);

  await api.create({ title: "A newer session" });
  await phone.getByRole("link", { name: "All sessions" }).tap();
  await phone.getByRole("link", { name: "A newer session" }).waitFor();
  await settled(() => phone.locator(".session-link .name").allInnerTexts()).toEqual([
    "Fix the greeting and push",
    "A newer session",
  ]);
  await settled(() => phone.title()).toBe("(1) chi");
  expect(await accessibilityFaults(phone)).toEqual([]);
  await phone.getByRole("link", { name: "Fix the greeting" }).tap();

  const watcher = await open(id, { scope: "send" });
  await button(watcher, "Deny").click({ trial: true });
  expect(await button(watcher, "Allow once").isDisabled()).toBe(true);
  expect(git("ls-remote", "origin")).toBe("");
  await button(phone, "Allow once").tap();
  await shown(phone, "It is pushed.");
  await gone(button(watcher, "Deny"));
  expect(git("ls-remote", "origin", "main")).toContain(git("rev-parse", "HEAD"));
  await button(phone, /Changed 1 file/).tap();
  await settled(() => phone.locator(".changes :is(.file-name, .line)").allInnerTexts()).toEqual([
    "greeting.txt",
    "-helo",
    "+hello",
  ]);

  await say(phone, "/rollback");
  await shown(phone, "A turn was rolled back.");
  expect(await spoken(phone)).toEqual([]);
});

test("nothing is missed or shown twice across a dropped network and restarts", async ({
  api,
  home,
  model,
  server,
  proxy,
  open,
}) => {
  const id = await api.create();
  const page = await open(id);
  const banner = page.getByText("Reconnecting…");
  const [first, second] = [held("answer 1"), held("answer 3")];
  model.queue(
    first,
    "answer 2",
    second,
    "answer 4",
    { text: "half an ans", hang: true },
    "answer 5",
  );

  await say(page, "prompt 1");
  await shown(page, "answer 1");
  proxy.drop();
  await banner.waitFor();
  first.finish();
  await api.ask(id, "prompt 2", { delivery: "queue" });
  const sentOffline = say(page, "prompt 3");
  await page.locator(".composer .icon-spinner").waitFor();
  proxy.up = true;
  await sentOffline;
  await shown(page, "answer 3");
  await gone(banner);

  await server.stop("SIGKILL");
  await banner.waitFor();
  await home.serve([], server.port);
  await gone(banner);
  second.finish();
  await gone(button(page, "Cancel the turn"));

  // The restart's event overtakes its response, so the dialog is still open when the news shows.
  const respond = await holdResponses(page, "POST", /\/restart$/);
  await button(page, "Details and actions").click();
  await button(page, "Restart").click();
  await shown(page, "Restarted on chi");
  respond();
  await gone(page.getByRole("dialog"));
  expect(await hasFocus(button(page, "Details and actions"))).toBe(true);
  await say(page, "prompt 4");
  await shown(page, "answer 4");
  await say(page, "prompt 5");
  await shown(page, "half an ans");
  await Promise.all(home.workerPids().map(killAndWait));
  await shown(page, "answer 5");
  await gone(button(page, "Cancel the turn"));

  const whole = [1, 2, 3, 4, 5].flatMap((n) => [`prompt ${n}`, `answer ${n}`]);
  expect(await spoken(page)).toEqual(whole);
  await page.reload();
  await shown(page, "answer 5");
  expect(await spoken(page)).toEqual(whole);
});

test("the composer steers, queues, withdraws, cuts, cancels and sends a pasted image", async ({
  api,
  model,
  open,
}) => {
  const id = await api.create();
  const page = await open(id);
  model.queue(
    { text: "going on", hang: true },
    { text: "changing course", hang: true },
    "A red square.",
  );
  await say(page, "start");
  await shown(page, "going on");
  await say(page, "a steer");
  await shown(page, "Steer, not read yet");
  await api.ok("POST", `/v1/sessions/${id}/notes`, { text: "the deploy ended", source: "ci" });
  await shown(page, "Note from ci, not read yet");
  await page.getByRole("radio", { name: "Queue" }).check();
  await say(page, "never mind");
  await button(page, "Withdraw").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, "Withdraw").click();
  await shown(page, "A queued message was not run.");
  await page.getByRole("radio", { name: "Cut" }).check();
  await say(page, "a cut");
  await shown(page, "changing course");
  await button(page, "Cancel the turn").click();
  await gone(button(page, "Cancel the turn"));
  expect(await spoken(page)).toEqual(["start", "going on", "a steer", "a cut", "changing course"]);
  expect(JSON.stringify(model.requests)).not.toContain("never mind");

  const paste = (bytes, name) =>
    composer(page).evaluate(
      (field, [bytes, name]) => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(new File([new Uint8Array(bytes)], name, { type: "image/png" }));
        field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      },
      [[...bytes], name],
    );
  await paste(Buffer.from("not a picture"), "broken.png");
  await composer(page).fill("What is this?");
  await button(page, "Send").click();
  await page.getByRole("alert").waitFor();
  expect(await composer(page).inputValue()).toBe("What is this?");
  await button(page, "Remove broken.png").click();
  await paste(
    await sharp({ create: { width: 40, height: 30, channels: 3, background: "red" } })
      .png()
      .toBuffer(),
    "red.png",
  );
  await button(page, "Remove red.png").waitFor();
  await button(page, "Send").click();
  await shown(page, "A red square.");
  await page.waitForFunction(() => document.querySelector(".images img")?.naturalWidth === 40);
  expect(JSON.stringify(model.requests.at(-1))).toContain("data:image/");
});

test("a session's whole life is within reach of the keyboard alone", async ({
  api,
  home,
  model,
  open,
}) => {
  const page = await open();
  const { keyboard } = page;
  const tabTo = async (target, key = "Tab") => {
    await target.waitFor();
    for (let presses = 0; !(await hasFocus(target)); presses++) {
      expect(presses).toBeLessThan(40);
      await keyboard.press(key);
    }
  };
  const press = async (target, key = "Enter") => {
    await tabTo(target);
    await keyboard.press(key);
  };
  const question = {
    question: "Which parts?",
    options: ["api", "cli", "docs"],
    multi_select: true,
  };
  model.queue(calls("ask_user_question", question), "Will do.");

  await tabTo(page.getByLabel("Folder on the server"), "Shift+Tab");
  await keyboard.insertText(home.dir);
  expect(await accessibilityFaults(page)).toEqual([]);
  await tabTo(composer(page));
  await keyboard.type("Tidy up\n");
  await press(page.getByRole("checkbox", { name: "api" }), "Space");
  await press(page.getByRole("checkbox", { name: "docs" }), "Space");
  expect(await accessibilityFaults(page)).toEqual([]);
  await keyboard.press("Tab");
  await keyboard.type("and the tests\n");
  await shown(page, "Will do.");
  await gone(button(page, "Cancel the turn"));
  expect(JSON.parse(model.requests[1].messages.at(-1).content)).toEqual({
    selected: ["api", "docs"],
    freeform: "and the tests",
  });

  await tabTo(composer(page));
  await keyboard.type("/sta");
  await page.getByRole("option", { name: "/stats" }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await shown(page, "1 tool calls");

  await press(button(page, "Details and actions"));
  await tabTo(page.getByRole("textbox", { name: "Title" }));
  expect(await accessibilityFaults(page)).toEqual([]);
  await keyboard.type("Spring clean\n");
  await page.getByRole("heading", { name: "Spring clean" }).waitFor();
  await gone(page.getByRole("dialog"));
  await press(button(page, "Details and actions"));
  await press(button(page, "Archive"));
  await page.getByText("No sessions yet.").waitFor();
  await gone(page.getByRole("dialog"));

  await api.create({ title: "Needle" });
  await api.create({ title: "Hay" });
  await page.getByRole("link", { name: "Hay" }).waitFor();
  await keyboard.press("Control+k");
  await keyboard.type("NEED");
  await gone(page.getByRole("link", { name: "Hay" }));
  await keyboard.press("Enter");
  await page.getByRole("heading", { name: "Needle" }).waitFor();
  await press(button(page, "Details and actions"));
  await press(button(page, "Delete"));
  await press(button(page, "Delete for good?"));
  await page.getByText("No session matches.").waitFor();
  const titles = async (query) =>
    (await api.get(`/v1/sessions${query}`)).items.map(({ title }) => title);
  expect([await titles(""), await titles("?archived=true")]).toEqual([["Hay"], ["Spring clean"]]);
});

test("hostile model output stays text, and neither the page nor /docs asks another server", async ({
  api,
  model,
  proxy,
  open,
}) => {
  // The test's own model server stands for any other origin.
  const outside = `${model.url}/pixel`;
  const markup = [
    "<script>window.pwned = 1</script>",
    `<img src="${outside}" onerror="window.pwned = 1">`,
    `in a line <svg onload="window.pwned = 1"><iframe src="${outside}"></iframe> List<T>`,
    "names such as __init__.py, (__main__) and a*b*c",
    `<style>body { background: url(${outside}) }</style><form action="${outside}"><button>Allow once</button></form>`,
  ];
  const links = `![chart](${outside}) [run](javascript:window.pwned=1) [data](data:text/html,x) [in](#code=x) [fine](${outside})`;
  const text = [
    ...markup,
    links,
    '```"><b id=x>\n</code></pre><b>\n```',
    `| a |\n|-|\n| ${"wide".repeat(99)} |`,
  ].join("\n\n");
  model.queue(
    { text, reasoning: markup[1] },
    `${">".repeat(9000)} deep`,
    calls("execute", { command: "git push # \u202e\x1b[2K" }),
  );
  const id = await api.create({ title: markup[1] });
  for (const prompt of [markup[0], "nest", "push"]) await api.ask(id, prompt);

  const page = await open(id, PHONE);
  await button(page, "Thinking").tap();
  for (const line of [...markup, "deep"])
    expect(await conversation(page).innerText()).toContain(line);
  expect(
    await page.locator("main :is(script, img, iframe, style, b, [onload], [action])").count(),
  ).toBe(0);
  const anchors = await page
    .locator(".markdown p", { hasText: "chart" })
    .locator("a[href]")
    .evaluateAll((all) => all.map((a) => [a.text, a.href, a.rel]));
  expect(anchors).toEqual(
    ["Image: chart", "fine"].map((name) => [name, outside, "noopener noreferrer"]),
  );
  expect(await page.locator(".question .output").innerText()).toBe("git push # \\u202e\\u001b[2K");
  expect(await page.evaluate("window.pwned")).toBeUndefined();
  expect(await accessibilityFaults(page)).toEqual([]);
  const policy = (await fetch(proxy.url)).headers.get("content-security-policy");
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(policy).not.toMatch(/unsafe|\*|https?:/);

  await page.goto(`${proxy.url}docs`);
  await page.getByText("Create a session").waitFor();
});

test("a session of 5,000 messages opens from its tail, with its cards, notices and recap", async ({
  api,
  home,
  open,
}) => {
  const id = await api.create();
  const message = (n) => ({
    type: "message.added",
    message: { id: `m_${n}`, role: n % 2 ? "assistant" : "user", text: `line ${n}` },
  });
  const card = (title) => ({
    type: "card",
    card: {
      id: "ci",
      title,
      body: "**3** failed",
      level: "warn",
      actions: [{ label: "Name it", command: "/title Red build" }],
    },
  });
  const summary = { id: "m_s", role: "user", kind: "summary", text: "So far: lines." };
  await append(api, home, id, [
    ...Array.from({ length: 5000 }, (_, n) => message(n)),
    { type: "context.rewritten", reason: "compaction", summary },
    card("Build running"),
    card("Build failed"),
    { type: "notice", code: "slow", level: "warn", text: "The host is slow." },
    {
      type: "session.updated",
      setup: { recap: "The build is red.", used_memories: ["release-steps"] },
    },
  ]);
  const page = await open(id);
  await shown(page, "The build is red.");
  await shown(page, "The host is slow.");
  const lines = (from) => Array.from({ length: 5000 - from }, (_, n) => `line ${from + n}`);
  expect(await spoken(page)).toEqual(lines(4805));
  expect(await page.locator(".card h2").allInnerTexts()).toEqual(["Build failed", "Recap"]);
  const top = (text) =>
    page.getByText(text).evaluate((line) => Math.round(line.getBoundingClientRect().top));
  expect(await top("The build is red.")).toBeLessThan(720);

  await button(page, "Show earlier messages").scrollIntoViewIfNeeded();
  await button(page, "Go to the end").waitFor();
  const before = await top("line 4805");
  await button(page, "Show earlier messages").click();
  await shown(page, "line 4605");
  expect(await spoken(page)).toEqual(lines(4605));
  expect(Math.abs((await top("line 4805")) - before)).toBeLessThan(3);

  await button(page, /a summary in place of/).click();
  await shown(page, "So far: lines.");
  await button(page, "Name it").click();
  await page.getByRole("heading", { name: "Red build" }).waitFor();
  await button(page, "Details and actions").click();
  await page.getByRole("dialog").getByText("release-steps").waitFor();
});

test("a denial carries its reason, and a background task can be read and stopped", async ({
  api,
  model,
  open,
}) => {
  const command = "echo serving on $((4000 + 1)); sleep 300";
  model.queue(
    calls("execute", { command: "git push" }),
    calls("task_create", { command }),
    "Started.",
  );
  const id = await api.create({ prompt: "Ship it" });
  const page = await open(id, PHONE);
  await page.getByLabel("Reason, if you deny").fill("try it here first");
  await button(page, "Deny").tap();
  await shown(page, "Started.");
  expect(model.requests[1].messages.at(-1).content).toContain("try it here first");

  await button(page, "Details and actions").tap();
  await page.getByRole("dialog").getByRole("button", { name: "sleep 300" }).tap();
  await page.getByRole("dialog").getByText("serving on 4001").waitFor();
  await button(page, "Stop this task").tap();
  await gone(button(page, "Stop this task"));
  expect((await api.get(`/v1/sessions/${id}/tasks`)).items).toMatchObject([{ status: "stopped" }]);
});

test("hidden tabs hold no connection, and catch up when they are seen", async ({
  api,
  proxy,
  open,
}) => {
  const id = await api.create();
  const setHidden = (page, hidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  const first = await open(id);
  let page = first;
  // With two streams each, the third tab would take the last of the six connections.
  for (let tabs = 1; tabs < 4; tabs++) {
    await setHidden(page, true);
    page = await first.context().newPage();
    await page.goto(`${proxy.url}#/sessions/${id}`);
  }
  await say(page, "ping");
  await shown(page, "pong");
  await setHidden(first, false);
  await shown(first, "pong");
  expect(await spoken(first)).toEqual(["ping", "pong"]);
});

test("a spent link is explained, a pasted token is traded, and a revoked one signs out", async ({
  api,
  home,
  server,
  browse,
}) => {
  const { code } = await api.ok("POST", "/v1/sign-in/codes");
  const { name: other } = await api.as(code).ok("POST", "/v1/sign-in");
  const names = async () =>
    JSON.parse((await home.run(["token", "ls", "--format", "json"])).stdout).map(
      ({ name }) => name,
    );
  const page = await browse(`${server.url}/#code=${code}`);
  await page.getByText("has been used").waitFor();
  expect(await page.getByRole("alert").locator("code").innerText()).toBe("chi token link");
  expect(await accessibilityFaults(page)).toEqual([]);
  const paste = async (secret) => {
    await page.getByLabel("Token or sign-in link").fill(secret);
    await button(page, "Sign in").click();
    await page.getByRole("searchbox").waitFor();
  };

  await paste(` "${server.token}" `);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(server.token);
  await button(page, "Add a device").click();
  const link = await page.getByText("#code=").innerText();
  await home.run(["token", "revoke", (await names())[1]]);
  await page.getByText("has been revoked").waitFor();
  await paste(link);
  await button(page, "Sign out").click();
  await paste((await home.run(["token", "create", "viewer", "--scope", "read"])).stdout.trim());
  await page.getByText("This token can only read.").waitFor();
  await button(page, "Sign out").click();
  await button(page, "Sign in").waitFor();
  expect(await names()).toEqual([other, "viewer"]);
});

test("on a phone, a command shows its question, its answer and wrapped prose, and a table keeps its rows", async ({
  api,
  home,
  open,
}) => {
  savePlugin(
    home,
    "paint",
    `chi.command({ name: "paint", summary: "Paint", async run(_, context) {
      await context.ask({ text: "Which?", options: ["red", "blue"] });
      return "It is painted.  ".repeat(20);
    } });`,
  );
  const id = await api.create();
  await api.answer(id, (await api.command(id, "/paint")).question, { options: ["blue"] });
  await api.command(id, "/help");
  const page = await open(id, PHONE);
  await shown(page, "List the commands");
  expect(await page.locator(".command").first().innerText()).toMatch(
    /\/paint\s+Which\?\s+blue by main\s+It is painted/,
  );
  const scrolls = (boxes) => boxes.map((box) => box.scrollWidth > box.clientWidth);
  expect(await page.locator(".command pre").evaluateAll(scrolls)).toEqual([false, true]);
});

test("a long list comes a page at a time, with all that wait, and search reaches the rest", async ({
  api,
  model,
  open,
}) => {
  model.queue(calls("ask_user_question", { question: "Still there?", options: ["Yes", "No"] }));
  const needle = await api.create({ title: "Needle" });
  await api.ask(await api.create({ title: "Old question" }), "Ask");
  for (let n = 0; n < 105; n++) await api.create({ title: `Hay ${n}` });
  const page = await open();
  const recent = page.getByRole("list", { name: "Recent" }).getByRole("link");
  await page.getByRole("list", { name: "Needs an answer" }).getByText("Old question").waitFor();
  await button(page, "Show more").waitFor();
  expect(await recent.count()).toBe(100);

  const searched = page.waitForRequest(/q=needle/);
  await page.getByRole("searchbox").fill("needle");
  await page.keyboard.press("Enter");
  await searched;
  await page.getByRole("heading", { name: "Needle" }).waitFor();
  expect(page.url()).toContain(needle);
  await page.getByRole("searchbox").fill("");
  await button(page, "Show more").click();
  await settled(() => recent.count()).toBe(106);
  await gone(button(page, "Show more"));
});

test("a late response neither takes the focus nor loses an Enter", async ({ api, model, open }) => {
  model.queue(
    calls("ask_user_question", { question: "Which?", options: ["Red", "Blue"] }),
    "Red it is.",
  );
  await api.create({ title: "Paint", prompt: "Paint it" });
  const page = await open();
  const search = page.getByRole("searchbox");
  const load = await holdResponses(page, "GET", /\/log\?/);
  await page.getByRole("link", { name: "Paint" }).click();
  await settled(() =>
    page.getByPlaceholder("Message, or / for commands").and(page.locator(":focus")).count(),
  ).toBe(1);
  await search.focus();
  load();
  await button(page, "Red").waitFor();
  expect(await hasFocus(search)).toBe(true);

  const acknowledge = await holdResponses(page, "POST", /\/(answer|turns)$/);
  await button(page, "Red").click();
  await shown(page, "Red it is.");
  await gone(button(page, "Cancel the turn"));
  await page.keyboard.type("one\n");
  await shown(page, "pong");
  await page.keyboard.type("two\n");
  await search.focus();
  acknowledge();
  await settled(() => spoken(page)).toEqual([
    "Paint it",
    "Red it is.",
    "one",
    "pong",
    "two",
    "pong",
  ]);
  await settled(() => composer(page).inputValue()).toBe("");
  expect(await hasFocus(search)).toBe(true);
});

test("a late response neither leads away from a session nor ends the next sign-in", async ({
  api,
  home,
  open,
}) => {
  const id = await api.create({ title: "Elsewhere" });
  const page = await open();
  const acknowledge = await holdResponses(page, "POST", /\/v1\/sessions$/);
  await page.getByLabel("Folder on the server").fill(home.dir);
  await composer(page).fill("A new job");
  await button(page, "Send").click();
  await page.getByRole("link", { name: "A new job" }).waitFor();
  await page.getByRole("link", { name: "Elsewhere" }).click();
  await page.getByRole("heading", { name: "Elsewhere" }).waitFor();
  acknowledge();
  await page.waitForFunction(() => !Object.keys(localStorage).join().includes("chi.outbox"));
  expect(page.url()).toContain(id);

  // The streams end with the token, so the page learns of it from them.
  const signOut = await holdResponses(page, "DELETE", /\/sign-in$/);
  await button(page, "Sign out").click();
  await button(page, "Sign in").waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
  await page
    .getByLabel("Token or sign-in link")
    .fill((await api.ok("POST", "/v1/sign-in/codes")).code);
  await button(page, "Sign in").click();
  await conversation(page).waitFor();
  const signedOut = page.waitForResponse((response) => response.request().method() === "DELETE");
  signOut();
  await signedOut;
  await say(page, "ping");
  await shown(page, "pong");
});

test("a session that is deleted elsewhere loses its controls, and keeps what was typed", async ({
  api,
  open,
}) => {
  const id = await api.create({ title: "Doomed" });
  await api.ask(id, "ping");
  const page = await open(id);
  await composer(page).fill("half a thought");
  await api.ok("DELETE", `/v1/sessions/${id}`);
  await page.getByRole("alert").getByText("half a thought").waitFor();
  expect(await page.locator("main :is(textarea, button)").count()).toBe(0);
  expect(await spoken(page)).toEqual(["ping", "pong"]);
  await gone(page.getByRole("link", { name: "Doomed" }));
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.reload();
  await page.getByRole("alert").waitFor();
  expect(await composer(page).count()).toBe(0);
});

test("a client tool's call shows as text, and a person can answer it or fail it", async ({
  api,
  model,
  open,
}) => {
  const id = await api.create({ client_tools: [{ name: "ping", description: "Ping." }] });
  model.queue(calls("ping", { to: "<b>**one**</b>" }), calls("ping", { to: "two" }), "Pinged.");
  await api.ask(id, "Go");
  const page = await open(id);

  await page.getByRole("heading", { name: "Waiting for the caller to run ping" }).waitFor();
  expect(await page.locator(".question").innerText()).toContain('"to": "<b>**one**</b>"');
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByLabel("Its result").fill("pong");
  await button(page, "Answer").click();
  await page.locator(".question").getByText("two").waitFor();
  await button(page, "Fail it").click();

  await shown(page, "Pinged.");
  const results = model.requests.slice(1).map(({ messages }) => messages.at(-1).content);
  expect(results).toEqual(["pong", "Error: the tool failed."]);
});
