import { expect, test } from "vitest";
import { parseFrontMatter } from "../../../api/features/skills/front-matter.ts";

test.for([
  ["description: Use when: a PDF is named", "Use when: a PDF is named"],
  ["description: Fix issue #12, in C#", "Fix issue #12, in C#"],
  ['description: "Say \\"hi\\"" # a comment', 'Say "hi"'],
  ['description: "Quoted" and then "more"!', '"Quoted" and then "more"!'],
  ["description: 'It's fine'", "It's fine"],
  ["description: >-\n  Folded\n  when: needed", "Folded when: needed"],
  ["description: |\n\tWith tabs", "With tabs"],
  ["description:\n  On the\n  next lines", "On the next lines"],
  ["description: [beta] *new* @you", "[beta] *new* @you"],
  ['description: "Plain"\n"a b": *missing', "Plain"],
  ["Description:no space\n# A comment", "no space"],
  ["  name: x\n  description: Indented", "Indented"],
  ["argument-hint: [a] [b]\nmetadata:\n  description: inner\ndescription: 42", "42"],
])("the description of %j is read", ([block, description]) => {
  const { fields, body } = parseFrontMatter(`\n--- \n${block}\n---\nThe body.\n---\nMore.`);

  expect([fields.get("description"), body]).toEqual([description, "The body.\n---\nMore."]);
});

test.for(["Only a body.", "---\nA rule, then prose.\n---\nMore.", "---\nname: never closed"])(
  "%j is all body",
  (text) => {
    expect(parseFrontMatter(text)).toEqual({ fields: new Map(), body: text });
  },
);
