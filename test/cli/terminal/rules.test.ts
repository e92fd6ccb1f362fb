import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseUsageKeywords } from "../../../cli/terminal/autocomplete.ts";
import { findImagePaths, findOtherMentions, quotePath } from "../../../cli/terminal/mentions.ts";
import { visibleWidth } from "../../../cli/terminal/pi-tui.ts";
import { renderEntry } from "../../../cli/terminal/render-entry.ts";
import { applyEvent, createView } from "../../../cli/terminal/session-view.ts";
import { renderWaiting } from "../../../cli/terminal/status.ts";
import { createTheme } from "../../../cli/terminal/theme.ts";
import { Transcript } from "../../../cli/terminal/transcript.ts";
import { parseAnswer } from "../../../cli/terminal/typed-line.ts";

const layout = { theme: createTheme(true), width: 80, unfolded: false };
const withoutStyles = (line) => line.replace(/\p{Cc}\[[\d;]*m/gu, "");

test.for([
  ["2", false, { options: ["No"] }],
  ["1, 2", false, { options: ["Yes", "No"] }],
  ["2: too risky", false, { options: ["No"], text: "too risky" }],
  ["yes", false, { options: ["Yes"] }],
  ["1 more thing", false, undefined],
  ["1 more thing", true, { text: "1 more thing" }],
  ["8080", true, { text: "8080" }],
  ["/usr/bin", true, { text: "/usr/bin" }],
  ["/stats", true, undefined],
])("%j with free answers %s answers %j", ([line, allow_freeform, answer]) => {
  expect(parseAnswer({ options: ["Yes", "No"], allow_freeform }, line)).toEqual(answer);
});

const shot = fileURLToPath(new URL("../../../docs/images/terminal.png", import.meta.url));

test.for([
  ["see @a.png, then @~/b.JPG.", ["a.png", "/home/me/b.JPG"]],
  ['@"my shot.png" @my\\ other.png', ["my shot.png", "my other.png"]],
  [`dropped '${shot}'`, [shot]],
  ["delete logo.png and /nowhere/x.png, ask me@x.png about `@y.png` and @types/node", []],
])("%j names the images %j", ([message, paths]) =>
  expect(findImagePaths(message, "/home/me")).toEqual(paths),
);

test.for([
  "a.ts",
  "my notes.md",
  'say "hi".md',
  "it's",
  "'q'",
  "back\\slash",
  "odd.",
  "app/(a)/[b].ts",
])("the offered path %j reads back as itself", (path) =>
  expect(findOtherMentions(`see @${quotePath(path)} now`)).toEqual([path]),
);

test.for([
  "src/**/*.ts and lib/**/*.js",
  "**/*.ts and **/*.js",
  "**/dist/** and **/.cache/**",
  "*.ts and lib/*",
  "a/*/b and c/*/d",
  "*.{js,ts} or test_*",
  "2**8 and 2**16",
  "^a.*b.*$",
  "~/a and ~/b, 5~10 or 20~30",
])("the Markdown %j is shown as written", (body) => {
  const lines = renderEntry({ body, format: "markdown" }, layout);
  expect(withoutStyles(lines.join("")).trim()).toBe(body);
});

test("whatever an entry holds, its lines fit and only carry chi's own styles", () => {
  const pieces = [
    ..."\x1b\x07\x9b\r\n\t\u202e漢😀*`>|[] a",
    "\x1b[2J",
    "\x1b_G",
    "&#27;",
    "```\n",
    "[a](b)",
    "\n|-|\n",
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40 });
  const format = fc.constantFrom("markdown", "diff", "output", undefined);
  const entry = fc.record({
    title: text,
    text,
    tag: text,
    body: text,
    format,
    fold: fc.integer({ min: -3, max: 3 }),
  });
  const fits = fc.property(entry, fc.integer({ min: 1, max: 60 }), (given, width) => {
    for (const line of renderEntry(given, { ...layout, width })) {
      expect(visibleWidth(line)).toBeLessThanOrEqual(width);
      expect(withoutStyles(line)).not.toMatch(/[\p{Cc}\u202e]/u);
    }
  });
  fc.assert(fits, { seed: 9, numRuns: 300 });
});

test.for(["x", "漢", "word ", "> "])("a very long line of %j is laid out whole", (unit) => {
  const body = unit.repeat(unit === "> " ? 4000 : 30_000);
  const lines = renderEntry({ body, format: "markdown" }, layout).map(withoutStyles);
  expect(lines.join("").replaceAll(" ", "")).toBe(body.replaceAll(" ", ""));
});

