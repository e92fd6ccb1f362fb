import { expect, test } from "vitest";
import { expandSkill } from "../../../api/features/skills/expand.ts";

const expand = (body, args, kind = "command") =>
  expandSkill({ kind, name: "x", path: "/p/x/SKILL.md", body }, args);

test.for([
  ["Fix $ARGUMENTS.", 'a  "b c"', 'Fix a  "b c".'],
  ["$2 then $1.", "a 'b c'", "b c then a."],
  ["$1|$2|", "it's", "it's||"],
  ["$0 and $1", "a b", "a and b"],
  ["$ARGUMENTS[1]$ARGUMENTS[7]", "a b", "b"],
  ["$1 costs $5, $1.50 or $100", "tea", "tea costs $5, $1.50 or $100"],
  ["$1 $2", "$2 $&$ARGUMENTS", "$2 $&$ARGUMENTS"],
  ["```\ngh pr view $1 $2\n```", "7", "```\ngh pr view 7 $2\n```"],
  ["Cut $1\n```\nawk -F: '{print $1}'\n```", "a", "Cut a\n```\nawk -F: '{print $1}'\n```"],
  ["$ARGUMENTS\n```\nf() { echo $1; }\n```", "a", "a\n```\nf() { echo $1; }\n```"],
  ["Review.", "the parser", "Review.\n\nArguments: the parser"],
])("%j with %j", ([body, args, expected]) => {
  expect(expand(body, args)).toBe(expected);
});

test("a skill's script keeps its own arguments, and its folder is named", () => {
  expect(expand("```\nawk '{print $1}'\n```", "a.csv", "skill")).toMatch(
    /files are in \/p\/x\..*print \$1.*Arguments: a\.csv/s,
  );
});

test("a skill's design tokens are not arguments", () => {
  expect(expand("Use `$1` or `$2`.", "a", "skill")).toContain("Use `$1` or `$2`.");
});

test("arguments that would multiply past the limit are refused", () => {
  expect(() => expand("$ARGUMENTS ".repeat(40_000), "x".repeat(100_000))).toThrow(/over the limit/);
});
