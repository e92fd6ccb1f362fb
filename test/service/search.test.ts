import { appendFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { calls, test } from "../support/fixtures.ts";
import { confine } from "./confined/rig.ts";

const search = (api, text, more = "") =>
  api.get(`/v1/sessions?text=${encodeURIComponent(text)}${more}`);
const lines = async (api, text) => (await search(api, text)).items.map(({ match }) => match.line);

test("a match has its line, and names the event to open", async ({ api, model }) => {
  model.queue("Nothing here.", "First line.\nThe flaky test times out.\nLast line.");
  await api.ask(await api.create(), "Other work");
  const id = await api.create();
  const { turn_id } = await api.ask(id, "Why is it flaky?");
  const { seq, message } = (await api.log(id, "message.added")).at(-1);

  const line = "The flaky test times out.";
  expect((await search(api, "TIMES flaky")).items).toMatchObject([
    { id, match: { line, role: "assistant", seq, turn_id, message_id: message.id } },
  ]);
  expect(await lines(api, "flaky")).toEqual(["Why is it flaky?"]);
  expect(await lines(api, "why last")).toEqual(["Why is it flaky?"]);
  expect(await lines(api, "flaky other")).toEqual([]);
});

test("words are found in any script, case and spelling, and none is a pattern", async ({
  api,
  model,
}) => {
  const saidByQuery = {
    ПРИВЕТ: "привет, мир",
    数据库: "请修复数据库连接",
    οδος: "ΟΔΟΣ",
    مرحبا: "مرحبا بالعالم",
    "caf\u00e9": "cafe\u0301",
    "nai\u0308ve": "na\u00efve",
    istanbul: "İstanbul",
    straße: "STRASSE",
    "🦀": "rust 🦀",
    "a.*b(": "call a.*b(c)",
    'say"hi"': 'say"hi"',
    "C:\\new": "C:\\new\\temp",
    "--force": "push --force",
    "src/a.ts": "see src/a.ts",
    tabbed: "x\ttabbed",
  };
  model.queue(Object.values(saidByQuery).join("\n"));
  await api.ask(await api.create(), "Go");

  for (const [query, said] of Object.entries(saidByQuery)) {
    expect(await lines(api, query), query).toEqual([said]);
  }
  for (const query of ["p.sh", "nrust", "\u0000"]) expect(await lines(api, query)).toEqual([]);
});

test("only what was said is searched", async ({ api, home, model }) => {
  home.write("notes.txt", "aardvark");
  model.queue(
    { ...calls("read", { path: "notes.txt" }), reasoning: "badger" },
    calls("ask_user_question", { question: "Which camel?", options: ["One", "Two"] }),
    "Done.",
  );
  const id = await api.create();
  const { question } = await api.ask(id, "Go");
  await api.send(id, "Then the emu", { delivery: "queue" });

  expect(await lines(api, "emu")).toEqual(["Then the emu"]);
  await api.answer(id, question, { text: "The dromedary" });

  expect(await lines(api, "camel")).toEqual(["Which camel?"]);
  expect((await search(api, "dromedary")).items).toMatchObject([
    { match: { role: "user", question_id: question.id } },
  ]);
  for (const word of ["aardvark", "badger", "assistant", "turn_id", "notes.txt"]) {
    expect(await lines(api, word), word).toEqual([]);
  }
});

test("a long line is cut around the word", async ({ api }) => {
  await api.ask(await api.create(), `${"🦀".repeat(5000)} needle ${"🦀".repeat(5000)}`);

  expect(await lines(api, "needle")).toEqual([expect.stringMatching(/^…🦀{19} needle 🦀{76}…$/u)]);
});

test("matches come in pages, and archived ones are counted", async ({ api, home }) => {
  const ids = [];
  for (const prompt of ["needle 1", "needle 2", "hay", "needle 3"]) {
    ids.push(await api.create());
    await api.ask(ids.at(-1), prompt);
  }
  await api.ok("PATCH", `/v1/sessions/${ids[0]}`, { archived: true });

  const first = await search(api, "needle", "&limit=1");
  const second = await search(api, "needle", `&limit=1&page_token=${first.next_page_token}`);

  expect(first).toMatchObject({ items: [{ id: ids[3] }], archived_matches: 1 });
  expect(second).toMatchObject({ items: [{ id: ids[1] }], next_page_token: null });
  expect((await search(api, "needle", "&archived=true")).items).toMatchObject([{ id: ids[0] }]);
  for (const flag of ["--text", "--search"]) {
    const { stdout, stderr } = await home.run(["sessions", "list", flag, "needle"]);
    expect([stdout.split("\n").length, stderr]).toEqual([
      4,
      expect.stringContaining("1 archived session: add --archived"),
    ]);
  }
});

test("`--search` looks in the whole first message, and `--text` prints lines safely", async ({
  api,
  home,
  model,
}) => {
  model.queue("A \u001b[2J\tzebra");
  const id = await api.create();
  await api.ask(id, `${"word ".repeat(40)}needle`);
  const list = async (...flags) => (await home.run(["sessions", "list", ...flags])).stdout;

  expect(await list("--search", "needle")).toContain(id.slice(0, 8));
  expect(await list("--search", "zebra")).toBe("");
  expect(await list("--text", "zebra")).toContain("  A \\u001b[2J zebra\n");
  expect(await list("--text", "zebra", "--format", "tsv")).toContain("\tA \\u001b[2J\\tzebra\n");
});

test("a confined token finds, and is told of, only its own", async ({ api, home }) => {
  const [open, archived] = [await api.create(), await api.create()];
  for (const id of [open, archived]) await api.ask(id, "needle");
  await api.ok("PATCH", `/v1/sessions/${archived}`, { archived: true });

  expect(await search(await confine(api, home), "needle")).toMatchObject({
    items: [],
    archived_matches: 0,
  });
});

test("a damaged log is searched as far as it can be read", async ({ api, home }) => {
  const id = await api.create();
  await api.ask(id, "needle");
  await api.ok("POST", `/v1/sessions/${id}/stop`);
  appendFileSync(home.logPath(id), '\0\0\n{"seq":99,"type":"message.added","text":"thimble\n');

  expect(await lines(api, "needle")).toEqual(["needle"]);
  expect(await lines(api, "thimble")).toEqual([]);
});

test("the copy that a search keeps follows the log, and can be lost", async ({ api, home }) => {
  const id = await api.create();
  const dir = dirname(home.logPath(id));
  const listCopies = () => readdirSync(dir).filter((name) => name.startsWith("speech-"));
  await api.ask(id, "needle");
  expect(await lines(api, "thimble")).toEqual([]);

  await api.ask(id, "thimble");
  expect(await lines(api, "thimble")).toEqual(["thimble"]);
  expect(listCopies()).toHaveLength(1);

  for (const lose of [rmSync, (path) => writeFileSync(path, "")]) {
    lose(join(dir, listCopies()[0]));
    expect(await lines(api, "thimble")).toEqual(["thimble"]);
  }
});

test("a search of too many words is refused", async ({ api }) => {
  const words = Array.from({ length: 33 }, (_, index) => `w${index}`).join("+");

  const { status, body } = await api.call("GET", `/v1/sessions?text=${words}`);

  expect([status, body.detail]).toEqual([400, "A search takes at most 32 words."]);
});