test("coloured code keeps its text", () => {
  const code = ["/* a &lt;", "b */ const x = '<b>' && `1`;"];
  const lines = layout.theme.markdown.highlightCode(code.join("\n"), "js");
  expect(lines.map(withoutStyles)).toEqual(code);
  expect(lines[1]).toContain("\x1b[35mconst");
});

test("a card takes the place of its namesake, its actions outlast a turn, and rewrites and notices are told", () => {
  const [view, transcript] = [createView(), new Transcript()];
  const card = (body) => ({
    id: "ci",
    title: "Build",
    body,
    level: "info",
    actions: [{ label: "Retry", command: "/ci" }],
  });
  for (const event of [
    { type: "card", card: card("Running") },
    { type: "notice", level: "warn", text: "The host is slow." },
    { type: "context.rewritten", reason: "compaction", used_tokens: 7 },
    { type: "from.the.future" },
    { type: "card", card: card("- Failed") },
    { type: "card", card: { ...card("Still working"), id: "other", actions: [] } },
    { type: "turn.started", turn_id: "t" },
    { type: "card", card: { ...card(""), id: "other", title: "", actions: [] } },
  ]) {
    transcript.add(applyEvent(view, { seq: 1, ...event }));
  }
  const screen = [...transcript.render([], layout), ...renderWaiting(view, [], layout)]
    .map(withoutStyles)
    .join("\n");
  expect(screen).toMatch(
    /^! The host is slow.\n· Compacted.*\n\n▌ Build\n▌ - Failed\n▌ \n▌ \[Retry\] \/ci\n {2}alt\+1 Retry$/,
  );
  expect(view.context.used_tokens).toBe(7);
});

test.for(["y", "Yes", "n", "ok"])(
  "%j at an approval is no steer, and the numbers are named",
  (line) => {
    expect(() => parseAnswer({ options: ["Allow once", "Deny"] }, line)).toThrow(
      '1 is "Allow once" and 2 is "Deny"',
    );
  },
);

test("an answered question reads as the question, its answer, then who gave it", () => {
  const view = createView();
  applyEvent(view, { type: "question.asked", question: { text: "Which?" } });
  const [entry] = applyEvent(view, {
    type: "question.answered",
    answer: { options: ["blue"] },
    by: { token: "main" },
  });
  expect(renderEntry(entry, layout).map(withoutStyles)).toEqual(["? Which? → blue  by main"]);
});

test.for([
  ["See __init__.py, a*b*c and *this* __one too__.", "See __init__.py, a*b*c and this one too."],
  ["**/diff**, **.env**, **src/** and **src/*.ts**", "/diff, .env, src/ and src/*.ts"],
  ["`a*b` and\n\n```\n__x__ a*b\n```", "a*b and\n\n```\n__x__ a*b\n```"],
  [
    "![plot](https://example.com/a*b.png) vec![1]",
    "Image: plot (https://example.com/a*b.png) vec![1]",
  ],
])("the Markdown %j keeps its names", ([body, shown]) => {
  const lines = renderEntry({ body, format: "markdown" }, layout);
  expect(lines.map((line) => withoutStyles(line).trim()).join("\n")).toBe(shown);
});

test.for([
  ["/toolkit [add|remove TOOL | use KIT]", ["add", "remove", "use"]],
  ["/unqueue [N|TURN|all]", ["all"]],
  ["/lights on|off", ["on", "off"]],
  ["/title [TEXT]", []],
  ["/greet name", []],
])("the usage %j offers %j", ([usage, words]) => expect(parseUsageKeywords(usage)).toEqual(words));

test("a full transcript is cut between two events, and takes back what was cut without reviving a card", () => {
  const transcript = new Transcript();
  const entries = Array.from({ length: 2003 }, (_, n) => ({
    text: `line ${n}`,
    seq: 1 + (n >> 1),
    group: "all",
  }));
  const card = (text) => ({ text, key: "card", group: "all" });
  const cut = transcript.add(entries);
  transcript.add([card("new card")]);
  transcript.prepend([card("old card"), ...entries.filter(({ seq }) => seq <= cut)]);
  expect(transcript.add([])).toBeUndefined();
  const lines = transcript.render([], layout).map((line) => withoutStyles(line).trim());
  expect(lines).toEqual([...entries.map(({ text }) => text), "new card"]);
});
