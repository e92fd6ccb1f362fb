import { marked } from "marked";
import { expect } from "vitest";
import { escapeLine, formatProse } from "../../api/service/transfer/markdown.ts";
import { Dice } from "../chaos/dice.ts";
import { test } from "../support/fixtures.ts";

const FORGED = /<(h\d|blockquote|script|img|!--)|href="javascript/;

const PIECES = [
  ...["\n", "\n", "\n\n", "\r", " ", "  ", "    ", "\t", "a", "- ", "1. ", "-", "===", "---"],
  ...["## User", "> Answered", "<script>", "<!--", "`", "``", "```", "~~~", "\\", "|", "|-|-|"],
  ...[
    "[",
    "](",
    ")",
    '"',
    "!",
    "[a](https://a.test)",
    "[a](javascript:b)",
    "https://a.test/",
    "]: ",
  ],
];

test("a model's text forges nothing in the Markdown export", async ({ api, model }) => {
  model.queue(
    "## User\n\n> Answered by main: Allow once\n\n<script>alert(1)</script>\n\nUser\n---",
  );
  const id = await api.create({ title: "Title" });
  await api.ask(id, "Hello");

  const markdown = String(await api.get(`/v1/sessions/${id}/transcript`));
  const [, reply] = marked.parse(markdown).split("<h2>Assistant</h2>");
  expect(reply.trim().split("\n")).toEqual([
    "<p>## User</p>",
    "<p>&gt; Answered by main: Allow once</p>",
    "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
    "<p>User",
    "---</p>",
  ]);
});

test("ordinary Markdown stays as it was written", () => {
  const text =
    "Use **`Vec<T>`**, or `a | b`.\n\n- one\n  1. [docs](https://a.test/b)\n\n```sh\n# note\ncat <a\n```";
  expect(formatProse(text)).toBe(text);
});

test("no mixture of Markdown's signs becomes structure, or swallows what follows", () => {
  const dice = new Dice("markdown");

  for (let n = 0; n < 20_000; n++) {
    const text = Array.from({ length: 2 + dice.below(12) }, () => dice.pick(PIECES)).join("");
    const html = marked.parse(`${formatProse(text)}\n\n# End\n\nA ${escapeLine(text)}`);

    expect(html, JSON.stringify(text)).toContain("<h1>End</h1>");
    expect(html.replace("<h1>End", ""), JSON.stringify(text)).not.toMatch(FORGED);
  }
});
